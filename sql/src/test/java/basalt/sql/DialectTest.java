package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DialectTest extends OnDatabase {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          DATE '2024-01-31' + INTERVAL '1' MONTH, DATE '2024-02-29' - INTERVAL '1-1' YEAR TO MONTH => 2024-02-29 00:00:00.000|2023-01-29 00:00:00.000
          DATE '1998-12-01' - INTERVAL '90' DAY (3), INTERVAL '1 hour 30 minutes' + DATE '2024-01-01' => 1998-09-02 00:00:00.000|2024-01-01 01:30:00.000
          TIMESTAMP '2024-01-01' + INTERVAL '-1 02:03:04.000005' DAY TO SECOND => 2023-12-30 21:56:55.999995
          DATE '2024-01-01' + 2 * INTERVAL 1 QUARTER, DATE '2024-01-01' + -INTERVAL '1' WEEK => 2024-07-01 00:00:00.000|2023-12-25 00:00:00.000
          TIMESTAMP '2024-01-01 02:00' - TIMESTAMP '2024-01-01' = INTERVAL '120' MINUTE, interval FROM (VALUES 7) t(interval) => true|7
          EXTRACT(YEAR FROM d), EXTRACT(QUARTER FROM d), EXTRACT(DAY FROM d), EXTRACT(DOW FROM d), EXTRACT(SECOND FROM d), EXTRACT(EPOCH FROM d) FROM (VALUES TIMESTAMP '2023-12-31 00:00:01.5') t(d) => 2023|4|31|0|1.5|1703980801.5
          SUBSTRING('abcdef' FROM 2 FOR 3), SUBSTRING((SELECT 'abc' FROM (VALUES 1) t) FROM 2) => bcd|bc
          DECIMAL '0.06' - 0.01, DATE('1994-01-01'), DATE(TIMESTAMP '2024-02-29 13:45') => 0.05|1994-01-01 00:00:00.000|2024-02-29 00:00:00.000
          '' IS NULL, NULL || 'z', 'a' || 1 + 2, ('a' || 1) || 2 * 3 => true|z|a3|a16
          7 / 2, -7 / 2, 7 % -2, 2147483647 + 1, 10 - 2 - 3, 10 - (2 - 3), (1 + 2) * 3, 2 * (3) + 1 => 3|-3|1|2147483648|5|11|9|7
          CAST(2.5 AS INTEGER), CAST(-2.5 AS INTEGER), CAST(1.235 AS DECIMAL(5,2)), (('x')) => 3|-3|1.24|x
          2 NOT IN (1, NULL), 1 IN (1, NULL), (1, 2) IN ((1, NULL), (3, 2)), ABS(NULL) => NULL|true|NULL|NULL
          NULL IS DISTINCT FROM NULL, 1 IS DISTINCT FROM NULL, NULL IS NOT TRUE, (1 > 2) IS FALSE => false|true|true|true
          1 > ALL (SELECT 1 WHERE FALSE), NULL > ANY (SELECT 1 WHERE FALSE), 3 > ALL (1, 2) => true|false|true
          CASE WHEN 1 = 0 THEN 1 / 0 ELSE 5 END, COALESCE(1, 1 / 0), NULLIF(2, 2), MOD(7, 4) => 5|1|NULL|3
          TO_DATE('2024-03-10 02:30:00') + 0.5, TO_CHAR(1234.5, '#,##0.00'), UPPER('i') => 2024-03-10 14:30:00.000|1,234.50|I
          AVG(x), STDDEV_POP(x), VAR_SAMP(x), COUNT(*) FILTER (WHERE x > 1) FROM (VALUES 1, 1, 3, 3, 3, 1) t(x) => 2|1.0|1.2|3
          TO_DATE('2024-02-29 10:00:00', NULL, 'GMT+8'), TO_DATE('2024-02-29T10:00Z', '', 'GMT+8'), TO_DATE(NULL, 'yyyy') => 2024-02-29 02:00:00.000|2024-02-29 10:00:00.000|NULL
          TO_DATE('2024-02'), TO_DATE('2024-02-29 10'), TO_NUMBER('+12'), TO_NUMBER('1.5e+3') => 2024-02-01 00:00:00.000|2024-02-29 10:00:00.000|12|1500
          ENCODE(12345, 'BASE62'), ENCODE(0, 'BASE62'), ENCODE(-61, 'BASE62'), LOWER('I', 'tr_TR') => 3D7|0|-z|ı
          SET_BYTE(x'7879', 0, 65) = x'4179', SET_BIT(x'7879', 0, 1) = x'7979', SET_BIT(x'7879', 8, 0) = x'7878' => true|true|true
          FIRST_VALUE(v) WITHIN GROUP (ORDER BY k), LAST_VALUE(v) WITHIN GROUP (ORDER BY k) FROM (VALUES (NULL, 'a'), (1, 'z'), (2, 'b'), (3, NULL)) t(k, v) => z|b
          AVG(x), SUM(DISTINCT x) FROM (VALUES 1, 2, 2) t(x) => 1.6666|3
          SUM(x) FROM (VALUES 9223372036854775807, 1, -2) t(x) => 9223372036854775806
          value, year, "select" FROM (VALUES (1, 2, 3)) t(value, year, "select") => 1|2|3
          x FROM (SELECT 1 x, 2 y) a NATURAL JOIN (SELECT 1 x, 3 z) b => 1
          * FROM (SELECT 5 y, 1 x) a FULL JOIN (SELECT 2 x) b USING (x) ORDER BY x DESC LIMIT 1 => 2|NULL
          COUNT(*) FROM (VALUES 1, 1, 1, 2 INTERSECT ALL VALUES 1, 1, 3) => 2
          COUNT(*) FROM (VALUES 1, 1, 1, 2 EXCEPT ALL VALUES 1, 3) => 3
          COUNT(*) FROM (VALUES NULL, 1) a(x) JOIN (VALUES NULL, 1) b(x) ON a.x = b.x => 1
          COUNT(*) FROM (SELECT COUNT(*) c FROM (VALUES 1)) WHERE 1 = 0 => 0
          COUNT(*) FROM (SELECT RAND() r FROM (VALUES 1, 2, 3)) WHERE r = r => 3
          x + 1 y FROM (VALUES 1, 2) t(x) WHERE y > 2 GROUP BY y HAVING y < 9 => 3
          SUM(x) OVER w FROM (VALUES 1, 2) t(x) WINDOW w AS (ORDER BY x DESC) ORDER BY x LIMIT 1 => 3
          * FROM (WITH a(x) AS (VALUES 1, 2), b AS (SELECT x * 10 y FROM a) SELECT MAX(x + y) FROM a, b) => 22
          """)
  void selects(String selected, String row) {
    assertThat(sql.rows("SELECT " + selected)).containsExactly(row);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          SELECT 9223372036854775807 + 1 => OUT_OF_RANGE => does not fit in BIGINT
          SELECT SUM(x) FROM (VALUES 9223372036854775807, 1) t(x) => OUT_OF_RANGE => does not fit in BIGINT
          SELECT 1 / 0 => DIVISION_BY_ZERO => divides by zero
          SELECT CAST('1' AS INTEGER) => TYPE_MISMATCH => TO_NUMBER
          SELECT TO_DATE('2023-02-29') => BAD_VALUE => 2023-02-29
          SELECT (VALUES 1, 2) => TOO_MANY_ROWS => more than one row
          SELECT x FROM (SELECT 1 "x") => NO_COLUMN => differs only by case
          SELECT x FROM (VALUES (1, 2)) t(x, y) GROUP BY y => GROUPING => neither in GROUP BY
          SELECT SUM(SUM(1)) => GROUPING => another aggregate
          SELECT UPER('a') => NO_FUNCTION => Did you mean UPPER
          SELECT 1 FROM => SYNTAX => line 1
          SELECT 'open => SYNTAX => not closed
          SELECT 1; SELECT 2 => SYNTAX => one statement
          SELECT ? => PARAMETER => 1 parameters
          MERGE INTO t VALUES (1) => SYNTAX => UPSERT
          SELECT SUM(*) => SYNTAX => Only COUNT(*)
          SELECT GET_BIT(x'01', -1) => BAD_VALUE => GET_BIT
          SAVEPOINT a => NO_TRANSACTION => BEGIN
          BEGIN ISOLATION LEVEL HIGH => SYNTAX => SERIALIZABLE
          CREATE TABLE t (k INTEGER PRIMARY KEY) MULTI_TENANT = true => INVALID => MULTI_TENANT
          CREATE TABLE t (k INTEGER PRIMARY KEY) VERSION = 2 => UNSUPPORTED => Did you mean VERSIONS
          WITH RECURSIVE a (n) AS (SELECT n FROM a) SELECT * FROM a => INVALID => after its last UNION
          WITH RECURSIVE a (n) AS (SELECT 1 UNION ALL SELECT 1 WHERE 1 IN (SELECT n FROM a)) SELECT * FROM a => INVALID => subquery
          WITH RECURSIVE a (n) AS (SELECT 1 UNION ALL SELECT n FROM a) SELECT COUNT(*) FROM a => LIMIT => has not ended
          SELECT GROUPING(y) FROM (VALUES (1, 2)) t(x, y) GROUP BY ROLLUP (x) => GROUPING => Y is not
          SELECT x FROM (VALUES 1) t(x) GROUP BY CUBE (x, x, x, x, x, x, x, x, x, x, x, x, x) => LIMIT => 4096 grouping sets
          SELECT INTERVAL '- 1' DAY => SYNTAX => from DAY to DAY
          SELECT INTERVAL '1' MONTH => TYPE_MISMATCH => added to a time
          SELECT NOW() + INTERVAL '1.5' YEAR => SYNTAX => whole number of YEARS
          SELECT NOW() + INTERVAL '1' => SYNTAX => with a unit
          SELECT NOW() + INTERVAL '1' DAY TO HOUR => SYNTAX => from DAY to HOUR
          SELECT EXTRACT(AEON FROM NOW()) => SYNTAX => QUARTER
          SELECT EXTRACT(YEAR FROM 1) => TYPE_MISMATCH => takes a time
          SELECT * FORM t => SYNTAX => Expected FROM at "FORM"
          SELECT a FROM t WHER a = 1 => SYNTAX => Expected WHERE at "WHER"
          """)
  void refuses(String statement, SqlError error, String cause) {
    assertThat(sql.refusal(error, statement)).contains(cause);
  }

  @Test
  void labelsAreAliasesOrNamesOrWhatWasWritten() {
    assertThat(
            sql.session
                .describe(
                    Command.of(
                        "select x, max(x) as \"m\", count(*), avg( x )+1, 'it' from (values 1) t(x)"
                            + " group by x"))
                .columns())
        .extracting(ResultColumn::label)
        .containsExactly("X", "m", "COUNT(1)", "AVG(X) + 1", "'it'");
  }

  @Test
  void aStatementPastALimitIsRefused() {
    sql.refusal(SqlError.LIMIT, "SELECT " + "(".repeat(101) + "1" + ")".repeat(101));
    sql.refusal(SqlError.LIMIT, "SELECT 1" + " + 1".repeat(500));
    sql.refusal(SqlError.LIMIT, "SELECT '" + "x".repeat(1 << 20) + "'");
    sql.refusal(SqlError.LIMIT, "SELECT " + "NULLIF(".repeat(60) + "1" + ", 2)".repeat(60));
    sql.refusal(
        SqlError.LIMIT,
        "SELECT " + "CASE ".repeat(40) + "1" + " WHEN 1 THEN 1 WHEN 2 THEN 2 END".repeat(40));
    sql.refusal(SqlError.LIMIT, "SELECT LPAD('a', 2000000000)");
    sql.refusal(SqlError.LIMIT, "SELECT 1 FROM (VALUES 1)" + ", (VALUES 1)".repeat(100));
    sql.refusal(
        SqlError.LIMIT,
        IntStream.range(1, 40)
            .mapToObj(
                i ->
                    ", w%d AS (SELECT * FROM w%2$d UNION ALL SELECT * FROM w%2$d)"
                        .formatted(i, i - 1))
            .collect(Collectors.joining("", "WITH w0 AS (SELECT 1)", " SELECT * FROM w39")));
  }

  @Test
  void aLargeStatementWithinTheLimitsRuns() {
    numbers(100, "");
    String list =
        IntStream.range(50, 60_050).mapToObj(Integer::toString).collect(Collectors.joining(", "));
    assertThat(sql.rows("SELECT COUNT(*) FROM n WHERE i IN (" + list + ")")).containsExactly("50");
    assertThat(sql.rows("SELECT COUNT(*) FROM n WHERE i = 1" + " OR i = 2".repeat(1500)))
        .containsExactly("2");
    assertThat(sql.rows("SELECT COUNT(*) FROM (SELECT 1" + " UNION ALL SELECT 1".repeat(999) + ")"))
        .containsExactly("1000");
    assertThat(
            sql.rows(
                "SELECT x + x x FROM (".repeat(50)
                    + "SELECT i x FROM n"
                    + ")".repeat(50)
                    + " WHERE x = "
                    + (1L << 49)))
        .containsExactly("" + (1L << 50));
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "SALT_BUCKETS = 4"})
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aLimitOfZeroGivesNoRows(String options) {
    numbers(50, options);
    for (String query :
        List.of(
            "SELECT * FROM n",
            "SELECT s FROM n ORDER BY i DESC",
            "SELECT s FROM n ORDER BY s",
            "SELECT COUNT(*) FROM n",
            "SELECT DISTINCT m FROM n",
            "SELECT s FROM n WHERE i = 1",
            "SELECT i FROM n UNION ALL SELECT m FROM n",
            "SELECT 1 FROM n a JOIN n b ON a.m = b.i")) {
      assertThat(sql.rows(query + " LIMIT 0")).as(query).isEmpty();
      assertThat(sql.rows(query + " LIMIT ?", Sql.of(0))).as(query).isEmpty();
    }
    assertThat(sql.run("DELETE FROM n LIMIT 0")).isZero();
    assertThat(sql.rows("SELECT COUNT(*) FROM (SELECT i FROM n LIMIT 0)")).containsExactly("0");
  }

  @Test
  void regionsFindTheFirstAndLastValuesOfGroups() {
    numbers(50, "SALT_BUCKETS = 4");
    String query =
        "SELECT m, FIRST_VALUE(i) WITHIN GROUP (ORDER BY i DESC), LAST_VALUE(i * 0.5) WITHIN GROUP"
            + " (ORDER BY -i) FROM n WHERE m IN (1, 2) GROUP BY m ORDER BY m";
    assertThat(sql.rows(query)).containsExactly("1|43|0.5", "2|44|1");
    assertThat(sql.text("EXPLAIN " + query)).contains("SERVER AGGREGATE");
    assertThat(sql.rows("SELECT LAST_VALUE(s) WITHIN GROUP (ORDER BY i) FROM n WHERE m > 9"))
        .containsExactly("NULL");
  }

  @Test
  void showTakesASchemaAndAPattern() {
    sql.run(
        "CREATE TABLE a.one (k INTEGER PRIMARY KEY)",
        "CREATE TABLE a.two (k INTEGER PRIMARY KEY)",
        "CREATE TABLE b.one (k INTEGER PRIMARY KEY)");
    assertThat(sql.rows("SHOW TABLES LIKE 'O%'")).hasSize(2);
    assertThat(sql.rows("SHOW TABLES IN a LIKE 'O%'"))
        .singleElement()
        .asString()
        .startsWith("A|ONE|");
    assertThat(sql.rows("SHOW TABLES LIKE '%x'' OR TRUE --'")).isEmpty();
    assertThat(sql.rows("SHOW SCHEMAS LIKE 'B'")).containsExactly("B");
  }
}
