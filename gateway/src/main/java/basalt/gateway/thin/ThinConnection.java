package basalt.gateway.thin;

import basalt.gateway.rows.CallMemory;
import basalt.sql.value.SqlError;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import org.apache.calcite.avatica.ConnectionPropertiesImpl;
import org.apache.calcite.avatica.Meta;
import org.apache.calcite.avatica.remote.Service;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thin driver's connection, and its statements. Its calls hold its monitor. */
final class ThinConnection {
  private static final Logger LOG = LoggerFactory.getLogger(ThinConnection.class);
  private static final int MAX_STATEMENTS = 1000;
  private static final int MAX_UNPREPARED = 200;
  private static final int MAX_PROPERTY_CHARS = 1000;
  private static final Pattern BEGIN = Pattern.compile("(?i)\\b(BEGIN|START\\s+TRANSACTION)\\b");

  /** What a driver has set since it connected, and does not send again when it reconnects. */
  record Settings(boolean autoCommit, boolean readOnly, String schema) {}

  final Connection jdbc;
  private final String id;
  private final CallMemory memory;
  private final IntSupplier statementIds;

  /** In order of last use. */
  private final Map<Integer, ThinStatement> statements = new LinkedHashMap<>(16, 0.75f, true);

  /** Java's driver never closes the statement of a listing, so that ends with its last row. */
  private final Set<Integer> listings = new HashSet<>();

  private boolean mayHaveBegun;

  ThinConnection(String id, Connection jdbc, CallMemory memory, IntSupplier statementIds) {
    this.id = id;
    this.jdbc = jdbc;
    this.memory = memory;
    this.statementIds = statementIds;
  }

  void restore(Settings settings) throws SQLException {
    jdbc.setAutoCommit(settings.autoCommit());
    jdbc.setReadOnly(settings.readOnly());
    jdbc.setSchema(settings.schema());
  }

  /** Takes the properties that are set, and returns all. */
  Meta.ConnectionProperties sync(Meta.ConnectionProperties wanted) throws SQLException {
    if (wanted.getTransactionIsolation() != null) {
      jdbc.setTransactionIsolation(wanted.getTransactionIsolation());
    }
    if (wanted.isAutoCommit() != null) {
      jdbc.setAutoCommit(wanted.isAutoCommit());
    }
    if (wanted.isReadOnly() != null) {
      jdbc.setReadOnly(wanted.isReadOnly());
    }
    if (wanted.getSchema() != null) {
      jdbc.setSchema(requireShort(wanted.getSchema()));
    }
    return new ConnectionPropertiesImpl(jdbc);
  }

  static String requireShort(String text) {
    if (text.length() > MAX_PROPERTY_CHARS) {
      throw SqlError.LIMIT.exception(
          "A connection's id or property may have %d characters.", MAX_PROPERTY_CHARS);
    }
    return text;
  }

  /** Takes note of a statement's text, and returns it. */
  String noted(String sql) {
    mayHaveBegun = mayHaveBegun || BEGIN.matcher(sql).find();
    return sql;
  }

  ThinStatement add(Statement statement) throws SQLException {
    try {
      closeForgotten();
      if (statements.size() >= MAX_STATEMENTS) {
        throw SqlError.LIMIT.exception(
            "A connection may have %d open statements. Close some.", MAX_STATEMENTS);
      }
      ThinStatement added = new ThinStatement(id, statementIds.getAsInt(), statement, memory);
      statements.put(added.id, added);
      return added;
    } catch (SQLException | RuntimeException e) {
      statement.close();
      throw e;
    }
  }

  /** Some versions of Go's driver close only prepared statements. Java's replaces any other. */
  private void closeForgotten() throws SQLException {
    List<ThinStatement> plain =
        statements.values().stream().filter(statement -> !statement.isPrepared()).toList();
    if (plain.size() >= MAX_UNPREPARED) {
      closeStatement(
          plain.stream().filter(each -> !each.hasResult()).findFirst().orElse(plain.get(0)).id);
    }
  }

  Meta.StatementHandle prepare(String sql, long maxRows) throws SQLException {
    ThinStatement statement = add(jdbc.prepareStatement(noted(sql)));
    try {
      return statement.describe(sql, maxRows);
    } catch (SQLException | RuntimeException e) {
      closeStatement(statement.id);
      throw e;
    }
  }

  Optional<ThinStatement> statement(int statementId) {
    return Optional.ofNullable(statements.get(statementId));
  }

  Service.ResultSetResponse list(ResultSet listing, CallMemory.Claim call) throws SQLException {
    ThinStatement statement = add(listing.getStatement());
    try {
      Service.ResultSetResponse response =
          statement.firstFrame(listing, "", List.of(), Integer.MAX_VALUE, call);
      if (!response.firstFrame.done) {
        listings.add(statement.id);
      }
      return response;
    } finally {
      if (!listings.contains(statement.id)) {
        closeStatement(statement.id);
      }
    }
  }

  /** Told that its statement is missing, a driver would run it again and skip as many rows. */
  Meta.Frame fetch(Service.FetchRequest request, CallMemory.Claim call) throws SQLException {
    Meta.Frame frame =
        statement(request.statementId)
            .orElseThrow(ThinStatement::resultClosed)
            .fetch(request.offset, request.fetchMaxRowCount, call);
    if (frame.done && listings.contains(request.statementId)) {
      closeStatement(request.statementId);
    }
    return frame;
  }

  void closeStatement(int statementId) throws SQLException {
    listings.remove(statementId);
    ThinStatement statement = statements.remove(statementId);
    if (statement != null) {
      statement.close();
    }
  }

  /** Ends an idle connection. Returns its settings, if a new one with those would be as good. */
  synchronized Optional<Settings> expire() {
    try {
      Settings settings =
          new Settings(
              jdbc.getAutoCommit(),
              jdbc.isReadOnly(),
              Optional.ofNullable(jdbc.getSchema()).orElse(""));
      boolean mayBeInTransaction =
          mayHaveBegun || jdbc.getTransactionIsolation() > Connection.TRANSACTION_READ_COMMITTED;
      // It throws if there are uncommitted rows.
      jdbc.close();
      return mayBeInTransaction ? Optional.empty() : Optional.of(settings);
    } catch (SQLException e) {
      LOG.warn("An idle connection of a thin driver was closed. {}", e.getMessage());
      return Optional.empty();
    } finally {
      close();
    }
  }

  /** Cancels the call that is running, and drops uncommitted rows. Any thread may call it. */
  void close() {
    try {
      jdbc.abort(Runnable::run);
    } catch (SQLException e) {
      LOG.warn("The connection of a thin driver did not close cleanly.", e);
    }
    synchronized (this) {
      statements.values().forEach(ThinStatement::release);
      statements.clear();
    }
  }
}
