package basalt.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Interleaves random transactions. Each statement must answer as a map does at the snapshot, and a
 * transaction that commits must have got the answers that it would get at that moment.
 */
class TransactionModelTest {
  private static final int STEPS = Integer.getInteger("steps", 700);
  private static final long SEED = Long.getLong("seed", 24);
  private static final int KEYS = 24;
  private static final String DUPLICATE = "23505";

  /** The rows as a transaction sees them, now and at its one savepoint. */
  private static final class State {
    NavigableMap<Integer, Integer> rows;
    NavigableMap<Integer, Integer> saved;

    State(NavigableMap<Integer, Integer> start) {
      rows = new TreeMap<>(start);
      saved = new TreeMap<>(start);
    }
  }

  private record Step(String sql, Function<State, Object> model) {}

  private final class Actor {
    final TestConnection connection;
    final List<Step> steps = new ArrayList<>();
    final List<String> answers = new ArrayList<>();
    State state = new State(committed);
    int commitsAtStart;
    boolean hasSavepoint;

    Actor(TestConnection connection) throws SQLException {
      this.connection = connection;
      connection.jdbc().setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    }

    void act() throws SQLException {
      if (steps.isEmpty()) {
        state = new State(committed);
        commitsAtStart = commits;
        hasSavepoint = false;
      } else if (random.nextInt(5) == 0) {
        end();
        return;
      }
      Step step = random.nextInt(8) == 0 ? savepoint() : random.nextBoolean() ? query() : change();
      String answer = answer(step.sql());
      assertThat(answer)
          .as("seed %d: %s after %s", SEED, step.sql(), steps.stream().map(Step::sql).toList())
          .isEqualTo(step.model().apply(state).toString());
      steps.add(step);
      answers.add(answer);
    }

    private Step savepoint() {
      if (hasSavepoint && random.nextInt(4) > 0) {
        return new Step(
            "ROLLBACK TO s",
            at -> {
              at.rows = new TreeMap<>(at.saved);
              return 0;
            });
      }
      hasSavepoint = true;
      return new Step(
          "SAVEPOINT s",
          at -> {
            at.saved = new TreeMap<>(at.rows);
            return 0;
          });
    }

    private String answer(String sql) throws SQLException {
      try {
        return sql.startsWith("SELECT") ? connection.rows(sql) : "" + connection.run(sql);
      } catch (SQLException e) {
        if (!Set.of(DUPLICATE, "40001").contains(e.getSQLState())) {
          throw e;
        }
        return e.getSQLState();
      }
    }

    private void end() throws SQLException {
      boolean wantsCommit = random.nextInt(6) > 0;
      String outcome = answer(wantsCommit ? "COMMIT" : "ROLLBACK");
      if (!outcome.equals("0")) {
        assertThat(commits)
            .as("seed %d: %s with no rival", SEED, outcome)
            .isGreaterThan(commitsAtStart);
        conflicts++;
      } else if (wantsCommit && wrote()) {
        State replayed = new State(committed);
        assertThat(steps.stream().map(step -> step.model().apply(replayed).toString()).toList())
            .as("seed %d: %s", SEED, steps.stream().map(Step::sql).toList())
            .isEqualTo(answers);
        committed = replayed.rows;
        commits++;
      }
      steps.clear();
      answers.clear();
    }

    /** One that has changed no row takes its place at its snapshot instead. */
    private boolean wrote() {
      boolean wrote = false;
      boolean hadWritten = false;
      for (int i = 0; i < steps.size(); i++) {
        String sql = steps.get(i).sql();
        if (sql.startsWith("SAVEPOINT")) {
          hadWritten = wrote;
        } else if (sql.startsWith("ROLLBACK")) {
          wrote = hadWritten;
        } else if (!sql.startsWith("SELECT")) {
          wrote |= !Set.of("0", DUPLICATE).contains(answers.get(i));
        }
      }
      return wrote;
    }
  }

  private final Random random = new Random(SEED);
  private NavigableMap<Integer, Integer> committed = new TreeMap<>();
  private int commits;
  private int conflicts;

  @ParameterizedTest
  @CsvSource({"'SPLIT ON (8, 16)', ''", "SALT_BUCKETS = 3, LOCAL"})
  void committedTransactionsAreSerial(String options, String indexKind, @TempDir Path folder)
      throws SQLException {
    try (TestConnection checker = TestConnection.to(folder);
        TestConnection first = TestConnection.to(folder);
        TestConnection second = TestConnection.to(folder);
        TestConnection third = TestConnection.to(folder)) {
      checker.run(
          "CREATE TABLE t (k INTEGER PRIMARY KEY, v INTEGER) " + options,
          "CREATE " + indexKind + " INDEX by_v ON t (v)");
      List<Actor> actors = List.of(new Actor(first), new Actor(second), new Actor(third));
      for (int i = 0; i < STEPS; i++) {
        actors.get(random.nextInt(actors.size())).act();
        assertThat(checker.rows("SELECT * FROM t ORDER BY k"))
            .as("seed %d", SEED)
            .isEqualTo(text(committed.entrySet().stream()));
      }
      assertThat(commits).isGreaterThan(STEPS / 50);
      assertThat(conflicts).isPositive();
    }
  }

  private static String text(Stream<Map.Entry<Integer, Integer>> rows) {
    return rows.map(row -> row.getKey() + ":" + row.getValue()).collect(Collectors.joining(" "));
  }

  private Step query() {
    int key = random.nextInt(KEYS);
    int value = random.nextInt(8);
    return switch (random.nextInt(6)) {
      case 0 ->
          new Step(
              "SELECT * FROM t WHERE k >= %d ORDER BY k LIMIT 2".formatted(key),
              at -> text(at.rows.tailMap(key).entrySet().stream().limit(2)));
      case 1 ->
          new Step(
              "SELECT * FROM t WHERE k < %d ORDER BY k DESC LIMIT 1".formatted(key),
              at -> text(at.rows.headMap(key, false).descendingMap().entrySet().stream().limit(1)));
      case 2 ->
          new Step(
              "SELECT * FROM t WHERE v = %d ORDER BY k".formatted(value),
              at -> text(at.rows.entrySet().stream().filter(row -> row.getValue() == value)));
      case 3 ->
          new Step(
              "SELECT COUNT(*) FROM t WHERE k BETWEEN %d AND %d".formatted(key, key + 3),
              at -> at.rows.subMap(key, key + 4).size());
      default ->
          new Step(
              "SELECT * FROM t WHERE k = " + key,
              at -> text(at.rows.subMap(key, key + 1).entrySet().stream()));
    };
  }

  private Step change() {
    int key = random.nextInt(KEYS);
    int other = random.nextInt(KEYS);
    int value = random.nextInt(8);
    return switch (random.nextInt(5)) {
      case 0 ->
          new Step(
              "INSERT INTO t VALUES (%d, %d), (%d, 0)".formatted(key, value, other),
              at -> {
                if (key == other || at.rows.containsKey(key) || at.rows.containsKey(other)) {
                  return DUPLICATE;
                }
                at.rows.putAll(Map.of(key, value, other, 0));
                return 2;
              });
      case 1 ->
          new Step(
              "UPSERT INTO t VALUES (%d, %d)".formatted(key, value),
              at -> {
                at.rows.put(key, value);
                return 1;
              });
      case 2 ->
          new Step(
              "UPSERT INTO t VALUES (%d, 1) ON DUPLICATE KEY UPDATE v = v + 1".formatted(key),
              at -> {
                at.rows.merge(key, 1, Integer::sum);
                return 1;
              });
      case 3 ->
          new Step(
              "UPDATE t SET v = v + 1 WHERE k BETWEEN %d AND %d".formatted(key, key + 1),
              at -> {
                at.rows.subMap(key, key + 2).replaceAll((row, old) -> old + 1);
                return at.rows.subMap(key, key + 2).size();
              });
      default ->
          new Step(
              "DELETE FROM t WHERE k BETWEEN %d AND %d".formatted(key, key + 3),
              at -> {
                int count = at.rows.subMap(key, key + 4).size();
                at.rows.subMap(key, key + 4).clear();
                return count;
              });
    };
  }
}
