package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.runtime.Budget;
import basalt.runtime.Heap;
import basalt.runtime.NodeRuntime;
import basalt.sql.spill.StatementMemory;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlansTest extends OnDatabase {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
          * FROM t WHERE h = 'a' AND n IN (1, 2) => POINT LOOKUP ON 2 KEYS => SCAN
          * FROM t WHERE h LIKE 'a%' => RANGE SCAN OVER T => SORT
          * FROM t WHERE (h, n) > ('a', 3) ORDER BY h, n DESC LIMIT 5 => SERVER LIMIT 5 => SORT
          * FROM t WHERE h IN ('a', 'c') OR h > 'x' => SKIP SCAN ON 3 RANGES => FULL
          * FROM t WHERE n = 4 => SKIP SCAN => FULL
          * FROM t ORDER BY h DESC, n => REVERSE FULL SCAN => SORT
          * FROM t WHERE h = 'a' AND h = 'b' => NO ROW => SCAN
          w, SUM(v) FROM t WHERE v + w > 1 GROUP BY w => SERVER AGGREGATE SUM(V) BY W => INDEX
          * FROM t ORDER BY v * w DESC LIMIT 3 => SERVER TOP 3 => INDEX
          h, w FROM t WHERE v = 1 => GLOBAL INDEX X OF T, COVERED => FULL
          * FROM t WHERE v = 1 => THEN ITS ROWS => FULL
          v FROM t ORDER BY v LIMIT 1 => INDEX X => SORT
          /*+ NO_INDEX */ * FROM t WHERE v = 1 => SERVER FILTER BY (V = 1) => INDEX
          * FROM (SELECT h, COUNT(*) c FROM t GROUP BY h) WHERE h = 'a' => RANGE SCAN => FULL
          * FROM t a LEFT JOIN t b ON a.w = b.w WHERE b.h = 'a' AND a.h = 'b' => HASH JOIN => FULL
          * FROM t WHERE h IN (SELECT s FROM t WHERE v = 1) => NARROWED TO THE VALUES OF H => SUBQUERY
          * FROM t a WHERE EXISTS (SELECT 1 FROM t b WHERE b.w = a.n) => SEMI HASH JOIN => SUBQUERY
          (SELECT MAX(b.v) FROM t b WHERE b.w = a.n) FROM t a => READ ONCE, AND LOOK UP BY W => JOIN
          * FROM t a WHERE v > (SELECT AVG(b.v) FROM t b WHERE b.w = a.n) => HASH JOIN => SUBQUERY
          * FROM t a JOIN t b ON (a.w = b.w AND a.v = 1) OR (b.v = 2 AND a.w = b.w) => HASH JOIN ON ((W = W) AND => LOOP
          """)
  void explainShowsTheWayToTheRows(String selected, String shown, String absent) {
    sql.run(
        "CREATE TABLE t (h VARCHAR NOT NULL, n INTEGER NOT NULL, v INTEGER, w INTEGER, s VARCHAR"
            + " CONSTRAINT pk PRIMARY KEY (h, n DESC))",
        "CREATE INDEX x ON t (v) INCLUDE (w)");
    assertThat(sql.text("EXPLAIN SELECT " + selected)).contains(shown).doesNotContain(absent);
  }

  @Test
  void aStatementIsPlannedAgainOnlyWhenItsTableChanges() {
    numbers(50, "");
    long before = sql.engine.plans.planned();
    for (int i = 0; i < 50; i++) {
      assertThat(sql.rows("SELECT * FROM n WHERE i = ?", Sql.of(i)))
          .singleElement()
          .asString()
          .startsWith(i + "|" + i % 7 + "|");
    }
    assertThat(sql.rows("SELECT * FROM n WHERE i = ?", Parameter.NULL)).isEmpty();
    assertThat(sql.engine.plans.planned()).isEqualTo(before + 1);
    try (Sql other = new Sql(database)) {
      other.run("ALTER TABLE n ADD added INTEGER DEFAULT 9");
    }
    assertThat(sql.rows("SELECT * FROM n WHERE i = ?", Sql.of(0))).containsExactly("0|0|text 0|9");
  }

  @Test
  void withLittleMemoryOperatorsSpillAndGiveTheSameRows() {
    numbers(30_000, "SPLIT ON (20000)");
    StatementMemory memory =
        new StatementMemory(Budget.alone(1), Budget.alone(Heap.MAX_BYTES / 16));
    try (Sql poor = new Sql(new SqlEngine(database, false, NodeRuntime.system(), memory))) {
      for (String query :
          List.of(
              "SELECT * FROM n ORDER BY s DESC",
              "SELECT s, COUNT(*), MIN(i) FROM n GROUP BY s ORDER BY s",
              "SELECT a.i, b.i FROM n a FULL JOIN n b ON a.s = b.s || '0' ORDER BY 1, 2",
              "SELECT i, SUM(m) OVER (ORDER BY s ROWS BETWEEN 5000 PRECEDING AND 1 FOLLOWING) FROM"
                  + " n ORDER BY i",
              "SELECT i, (SELECT MAX(b.i) FROM n b WHERE b.s = a.s || '0') FROM n a WHERE s || '1'"
                  + " NOT IN (SELECT s FROM n)")) {
        long before = memory.spilledBytes();
        assertThat(poor.rows(query)).as(query).isNotEmpty().isEqualTo(sql.rows(query));
        assertThat(memory.spilledBytes()).as(query).isGreaterThan(before);
        assertThat(memory.usedBytes()).as(query).isZero();
      }
      assertThat(poor.run("UPSERT INTO n SELECT i + 30000, m, s FROM n")).isEqualTo(30_000);
      assertThat(poor.rows("SELECT COUNT(*), COUNT(DISTINCT s) FROM n"))
          .containsExactly("60000|30000");
    }
  }

  @Test
  void aQuerySeesEachRowOnceWhileRegionsSplit() {
    numbers(40_000, "");
    Admin admin = database.admin();
    TableName table = TableName.of("N");
    try (Cursor rows =
        (Cursor)
            sql.session.execute(
                Command.of("SELECT i, s FROM n LIMIT 99999"), Outcome.Expected.ROWS)) {
      for (long i = 0; i < 40_000; i++) {
        if (i % 10_000 == 1) {
          List<RegionLocation> regions = admin.regions(table);
          admin.split(
              regions.get(regions.size() - 1).region(),
              Optional.of(StoredValues.encode(Value.of(i + 9000), SqlType.BIGINT)));
        }
        assertThat(rows.next() ? rows.get(0).number : -1).isEqualTo(i);
      }
      assertThat(rows.next()).isFalse();
    }
    assertThat(sql.rows("SELECT COUNT(*), SUM(i) FROM n")).containsExactly("40000|799980000");
  }

  @Test
  void patternThatBacktracksWithoutReadingItsTextIsStopped() {
    assertThatThrownBy(() -> sql.rows("SELECT REGEXP_SUBSTR('a', '" + "(|)".repeat(60) + "(?!)')"))
        .hasMessageContaining("backtracks too much");
    assertThat(
            sql.rows(
                "SELECT REGEXP_REPLACE('añb ab', '(a).?(b)', '$2$1'), REGEXP_SUBSTR('xyz', '.*y')"))
        .containsExactly("ba ba|xy");
  }

  @Test
  void longValuesAreGroupedSortedAndJoinedInLittleMemory() {
    numbers(120, "SALT_BUCKETS = 2");
    StatementMemory memory =
        new StatementMemory(Budget.alone(1), Budget.alone(Heap.MAX_BYTES / 16));
    try (Sql poor = new Sql(new SqlEngine(database, false, NodeRuntime.system(), memory))) {
      assertThat(poor.rows("SELECT i FROM n ORDER BY LPAD(s, 200000)"))
          .isEqualTo(sql.rows("SELECT i FROM n ORDER BY LPAD(s, 20)"));
      assertThat(poor.rows("SELECT LENGTH(MAX(LPAD(s, 400000))) FROM n GROUP BY i"))
          .hasSize(120)
          .containsOnly("400000");
      assertThat(
              poor.rows(
                  "SELECT COUNT(*) FROM n a JOIN n b ON LPAD(a.s, 20000) = LPAD(b.s || '0',"
                      + " 20000)"))
          .containsExactly("11");
      assertThat(memory.usedBytes()).isZero();
    }
  }
}
