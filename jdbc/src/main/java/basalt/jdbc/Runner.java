package basalt.jdbc;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.sql.Command;
import basalt.sql.Description;
import basalt.sql.Outcome;
import basalt.sql.protocol.SqlCall;
import basalt.sql.syntax.Lexer;
import basalt.sql.syntax.Token;
import basalt.sql.value.Packer;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import java.sql.BatchUpdateException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** Runs commands for a statement, plain or prepared, and keeps the last outcome. */
final class Runner {
  private static final int DEFAULT_FETCH_SIZE = 2000;
  private static final int BATCH_BYTES = 1 << 20;

  private final Client client;
  private final Displacement zone;
  private final StandardStrings strings;
  private final AvaticaStatement statement;
  private final List<Command> batch = new ArrayList<>();
  private volatile Client.Caller caller = new Client.Caller();
  private @Nullable AvaticaResultSet result;
  private long count = -1;

  /** The columns of the last result, as they came and in two other forms. They seldom change. */
  private Bytes described = Bytes.EMPTY;

  private List<ResultColumn> columns = List.of();
  private Meta.Signature signature = Signatures.ofResult(columns);

  Runner(BasaltConnection connection, AvaticaStatement statement) throws SQLException {
    this.client = connection.client;
    this.zone = connection.displacement;
    this.strings = connection.strings;
    this.statement = statement;
    statement.setFetchSize(0);
  }

  Command command(String sql) {
    return Command.of(strings.inDialect(sql));
  }

  /** Returns whether there is a result. */
  boolean execute(Command command, Outcome.Expected expected) throws SQLException {
    start();
    int fetchSize = statement.getFetchSize() > 0 ? statement.getFetchSize() : DEFAULT_FETCH_SIZE;
    long maxRows = statement.getLargeMaxRows() > 0 ? statement.getLargeMaxRows() : Long.MAX_VALUE;
    Unpacker reply =
        client.call(
            SqlCall.EXECUTE,
            caller,
            request -> {
              SqlCall.pack(command, "", request);
              request
                  .choice(expected)
                  .count(Math.min(Integer.MAX_VALUE - 1, Math.min(fetchSize, maxRows)));
            },
            () -> expected != Outcome.Expected.ROWS && mayCommit(command));
    if (!reply.flag()) {
      count = reply.longCount();
      client.schema = reply.text();
      return false;
    }
    Bytes description = reply.bytes();
    if (!description.equals(described)) {
      described = description;
      columns = new Unpacker(description.array()).list(ResultColumn::unpack);
      signature = Signatures.ofResult(columns);
    }
    result =
        new BasaltResultSet(
            statement,
            signature,
            new ResultPages(
                client,
                zone,
                caller,
                columns,
                reply,
                Math.min(Integer.MAX_VALUE - 1, fetchSize),
                maxRows));
    return true;
  }

  private boolean mayCommit(Command command) {
    Lexer lexer = new Lexer(command.sql());
    Token first =
        Stream.generate(lexer::next)
            .dropWhile(token -> token.kind() == Token.Kind.HINT)
            .findFirst()
            .orElseThrow();
    return first.is("COMMIT")
        || (client.autoCommit
            && Stream.of("INSERT", "UPSERT", "UPDATE", "DELETE").anyMatch(first::is));
  }

  ResultSet query(Command command) throws SQLException {
    execute(command, Outcome.Expected.ROWS);
    return requireNonNull(result);
  }

  long update(Command command) throws SQLException {
    execute(command, Outcome.Expected.COUNT);
    return count;
  }

  private void start() throws SQLException {
    Client.Caller next = new Client.Caller();
    next.timeoutMillis = TimeUnit.SECONDS.toMillis(statement.getQueryTimeout());
    caller = next;
    dropOutcome();
  }

  Description describe(Command command) throws SQLException {
    return Description.unpack(
        client.call(
            SqlCall.DESCRIBE, new Client.Caller(), request -> SqlCall.pack(command, "", request)));
  }

  /** No statement generates keys, for which JDBC has an empty result. */
  ResultSet noKeys() throws SQLException {
    Statement other = statement.getConnection().createStatement();
    other.closeOnCompletion();
    return other.executeQuery("SELECT NULL GENERATED_KEY LIMIT 0");
  }

  void addToBatch(Command command) {
    batch.add(command);
  }

  void clearBatch() {
    batch.clear();
  }

  long[] executeBatch() throws SQLException {
    start();
    LongStream.Builder counts = LongStream.builder();
    try {
      for (int sent = 0; sent < batch.size(); ) {
        Packer commands = new Packer();
        for (String before = "";
            sent < batch.size() && commands.size() < BATCH_BYTES;
            before = batch.get(sent++).sql()) {
          SqlCall.pack(batch.get(sent), before, commands);
        }
        Unpacker reply =
            client.call(
                SqlCall.BATCH,
                caller,
                request -> request.raw(commands.array(), 0, commands.size()),
                () -> batch.stream().anyMatch(this::mayCommit));
        while (reply.flag()) {
          counts.add(reply.longCount());
        }
        client.schema = reply.text();
        if (!reply.flag()) {
          throw Failures.of(SqlFailure.unpack(reply));
        }
      }
      return counts.build().toArray();
    } catch (SQLException e) {
      throw new BatchUpdateException(
          e.getMessage(), e.getSQLState(), e.getErrorCode(), counts.build().toArray(), e);
    } finally {
      batch.clear();
    }
  }

  void cancel() throws SQLException {
    client.cancel(caller);
  }

  @Nullable ResultSet result() {
    return result;
  }

  long count() {
    return count;
  }

  void dropOutcome() {
    AvaticaResultSet open = result;
    result = null;
    count = -1;
    if (open != null) {
      open.close();
    }
  }
}
