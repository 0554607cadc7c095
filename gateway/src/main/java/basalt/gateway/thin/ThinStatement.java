package basalt.gateway.thin;

import basalt.gateway.rows.CallMemory;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.QueryState;
import org.apache.calcite.avatica.remote.Service;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/** A thin driver's statement, and the result that it is reading. One thread at a time. */
final class ThinStatement {
  private static final int OWN_BYTES = 2048;

  final int id;
  private final String connectionId;
  private final Statement statement;
  private final CallMemory.Claim own;
  private final CallMemory.Claim page;
  private String preparedSql = "";
  private List<AvaticaParameter> parameters = List.of();
  private List<DataType> parameterTypes = List.of();
  private @Nullable Statement forText;
  private @Nullable ThinRows rows;

  ThinStatement(String connectionId, int id, Statement statement, CallMemory memory) {
    this.connectionId = connectionId;
    this.id = id;
    this.statement = statement;
    own = memory.claim();
    page = memory.claim();
    own.add(OWN_BYTES);
  }

  /** Takes the text that the statement was prepared with. */
  Meta.StatementHandle describe(String sql, long maxRows) throws SQLException {
    statement.setLargeMaxRows(Math.max(0, maxRows));
    preparedSql = sql;
    parameters = ThinSignatures.parameters(prepared().getParameterMetaData());
    own.add(2L * sql.length() + 4L * CallMemory.OBJECT_BYTES * parameters.size());
    parameterTypes =
        parameters.stream().map(parameter -> ThinSignatures.typeNamed(parameter.typeName)).toList();
    return new Meta.StatementHandle(
        connectionId, id, ThinSignatures.of(sql, prepared().getMetaData(), parameters));
  }

  boolean isPrepared() {
    return statement instanceof PreparedStatement;
  }

  boolean hasResult() {
    return rows != null;
  }

  private PreparedStatement prepared() {
    if (statement instanceof PreparedStatement prepared) {
      return prepared;
    }
    throw SqlError.INVALID.exception("The statement was not prepared, so it takes no parameters.");
  }

  Service.ResultSetResponse execute(String sql, long maxRows, int frameRows, CallMemory.Claim call)
      throws SQLException {
    dropResult();
    Statement plain = plain();
    plain.setLargeMaxRows(Math.max(0, maxRows));
    return plain.execute(sql)
        ? firstFrame(plain.getResultSet(), sql, List.of(), frameRows, call)
        : count(plain.getLargeUpdateCount());
  }

  Service.ResultSetResponse execute(
      List<@Nullable TypedValue> values, int frameRows, CallMemory.Claim call) throws SQLException {
    dropResult();
    try {
      ThinParameters.bind(prepared(), parameterTypes, values);
      return prepared().execute()
          ? firstFrame(statement.getResultSet(), preparedSql, parameters, frameRows, call)
          : count(statement.getLargeUpdateCount());
    } finally {
      prepared().clearParameters();
    }
  }

  long[] executeEach(List<String> commands) throws SQLException {
    dropResult();
    Statement plain = plain();
    try {
      for (String sql : commands) {
        plain.addBatch(sql);
      }
      return plain.executeLargeBatch();
    } finally {
      plain.clearBatch();
    }
  }

  long[] executeBatch(List<List<@Nullable TypedValue>> batch) throws SQLException {
    dropResult();
    try {
      for (List<@Nullable TypedValue> values : batch) {
        ThinParameters.bind(prepared(), parameterTypes, values);
        prepared().addBatch();
      }
      return statement.executeLargeBatch();
    } finally {
      statement.clearBatch();
      prepared().clearParameters();
    }
  }

  /** Runs a query or a listing, to be fetched from a row on. Returns whether it has that row. */
  boolean resume(QueryState query, long offset) throws SQLException {
    dropResult();
    ResultSet result = query.invoke(statement.getConnection(), plain());
    if (result == null) {
      return false;
    }
    ThinRows resumed = new ThinRows(result);
    rows = resumed;
    return guarded(
        () -> {
          page.add(resumed.heldBytes());
          return resumed.skipTo(offset);
        });
  }

  /** Python's driver sends new text under the id of a statement that it had prepared. */
  private Statement plain() throws SQLException {
    if (forText == null) {
      forText = isPrepared() ? statement.getConnection().createStatement() : statement;
    }
    return forText;
  }

  private Service.ResultSetResponse count(long count) {
    return new Service.ResultSetResponse(
        connectionId, id, true, null, null, count, ThinCalls.SERVER);
  }

  Service.ResultSetResponse firstFrame(
      ResultSet result,
      String sql,
      List<AvaticaParameter> taken,
      int frameRows,
      CallMemory.Claim call)
      throws SQLException {
    Meta.Signature signature = ThinSignatures.of(sql, result.getMetaData(), taken);
    rows = new ThinRows(result);
    return new Service.ResultSetResponse(
        connectionId, id, true, signature, fetch(0, frameRows, call), -1, ThinCalls.SERVER);
  }

  /** Some drivers always give 0 for the offset. */
  Meta.Frame fetch(long offset, int frameRows, CallMemory.Claim call) throws SQLException {
    ThinRows open = rows;
    if (open == null) {
      throw resultClosed();
    }
    if (offset != 0 && offset != open.position()) {
      throw SqlError.CURSOR.exception(
          "The result is at row %d, not %d, so a reply was lost. Run the query again.",
          open.position(), offset);
    }
    Meta.Frame frame =
        guarded(
            () -> {
              Meta.Frame next = open.next(frameRows, call);
              page.close();
              page.add(next.done ? 0 : open.heldBytes());
              return next;
            });
    if (frame.done) {
      dropResult();
    }
    return frame;
  }

  static RuntimeException resultClosed() {
    return SqlError.CURSOR.exception("The result is closed. Run the query again.");
  }

  private interface Reading<T> {
    T read() throws SQLException;
  }

  /** A failure closes the result, or the rows that were read would be skipped. */
  private <T> T guarded(Reading<T> reading) throws SQLException {
    try {
      return reading.read();
    } catch (SQLException | RuntimeException e) {
      dropResult();
      throw e;
    }
  }

  private void dropResult() throws SQLException {
    ThinRows open = rows;
    rows = null;
    page.close();
    if (open != null) {
      open.close();
    }
  }

  /** Gives back the memory, which is all that is left to do once the connection has ended. */
  void release() {
    own.close();
    page.close();
  }

  void close() throws SQLException {
    release();
    dropResult();
    statement.close();
    if (forText != null) {
      forText.close();
    }
  }
}
