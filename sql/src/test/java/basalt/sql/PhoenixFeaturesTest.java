package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.sql.value.SqlError;
import java.text.ParseException;
import java.text.SimpleDateFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PhoenixFeaturesTest extends OnDatabase {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE s.\"t\" (a VARCHAR NOT NULL, b DATE NOT NULL, f.\"select\" CHAR(3)[] DEFAULT"
            + " ARRAY['a''b'] CONSTRAINT pk PRIMARY KEY (a, b DESC ROW_TIMESTAMP)) MULTI_TENANT ="
            + " true, TTL = 500, SALT_BUCKETS = 2",
        "CREATE IMMUTABLE TABLE s.\"t\" (a INTEGER PRIMARY KEY DESC, x.b DECIMAL(5, 2) NOT NULL, c"
            + " JSON) x.VERSIONS = 3"
      })
  void theStatementThatIsShownMakesTheSameTable(String statement) {
    sql.run(statement);
    String shown = sql.text("SHOW CREATE TABLE s.\"t\"");
    String catalog = sql.text("SELECT * FROM SYSTEM.CATALOG WHERE TABLE_NAME = 't'");
    sql.run("DROP TABLE s.\"t\"", shown);
    assertThat(sql.text("SHOW CREATE TABLE s.\"t\"")).isEqualTo(shown);
    assertThat(sql.text("SELECT * FROM SYSTEM.CATALOG WHERE TABLE_NAME = 't'")).isEqualTo(catalog);
  }

  @Test
  void aConnectionAtAnScnWritesThereAndReadsBeforeIt() {
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, v VARCHAR) VERSIONS = 5, KEEP_DELETED_CELLS = true",
        "CREATE INDEX i ON t (v)");
    at(10).run("UPSERT INTO t VALUES (1, 'old'), (2, 'gone')");
    at(20).run("UPSERT INTO t VALUES (1, 'new')", "DELETE FROM t WHERE k = 2");
    assertThat(at(10).rows("SELECT * FROM t")).isEmpty();
    assertThat(at(20).rows("SELECT * FROM t")).containsExactly("1|old", "2|gone");
    assertThat(at(20).rows("SELECT k FROM t WHERE v = 'old' AND k = 1")).containsExactly("1");
    assertThat(sql.rows("SELECT v, TO_NUMBER(PHOENIX_ROW_TIMESTAMP()) FROM t"))
        .containsExactly("new|20");
  }

  @Test
  void anIndexHasItsOptionsUntilItIsDropped() {
    String width = "SELECT GUIDE_POSTS_WIDTH FROM SYSTEM.CATALOG WHERE TABLE_TYPE = 'i'";
    numbers(1, "");
    String shown = sql.text("SHOW CREATE TABLE n");
    sql.run("CREATE INDEX x ON n (s)", "ALTER INDEX x ON n ACTIVE SET GUIDE_POSTS_WIDTH = 10");
    assertThat(sql.rows(width)).containsExactly("10");
    assertThat(sql.text("SHOW CREATE TABLE n")).isEqualTo(shown);
    sql.run("DROP INDEX x ON n", "CREATE INDEX x ON n (s)");
    assertThat(sql.rows(width)).containsExactly("NULL");
  }

  private Sql at(long timestamp) {
    Sql then = new Sql(sql.engine);
    then.session.setViewpoint(new Viewpoint("", timestamp));
    return then;
  }

  @Test
  void aSampleHasAboutItsShareAndIsPartOfALargerOne() {
    numbers(5000, "");
    List<String> tenth = sql.rows("SELECT i FROM n TABLESAMPLE (10)");
    assertThat(tenth).hasSizeBetween(400, 600);
    assertThat(Set.copyOf(sql.rows("SELECT i FROM n a TABLESAMPLE (30.5)")).containsAll(tenth))
        .isTrue();
  }

  @Test
  void dynamicColumnsLastForOneStatement() {
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY)", "UPSERT INTO t (k, extra BIGINT) VALUES (1, 5)");
    assertThat(sql.rows("SELECT * FROM t (extra BIGINT) WHERE extra > 1")).containsExactly("1|5");
    assertThat(sql.rows("SELECT * FROM t")).containsExactly("1");
  }

  @Test
  void aCursorGivesItsRowsInTurn() {
    numbers(5, "");
    sql.run("DECLARE c CURSOR FOR SELECT i FROM n", "OPEN c");
    assertThat(sql.rows("FETCH NEXT FROM c")).containsExactly("0");
    assertThat(sql.rows("FETCH NEXT 3 ROWS FROM c")).containsExactly("1", "2", "3");
    assertThat(sql.rows("FETCH NEXT 3 ROWS FROM c")).containsExactly("4");
    sql.run("CLOSE c");
    sql.refusal(SqlError.CURSOR, "FETCH NEXT FROM c");
  }

  @Test
  void manyValuesOfASequenceFollowEachOther() {
    sql.run("CREATE SEQUENCE s MAXVALUE 1200 START WITH 1");
    assertThat(sql.rows("SELECT NEXT 3 VALUES FOR s")).containsExactly("1");
    assertThat(sql.rows("SELECT NEXT ? VALUES FOR s", Sql.of(1000))).containsExactly("4");
    assertThat(sql.rows("SELECT CURRENT VALUE FOR s")).containsExactly("1003");
    assertThat(sql.refusal(SqlError.OUT_OF_RANGE, "SELECT NEXT 1000 VALUES FOR s"))
        .contains("fewer than 1000");
  }

  @Test
  void jsonIsReadAndChangedByPath() {
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, j JSON)",
        "UPSERT INTO t VALUES (1, '{\"é\": 1.50, \"a b\": {\"tags\": [\"x\", null, [true]]}}')");
    assertThat(
            sql.rows(
                "SELECT JSON_VALUE(j, '$.é'), JSON_VALUE(j, '$.\"a b\".tags[0]'), JSON_QUERY(j,"
                    + " '$.\"a b\".tags[2]'), JSON_EXISTS(j, '$.\"a b\".tags[1]'), JSON_EXISTS(j,"
                    + " '$.no') FROM t"))
        .containsExactly("1.50|x|[true]|true|false");
    sql.run("UPDATE t SET j = JSON_MODIFY(JSON_MODIFY(j, '$.\"a b\"', '\"y\"'), '$.é', '[]')");
    assertThat(sql.rows("SELECT JSON_MODIFY(j, '$.\"a b\"', '2') FROM t"))
        .containsExactly("{\"é\": [], \"a b\": 2}");
    assertThat(sql.refusal(SqlError.BAD_VALUE, "UPSERT INTO t VALUES (2, '{')"))
        .contains("is not JSON");
    assertThat(sql.refusal(SqlError.BAD_VALUE, "SELECT JSON_VALUE(j, '$..a') FROM t"))
        .contains("not a JSON path");
  }

  @ParameterizedTest
  @ValueSource(strings = {"0001-12-31", "1500-02-29", "1582-10-04", "1582-10-15"})
  void oldDatesAreThoseOfTheJulianCalendar(String day) throws ParseException {
    long millis =
        new SimpleDateFormat("yyyy-MM-dd Z", Locale.US)
            .parse(day + " +0000")
            .toInstant()
            .toEpochMilli();
    assertThat(
            sql.rows(
                "SELECT d, TO_NUMBER(d), DAYOFMONTH(d) FROM (SELECT TO_DATE('" + day + "') d)"))
        .containsExactly(
            day + " 00:00:00.000|" + millis + "|" + Integer.parseInt(day.substring(8)));
  }

  @Test
  void smallDifferencesFollowPhoenix() {
    assertThat(
            sql.rows(
                "SELECT CAST(2.7E0 AS INTEGER), CAST(2.7 AS INTEGER), LPAD(NULL, 2, 'x'),"
                    + " TO_CHAR(TO_DATE('2020-01-01'), 'z'), TO_TIMESTAMP('2020-01-01') +"
                    + " 0.00000000001"))
        .containsExactly("2|3|xx|GMT|2020-01-01 00:00:00.000000864");
  }

  @Test
  void aTableIsReadableAfterRestartsWithNoTransactionBetween() {
    numbers(2, "");
    restart();
    IntStream.range(0, 20).forEach(i -> sql.run("CREATE TABLE t" + i + " (k INTEGER PRIMARY KEY)"));
    restart();
    assertThat(sql.rows("SELECT COUNT(*) FROM t19")).containsExactly("0");
  }

  private void restart() {
    close();
    open();
  }
}
