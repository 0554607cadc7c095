package basalt.sql;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import basalt.runtime.Budget;
import basalt.runtime.Heap;
import basalt.runtime.NodeRuntime;
import basalt.sql.spill.StatementMemory;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random joins and subqueries whose results grow as their tables do. */
class RandomJoinsTest extends OnDatabase {
  private static final int SMALL = 1500;

  private static final List<String> LINKS =
      List.of(
          "b.P = a.Q",
          "b.P = a.Q AND b.g <> a.g",
          "b.P = a.Q + 1 AND b.t = a.t",
          "(b.P = a.Q OR b.x = a.y)",
          "((b.P = a.Q AND a.g = 1) OR (b.g = 2 AND b.P = a.Q))",
          "(b.P = a.Q OR b.x BETWEEN a.id AND a.id + 1)",
          "b.P BETWEEN a.Q AND a.Q + 1",
          "a.P > b.Q - 2 AND a.P < b.Q + 0.5",
          "b.g = a.g AND b.P > a.Q AND b.P <= a.Q + 7");

  /** Each matches a large share of the other table. */
  private static final List<String> WIDE_LINKS =
      List.of(
          "b.g = a.g AND b.P > a.Q",
          "b.g = a.g AND b.P <> a.Q",
          "b.g = a.g AND b.id <> a.id AND b.x <> a.x",
          "b.P <= a.Q",
          "b.g = a.g");

  private static final List<String> JOINS =
      List.of(
          "SELECT COUNT(*), SUM(a.id), SUM(b.x), MAX(b.t) FROM T a JOIN T b ON LINK",
          "SELECT COUNT(*), SUM(a.id), SUM(b.x), MAX(b.t) FROM T a LEFT JOIN T b ON LINK WHERE a.g"
              + " < 3",
          "SELECT a.g, COUNT(*), COUNT(a.id), SUM(b.x) FROM T a RIGHT JOIN T b ON LINK AND a.id > 5"
              + " GROUP BY a.g ORDER BY 1",
          "SELECT c.g, COUNT(*), SUM(b.id) FROM T a, T c, T b WHERE LINK AND c.x = b.id AND c.g > 1"
              + " GROUP BY c.g ORDER BY 1");

  private static final List<String> TESTS =
      List.of(
          "SELECT COUNT(*), SUM(id) FROM T a WHERE EXISTS (SELECT 1 FROM T b WHERE LINK)",
          "SELECT COUNT(*), SUM(id) FROM T a WHERE a.g = 1 AND NOT EXISTS (SELECT 1 FROM T b WHERE"
              + " LINK)",
          "SELECT COUNT(*), SUM(id) FROM T a WHERE NOT EXISTS (SELECT 1 FROM T b WHERE b.id % 9 = 1"
              + " AND LINK)");

  private static final List<String> LOOKUPS =
      List.of(
          "SELECT COUNT(*), SUM(id) FROM T a WHERE a.g = 0 OR EXISTS (SELECT 1 FROM T b WHERE"
              + " LINK)",
          "SELECT COUNT(*), SUM(id) FROM T a WHERE a.g + 1 > (SELECT COUNT(*) FROM T b WHERE LINK)",
          "SELECT SUM((SELECT MAX(b.x) FROM T b WHERE LINK)) FROM T a");

  private final AtomicLong checks = new AtomicLong();

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void giveWhatH2GivesAndTenTimesTheRowsCostAboutTenTimesTheWork(long seed) throws SQLException {
    Random random = new Random(seed);
    StatementMemory little =
        new StatementMemory(Budget.alone(1), Budget.alone(Heap.MAX_BYTES / 16));
    try (Connection connection =
            DriverManager.getConnection("jdbc:h2:mem:;DEFAULT_NULL_ORDERING=FIRST");
        Statement peer = connection.createStatement();
        Sql counted = new Sql(new SqlEngine(database), checks::incrementAndGet);
        Sql poor = new Sql(new SqlEngine(database, false, NodeRuntime.system(), little))) {
      definitions("tiny", 400).forEach(sql::run);
      for (String statement : definitions("tiny", 400)) {
        peer.execute(statement.replace("UPSERT", "INSERT"));
      }
      definitions("small", SMALL).forEach(sql::run);
      definitions("large", 10 * SMALL).forEach(sql::run);
      for (int i = 0; i < 25; i++) {
        String query = query(random);
        assertThat(sql.rows(on("tiny", query))).as(query).isEqualTo(rows(peer, on("tiny", query)));
        long small = workOf(() -> counted.rows(on("small", query)));
        List<String> expected = poor.rows(on("large", query));
        long large =
            workOf(
                () -> assertThat(counted.rows(on("large", query))).as(query).isEqualTo(expected));
        assertThat(large)
            .as(query + "\n" + sql.text("EXPLAIN " + on("large", query)))
            .isLessThan(20 * small);
      }
    }
  }

  /** A statement looks up once for each thousand rows or pairs that it handles. */
  private long workOf(Runnable query) {
    long before = checks.get();
    query.run();
    return checks.get() - before;
  }

  private static String on(String table, String query) {
    return query.replace(" T ", " " + table + " ");
  }

  private static String query(Random random) {
    Expressions any = new Expressions(random, List.of(), 0);
    int kind = random.nextInt(5);
    String form = any.any(kind < 2 ? JOINS : kind < 4 ? TESTS : LOOKUPS);
    // For each row, a subquery can find only a range of its own rows.
    List<String> links =
        kind == 3
            ? WIDE_LINKS
            : kind < 3 ? LINKS : LINKS.stream().filter(link -> !link.startsWith("a.")).toList();
    return form.replace(
        "LINK",
        any.any(links)
            .replace(".P", "." + any.any("id", "x", "y"))
            .replace(".Q", "." + any.any("id", "x", "y")));
  }

  private static List<String> definitions(String table, int rows) {
    List<String> statements = new ArrayList<>();
    statements.add(
        "CREATE TABLE %s (id INTEGER PRIMARY KEY, g INTEGER, x INTEGER, y DECIMAL(9,1), t VARCHAR)"
            .formatted(table));
    for (int start = 0; start < rows; start += 100) {
      statements.add(
          IntStream.range(start, start + 100)
              .mapToObj(
                  id ->
                      "(%d, %d, %d, %s, 'some text %d')"
                          .formatted(
                              id,
                              id % 5,
                              id * 7919 % rows,
                              id % 11 == 0 ? "NULL" : id / 2.0,
                              id % 3))
              .collect(Collectors.joining(", ", "UPSERT INTO " + table + " VALUES ", "")));
    }
    return statements;
  }

  private static List<String> rows(Statement peer, String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (ResultSet found = peer.executeQuery(query)) {
      while (found.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
          row.add(requireNonNullElse(found.getString(column), "NULL"));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }
}
