package basalt.bench.tpc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class AnswerCheckTest {
  private static final String TOP =
      "SELECT name FROM (VALUES ('a', 1), ('b', 2), ('c', 2), ('d', 3), ('e', 3), ('f', 4))"
          + " t(name, place) ORDER BY place LIMIT 4";

  private static Connection duckDb;

  @BeforeAll
  static void open() throws SQLException {
    duckDb = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterAll
  static void close() throws SQLException {
    duckDb.close();
  }

  @Test
  void tiesMayComeInAnyOrderAndALimitMayKeepAnyOfThem() throws SQLException {
    assertThat(difference(TOP, "('a'), ('b'), ('c'), ('d')")).isEmpty();
    assertThat(difference(TOP, "('a'), ('c'), ('b'), ('e')")).isEmpty();
  }

  @Test
  void otherOrdersAndRowsAreWrong() throws SQLException {
    assertThat(difference(TOP, "('b'), ('a'), ('c'), ('d')")).contains("row 1 is [b], not [a]");
    assertThat(difference(TOP, "('a'), ('b'), ('b'), ('d')")).isPresent();
    assertThat(difference(TOP, "('a'), ('b'), ('c'), ('f')")).isPresent();
    assertThat(difference(TOP, "('a'), ('b'), ('c')")).contains("3 rows, not 4");
  }

  @Test
  void anOrderInsideAWindowDoesNotOrderTheAnswer() throws SQLException {
    String ranks = "SELECT RANK() OVER (ORDER BY n) FROM (VALUES (5), (6)) t(n)";
    assertThat(difference(ranks, "(2), (1)")).isEmpty();
    assertThat(difference(ranks, "(2), (2)")).isPresent();
  }

  @Test
  void numbersMayDifferOnlyByRounding() throws SQLException {
    assertThat(difference("SELECT 2 / 3", "(0.6666)")).isEmpty();
    assertThat(difference("SELECT 2 / 3", "(0.666)")).isPresent();
    assertThat(difference("SELECT 56586554400.73", "(56586554400.74)")).isPresent();
    assertThat(difference("SELECT 0", "(NULL)")).isPresent();
  }

  private static Optional<String> difference(String select, String rows) throws SQLException {
    List<Answer> given = Query.of(0, "VALUES " + rows).run(duckDb);
    return Query.of(0, select).difference(given, duckDb);
  }
}
