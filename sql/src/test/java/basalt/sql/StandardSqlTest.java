package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.sql.value.SqlError;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandardSqlTest extends OnDatabase {
  @BeforeEach
  void fill() {
    sql.run(
        "CREATE TABLE s (id INTEGER PRIMARY KEY, a VARCHAR, b INTEGER, v DECIMAL(5,2), boss"
            + " INTEGER)",
        "UPSERT INTO s VALUES (1, 'x', 1, 1.5, NULL), (2, 'x', 2, 2, 1), (3, 'y', 1, 2, 1), (4,"
            + " NULL, 1, 4, 3)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT a, b, GROUPING(a, b) g, SUM(v) FROM s GROUP BY ROLLUP (a, b) ORDER BY g, a, b => NULL|1|0|4 x|1|0|1.5 x|2|0|2 y|1|0|2 NULL|NULL|1|4 x|NULL|1|3.5 y|NULL|1|2 NULL|NULL|3|9.5
          SELECT a, b, COUNT(DISTINCT v), COUNT(*) FROM s WHERE id < 4 GROUP BY CUBE (a, b) HAVING GROUPING(a) = 1 ORDER BY b => NULL|NULL|2|3 NULL|1|2|2 NULL|2|1|1
          SELECT a, b, AVG(v) FROM s GROUP BY a, GROUPING SETS ((b), (), ()) HAVING a = 'y' ORDER BY b => y|NULL|2 y|NULL|2 y|1|2
          SELECT a, COUNT(*), MAX(v) FROM s WHERE id > 9 GROUP BY ROLLUP (a) => NULL|0|NULL
          SELECT COUNT(*) FROM s GROUP BY () => 4
          SELECT 'all', COUNT(*) FROM s GROUP BY ROLLUP (1) => all|4 NULL|4
          SELECT id FROM s a WHERE id = 1 OR EXISTS (SELECT 1 FROM s b WHERE b.id = 9 / (a.id - 1)) => 1 3 4
          SELECT id FROM s a WHERE id < 2 AND v < (SELECT SUM(9 / (3 - b.id)) FROM s b WHERE b.a = a.a || '') => 1
          SELECT COUNT(*) FROM s a JOIN s b ON (a.id = 2 AND 4 / (a.id - 1) = b.id + 0 * a.b) OR (a.id = 3 AND 4 / (a.id - 1) > b.id) => 2
          SELECT a.id FROM s a JOIN s b ON a.id = b.id WHERE (a.id = 2 AND 6 / (a.id - 1) > 1) OR (a.id = 3 AND 6 / (a.id - 1) > 1) => 2 3
          SELECT b, GROUPING(b), SUM(v) FILTER (WHERE a = 'x') FROM s GROUP BY b => 1|0|1.5 2|0|2
          SELECT b + 1, RANK() OVER (PARTITION BY GROUPING(b + 1) ORDER BY SUM(v)) FROM s GROUP BY ROLLUP ((b + 1, b * 7)) ORDER BY 1 => NULL|1 2|2 3|1
          WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n * 3 FROM r WHERE n < 3000000000) SELECT COUNT(*), MAX(n) FROM r => 21|3486784401
          WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT n FROM r LIMIT 3 => 1 2 3
          WITH RECURSIVE r (n) AS (SELECT 0 UNION SELECT (n + 1) % 3 FROM r) SELECT n FROM r => 0 1 2
          WITH RECURSIVE r AS (SELECT id, a || '' path FROM s WHERE boss IS NULL UNION ALL SELECT s.id, path || '/' || s.id FROM r JOIN s ON s.boss = r.id) SELECT path FROM r ORDER BY id => x x/2 x/3 x/3/4
          WITH RECURSIVE one AS (SELECT 1 n UNION ALL SELECT 2) SELECT SUM(n) FROM one => 3
          SELECT (WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < s.id) SELECT SUM(n) FROM r) FROM s => 1 3 6 10
          SELECT COUNT(*) OVER (ORDER BY DATE '2024-01-01' + id RANGE BETWEEN INTERVAL '36' HOUR PRECEDING AND CURRENT ROW) FROM s => 1 2 2 2
          """)
  void answers(String query, String rows) {
    assertThat(String.join(" ", sql.rows(query))).isEqualTo(rows);
  }

  @Test
  void explainAnalyzeGivesTheRowsAndTimeOfEachStep() {
    assertThat(
            sql.rows(
                "EXPLAIN ANALYZE SELECT w.id FROM s w JOIN s m ON w.boss = m.id WHERE m.a = 'x'"
                    + " ORDER BY w.v"))
        .anyMatch(line -> line.matches("SORT BY V \\[2 rows, [0-9.]+ ms]"))
        .anyMatch(line -> line.matches(" +HASH JOIN .* \\[2 rows, [0-9.]+ ms]"))
        .anyMatch(line -> line.matches(" +PARALLEL FULL SCAN OVER S \\[2 rows, [0-9.]+ ms]"));
    assertThat(sql.refusal(SqlError.UNSUPPORTED, "EXPLAIN ANALYZE DELETE FROM s"))
        .contains("only a query");
    assertThat(sql.rows("SELECT COUNT(*) FROM s")).containsExactly("4");
  }

  @Test
  void aViewIsReplacedOnlyByOneThatIsSound() {
    sql.run(
        "CREATE OR REPLACE VIEW v AS SELECT a FROM s",
        "CREATE OR REPLACE VIEW v (k, total) AS SELECT b, SUM(v) FROM s GROUP BY b");
    sql.refusal(SqlError.NO_COLUMN, "CREATE OR REPLACE VIEW v AS SELECT nothing FROM s");
    assertThat(sql.rows("SELECT total FROM v WHERE k = 1")).containsExactly("7.5");
    assertThat(sql.refusal(SqlError.NO_TABLE, "CREATE OR REPLACE VIEW s AS SELECT 1 FROM v"))
        .contains("not a view");
  }

  @Test
  void aTableIsMadeOfAQuery() {
    assertThat(
            sql.run(
                "CREATE TABLE plain AS SELECT a, v * 2 twice FROM s WHERE b = 1 ORDER BY v DESC"))
        .isEqualTo(3);
    assertThat(sql.rows("SELECT * FROM plain")).containsExactly("NULL|8|1", "y|4|2", "x|3|3");
    sql.run(
        "CREATE TABLE keyed (k PRIMARY KEY, n BIGINT) SALT_BUCKETS = 2 AS WITH w AS (SELECT * FROM"
            + " s) SELECT b, COUNT(*) FROM w GROUP BY b",
        "CREATE TABLE IF NOT EXISTS keyed AS SELECT 1",
        "CREATE TABLE bare (PRIMARY KEY (id DESC)) AS SELECT * FROM s WITH NO DATA");
    assertThat(sql.rows("SELECT k, n FROM keyed")).containsExactly("1|3", "2|1");
    assertThat(sql.rows("SELECT * FROM bare")).isEmpty();
    assertThat(sql.text("SHOW CREATE TABLE bare")).contains("V DECIMAL(5,2)", "PRIMARY KEY DESC");
  }

  @Test
  void aTableWhoseQueryFailsOrRepeatsAKeyIsNotLeft() {
    assertThat(
            sql.refusal(
                SqlError.DUPLICATE_KEY, "CREATE TABLE t (PRIMARY KEY (b)) AS SELECT b, v FROM s"))
        .contains("4 rows", "2 different");
    sql.refusal(SqlError.DIVISION_BY_ZERO, "CREATE TABLE t AS SELECT 1 / (id - 3) q FROM s");
    sql.refusal(SqlError.NO_TABLE, "SELECT * FROM t");
    sql.refusal(SqlError.TABLE_EXISTS, "CREATE TABLE s AS SELECT 1 one");
    assertThat(sql.rows("SELECT COUNT(*) FROM s")).containsExactly("4");
  }

  @Test
  @Timeout(60)
  void subqueriesThatDoubleAtEachLevelArePlannedInLittleTime() {
    String doubled = "SELECT MAX(id) x FROM s u WHERE u.b = t.b";
    String nested = "1 = 1";
    for (int level = 20; level > 0; level--) {
      doubled = "SELECT x + x x FROM (SELECT x + x x FROM (" + doubled + "))";
      nested =
          "(SELECT MAX(id) FROM s u%d WHERE u%1$d.id = u%d.id AND %s) BETWEEN 1 AND 2"
              .formatted(level, level - 1, nested);
    }
    assertThat(sql.rows("SELECT id FROM s t WHERE id < (" + doubled + ")")).hasSize(4);
    assertThat(sql.rows("SELECT id FROM s u0 WHERE " + nested + " ORDER BY id"))
        .containsExactly("1", "2");
  }
}
