package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.TableName;
import basalt.sql.value.SqlError;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys that grow, indexes of expressions, and reading from a key on. */
class KeysTest extends OnDatabase {
  @ParameterizedTest
  @ValueSource(strings = {"INTEGER PRIMARY KEY", "INTEGER PRIMARY KEY DESC", "DECIMAL PRIMARY KEY"})
  void anAddedKeyColumnIsNullInOldRows(String type) {
    sql.run(
        "CREATE TABLE t (a VARCHAR PRIMARY KEY, v INTEGER)",
        "CREATE INDEX i ON t (v, a)",
        "UPSERT INTO t VALUES ('x', 1), ('xy', 2), ('z', 3)",
        "ALTER TABLE t ADD b " + type);
    for (int b = -9; b < 12; b++) {
      sql.run("UPSERT INTO t (a, b, v) VALUES ('x', %1$d, 1), ('z', %1$d, 2)".formatted(b));
    }
    for (String condition :
        List.of(
            "b IS NULL",
            "b < 0",
            "b > 9",
            "b = 3",
            "a = 'x' AND b IS NULL",
            "a = 'x' AND b <= 2",
            "v = 1 AND a = 'x'",
            "(a, b) > ('x', NULL)",
            "(a, b) < ('x', -8)")) {
      String query = " a, b FROM t WHERE " + condition + " ORDER BY a, b";
      assertThat(sql.rows("SELECT" + query))
          .as(condition)
          .isNotEmpty()
          .isEqualTo(sql.rows("SELECT /*+ NO_PUSHDOWN */" + query));
    }
    assertThat(sql.rows("SELECT a FROM t WHERE b IS NULL")).containsExactly("x", "xy", "z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LOCAL"})
  void anIndexOfAnExpressionAgreesWithAScan(String kind) {
    Random random = new Random(Long.getLong("seed", 25));
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR, n INTEGER)",
        "UPSERT INTO t VALUES (0, 'a', 1)",
        "CREATE " + kind + " INDEX by_upper ON t (UPPER(s))",
        "CREATE " + kind + " INDEX by_sum ON t (COALESCE(n, 0) + k DESC)");
    assertThat(sql.text("EXPLAIN SELECT k FROM t WHERE UPPER(s) = 'A'"))
        .contains("INDEX BY_UPPER", "COVERED");
    assertThat(sql.text("EXPLAIN SELECT k FROM t WHERE COALESCE(n, 0) + k = 3"))
        .contains("INDEX BY_SUM");
    for (int round = 0; round < 150; round++) {
      int key = random.nextInt(10);
      sql.run(
          switch (random.nextInt(4)) {
            case 0 -> "DELETE FROM t WHERE k = " + key;
            case 1 ->
                "UPSERT INTO t (k, n) VALUES (%d, %s)"
                    .formatted(key, random.nextBoolean() ? "NULL" : random.nextInt(5));
            default ->
                "UPSERT INTO t (k, s) VALUES (%d, '%s')"
                    .formatted(key, List.of("a", "A", "b", "").get(random.nextInt(4)));
          });
      for (String condition :
          List.of("UPPER(s) = 'A'", "UPPER(s) IS NULL", "COALESCE(n, 0) + k BETWEEN 3 AND 6")) {
        String query = " * FROM t WHERE " + condition + " ORDER BY k";
        assertThat(sql.rows("SELECT" + query))
            .isEqualTo(sql.rows("SELECT /*+ NO_INDEX */" + query));
      }
    }
  }

  @Test
  void anIndexOfAnExpressionMayBeUnique() {
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, s VARCHAR)",
        "CREATE UNIQUE INDEX i ON t (LOWER(s))",
        "UPSERT INTO t VALUES (1, 'Ann')");
    sql.refusal(SqlError.DUPLICATE_KEY, "UPSERT INTO t VALUES (2, 'ANN')");
    sql.refusal(SqlError.INVALID, "CREATE INDEX j ON t (k + RAND())");
  }

  @Test
  void anOffsetByKeyGoesOnAfterThatKey() {
    sql.run(
        "CREATE TABLE t (a VARCHAR, b INTEGER NOT NULL CONSTRAINT pk PRIMARY KEY (a, b DESC))",
        "UPSERT INTO t VALUES (NULL, 1), ('x', 1), ('x', 2), ('y', 3)");
    assertThat(sql.rows("SELECT * FROM t LIMIT 2 OFFSET (a, b) = (NULL, 1)"))
        .containsExactly("x|2", "x|1");
    assertThat(sql.rows("SELECT * FROM t OFFSET (a, b) = ('x', 2)")).containsExactly("x|1", "y|3");
    sql.refusal(SqlError.INVALID, "SELECT * FROM t OFFSET (b, a) = (1, 'x')");
  }

  @Test
  void aSplitPointMayBeTheStartOfARawKey() {
    sql.run(
        "CREATE TABLE t (a CHAR(2) NOT NULL, b CHAR(2) NOT NULL CONSTRAINT pk PRIMARY KEY (a, b))"
            + " SPLIT ON ('aab', X'7A')");
    assertThat(database.admin().regions(TableName.of("T")))
        .extracting(location -> location.region().range().start().toText())
        .containsExactly("", "aab", "z");
  }
}
