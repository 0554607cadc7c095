package basalt.gateway.thin;

import static java.util.Objects.requireNonNullElse;

import basalt.api.Database;
import basalt.gateway.rows.CallMemory;
import basalt.jdbc.Failures;
import basalt.sql.SqlEngine;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.calcite.avatica.AvaticaSeverity;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.Service.Response;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers one request of a thin driver.
 *
 * @param call holds the memory of the request and of its answer
 */
public record ThinCalls(
    ThinConnections connections,
    Database user,
    Function<Database, SqlEngine> engines,
    CallMemory.Claim call) {
  private static final Logger LOG = LoggerFactory.getLogger(ThinCalls.class);

  /** Go's driver reads the address from every failure, so there must be one. */
  static final Service.RpcMetadataResponse SERVER = new Service.RpcMetadataResponse("basalt");

  private interface Listing {
    ResultSet of(DatabaseMetaData database) throws SQLException;
  }

  private interface StatementWork {
    Response on(ThinConnection connection, ThinStatement statement) throws SQLException;
  }

  public Response answer(Service.Request request) throws SQLException {
    if (request instanceof Service.OpenConnectionRequest open) {
      connections.open(
          keyOf(open.connectionId), engines.apply(user), requireNonNullElse(open.info, Map.of()));
      return new Service.OpenConnectionResponse(SERVER);
    }
    if (request instanceof Service.CloseConnectionRequest close) {
      connections.close(keyOf(close.connectionId));
      return new Service.CloseConnectionResponse(SERVER);
    }
    if (request instanceof Service.ConnectionSyncRequest sync) {
      return with(
          sync.connectionId,
          connection ->
              new Service.ConnectionSyncResponse(connection.sync(given(sync.connProps)), SERVER));
    }
    if (request instanceof Service.CommitRequest commit) {
      return with(
          commit.connectionId,
          connection -> {
            connection.jdbc.commit();
            return ThinFormat.emptyResponse("commit");
          });
    }
    if (request instanceof Service.RollbackRequest rollback) {
      return with(
          rollback.connectionId,
          connection -> {
            connection.jdbc.rollback();
            return ThinFormat.emptyResponse("rollback");
          });
    }
    return ofStatements(request);
  }

  private Response ofStatements(Service.Request request) throws SQLException {
    if (request instanceof Service.CreateStatementRequest create) {
      return with(
          create.connectionId,
          connection ->
              new Service.CreateStatementResponse(
                  create.connectionId,
                  connection.add(connection.jdbc.createStatement()).id,
                  SERVER));
    }
    if (request instanceof Service.PrepareRequest prepare) {
      return with(
          prepare.connectionId,
          connection ->
              new Service.PrepareResponse(
                  connection.prepare(given(prepare.sql), prepare.maxRowCount), SERVER));
    }
    if (request instanceof Service.FetchRequest fetch) {
      return with(
          fetch.connectionId,
          connection ->
              new Service.FetchResponse(connection.fetch(fetch, call), false, false, SERVER));
    }
    if (request instanceof Service.CloseStatementRequest close) {
      return with(
          close.connectionId,
          connection -> {
            connection.closeStatement(close.statementId);
            return new Service.CloseStatementResponse(SERVER);
          });
    }
    return ofExecutions(request);
  }

  private Response ofExecutions(Service.Request request) throws SQLException {
    if (request instanceof Service.PrepareAndExecuteRequest text) {
      return with(
          text.connectionId,
          text.statementId,
          Optional.of(new Service.ExecuteResponse(null, true, SERVER)),
          (connection, statement) ->
              executed(
                  statement.execute(
                      connection.noted(given(text.sql)),
                      text.maxRowCount,
                      text.maxRowsInFirstFrame,
                      call)));
    }
    if (request instanceof Service.ExecuteRequest execute) {
      Meta.StatementHandle handle = given(execute.statementHandle);
      return with(
          handle.connectionId,
          handle.id,
          Optional.empty(),
          (connection, statement) ->
              executed(
                  statement.execute(
                      requireNonNullElse(execute.parameterValues, List.of()),
                      execute.maxRowCount,
                      call)));
    }
    if (request instanceof Service.PrepareAndExecuteBatchRequest batch) {
      return with(
          batch.connectionId,
          batch.statementId,
          Optional.of(
              new Service.ExecuteBatchResponse(
                  batch.connectionId, batch.statementId, new long[0], true, SERVER)),
          (connection, statement) ->
              counted(
                  batch.connectionId,
                  statement,
                  statement.executeEach(
                      given(batch.sqlCommands).stream()
                          .map(sql -> connection.noted(given(sql)))
                          .toList())));
    }
    if (request instanceof Service.ExecuteBatchRequest batch) {
      return with(
          batch.connectionId,
          batch.statementId,
          Optional.empty(),
          (connection, statement) ->
              counted(
                  batch.connectionId,
                  statement,
                  statement.executeBatch(given(batch.parameterValues))));
    }
    if (request instanceof Service.SyncResultsRequest sync) {
      return with(
          sync.connectionId,
          sync.statementId,
          Optional.empty(),
          (connection, statement) ->
              new Service.SyncResultsResponse(
                  statement.resume(given(sync.state), sync.offset), false, SERVER));
    }
    return ofMetadata(request);
  }

  private Response ofMetadata(Service.Request request) throws SQLException {
    if (request instanceof Service.CatalogsRequest catalogs) {
      return list(catalogs.connectionId, DatabaseMetaData::getCatalogs);
    }
    if (request instanceof Service.SchemasRequest schemas) {
      return list(
          schemas.connectionId, all -> all.getSchemas(schemas.catalog, schemas.schemaPattern));
    }
    if (request instanceof Service.TablesRequest tables) {
      String[] types = tables.typeList == null ? null : tables.typeList.toArray(String[]::new);
      return list(
          tables.connectionId,
          all ->
              all.getTables(tables.catalog, tables.schemaPattern, tables.tableNamePattern, types));
    }
    if (request instanceof Service.ColumnsRequest columns) {
      return list(
          columns.connectionId,
          all ->
              all.getColumns(
                  columns.catalog,
                  columns.schemaPattern,
                  columns.tableNamePattern,
                  columns.columnNamePattern));
    }
    if (request instanceof Service.TableTypesRequest types) {
      return list(types.connectionId, DatabaseMetaData::getTableTypes);
    }
    if (request instanceof Service.TypeInfoRequest types) {
      return list(types.connectionId, DatabaseMetaData::getTypeInfo);
    }
    if (request instanceof Service.DatabasePropertyRequest properties) {
      return with(properties.connectionId, ThinCalls::properties);
    }
    throw ThinFormat.malformed();
  }

  private static Response properties(ThinConnection connection) throws SQLException {
    DatabaseMetaData database = connection.jdbc.getMetaData();
    Map<Meta.DatabaseProperty, Object> values = new EnumMap<>(Meta.DatabaseProperty.class);
    for (Meta.DatabaseProperty property : Meta.DatabaseProperty.values()) {
      try {
        values.put(
            property, property.isJdbc ? property.method.invoke(database) : property.defaultValue);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    return new Service.DatabasePropertyResponse(values, SERVER);
  }

  private Response list(String id, Listing listing) throws SQLException {
    return with(id, connection -> connection.list(listing.of(connection.jdbc.getMetaData()), call));
  }

  private static Response executed(Service.ResultSetResponse outcome) {
    return new Service.ExecuteResponse(List.of(outcome), false, SERVER);
  }

  private static Response counted(String id, ThinStatement statement, long[] counts) {
    return new Service.ExecuteBatchResponse(id, statement.id, counts, false, SERVER);
  }

  private Response with(String id, ThinConnections.Work<Response> work) throws SQLException {
    return connections.with(keyOf(id), work);
  }

  /** A driver can replace a missing statement only if the request holds all that it needs. */
  private Response with(
      String id, int statementId, Optional<Response> ifMissing, StatementWork work)
      throws SQLException {
    return with(
        id,
        connection -> {
          Optional<ThinStatement> statement = connection.statement(statementId);
          return statement.isPresent()
              ? work.on(connection, statement.get())
              : ifMissing.orElseThrow(
                  () ->
                      SqlError.CONNECTION.exception(
                          "The statement was closed, or its connection was idle for too long."));
        });
  }

  private ThinConnections.Key keyOf(@Nullable String id) {
    return new ThinConnections.Key(user, given(id));
  }

  /** A request may lack any of its fields. */
  private static <T> T given(@Nullable T field) {
    if (field == null) {
      throw ThinFormat.malformed();
    }
    return field;
  }

  /** The message stands where Avatica's server has a stack trace. */
  public static Response failure(Throwable cause) {
    SQLException failure = cause instanceof SQLException known ? known : classified(cause);
    String message = String.valueOf(failure.getMessage());
    return new Service.ErrorResponse(
        List.of(message),
        message,
        failure.getErrorCode(),
        requireNonNullElse(failure.getSQLState(), SqlError.INVALID.state()),
        AvaticaSeverity.ERROR,
        SERVER);
  }

  private static SQLException classified(Throwable cause) {
    SqlFailure failure = SqlFailure.from(cause);
    if (failure.error() == SqlError.INTERNAL) {
      LOG.error("A call of a thin driver failed.", cause);
    }
    return Failures.of(failure);
  }
}
