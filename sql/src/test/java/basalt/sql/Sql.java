package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.Database;
import basalt.sql.exec.Execution;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Texts;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** A session with autocommit, for tests. Rows come as their values, joined by bars. */
public final class Sql implements AutoCloseable {
  final SqlEngine engine;
  final Session session;

  public Sql(Database database) {
    this(new SqlEngine(database));
  }

  Sql(SqlEngine engine) {
    this(engine, Execution.Watch.NONE);
  }

  Sql(SqlEngine engine, Execution.Watch watch) {
    this.engine = engine;
    session = engine.open(watch);
    session.setAutoCommit(true);
  }

  /** Returns the count of the last. */
  long run(String... statements) {
    long count = 0;
    for (String statement : statements) {
      count =
          ((Outcome.Count) session.execute(Command.of(statement), Outcome.Expected.COUNT)).rows();
    }
    return count;
  }

  <T> List<List<T>> rows(Command query, BiFunction<Value, SqlType, T> convert) {
    List<List<T>> rows = new ArrayList<>();
    try (Cursor cursor = (Cursor) session.execute(query, Outcome.Expected.ROWS)) {
      while (cursor.next()) {
        rows.add(
            IntStream.range(0, cursor.columns().size())
                .mapToObj(i -> convert.apply(cursor.get(i), cursor.columns().get(i).type()))
                .toList());
      }
    }
    return rows;
  }

  List<String> rows(String query, Parameter... parameters) {
    return rows(
            new Command(query, List.of(parameters)),
            (value, type) -> value.isNull() ? "NULL" : Texts.display(value, type))
        .stream()
        .map(row -> String.join("|", row))
        .toList();
  }

  String text(String query) {
    return String.join("\n", rows(query));
  }

  /** Runs a statement that must fail, and returns the message. */
  String refusal(SqlError expected, String statement) {
    Throwable thrown =
        catchThrowable(
            () -> {
              if (session.execute(Command.of(statement), Outcome.Expected.EITHER)
                  instanceof Cursor cursor) {
                while (cursor.next()) {
                  cursor.get(0);
                }
              }
            });
    String brief = statement.substring(0, Math.min(200, statement.length()));
    assertThat(thrown).as(brief).isInstanceOf(SqlFailure.class);
    assertThat(((SqlFailure) thrown).error()).as(brief + ": " + thrown).isEqualTo(expected);
    return thrown.getMessage();
  }

  static Parameter of(long number) {
    return new Parameter(DataType.BIGINT, Value.of(number));
  }

  @Override
  public void close() {
    session.close();
    engine.close();
  }
}
