package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Cell;
import basalt.api.TableName;
import basalt.api.index.IndexStatus;
import basalt.sql.value.SqlError;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TenantsTest extends OnDatabase {
  private Sql one;
  private Sql other;

  @BeforeEach
  void twoTenants() {
    sql.run(
        "CREATE TABLE t (who VARCHAR NOT NULL, k INTEGER NOT NULL, v VARCHAR CONSTRAINT pk PRIMARY"
            + " KEY (who, k)) MULTI_TENANT = true",
        "CREATE INDEX by_v ON t (v)",
        "CREATE VIEW totals AS SELECT COUNT(*) n, MAX(v) most FROM t");
    one = tenant("a");
    other = tenant("ab");
    one.run("UPSERT INTO t VALUES (1, '10'), (2, '20')");
    other.run("UPSERT INTO t VALUES (1, 'secret')");
  }

  private Sql tenant(String id) {
    Sql tenant = new Sql(sql.engine);
    tenant.session.setViewpoint(new Viewpoint(id, Cell.LATEST));
    return tenant;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/*+ NO_PUSHDOWN */", "/*+ INDEX(t by_v) */"})
  void noWayToTheRowsShowsAnothers(String hint) {
    assertThat(one.rows("SELECT " + hint + " * FROM t WHERE v > '0' ORDER BY k"))
        .containsExactly("1|10", "2|20");
    assertThat(one.rows("SELECT " + hint + " k FROM t WHERE TO_DATE('2000-01-' || v) IS NULL"))
        .isEmpty();
    assertThat(one.rows("SELECT " + hint + " COUNT(*) FROM t a, t b WHERE a.k = b.k"))
        .containsExactly("2");
    assertThat(one.rows("SELECT " + hint + " * FROM totals")).containsExactly("2|20");
    assertThat(one.rows("SELECT " + hint + " * FROM by_v")).containsExactly("10|1", "20|2");
  }

  @Test
  void noWriteReachesAnothersRows() {
    one.refusal(SqlError.NO_COLUMN, "UPSERT INTO t (who, k) VALUES ('ab', 1)");
    one.refusal(SqlError.AMBIGUOUS_COLUMN, "UPSERT INTO t (k, v INTEGER) VALUES (1, 1)");
    one.refusal(SqlError.NO_COLUMN, "UPSERT INTO t (who VARCHAR, k) VALUES ('ab', 1)");
    assertThat(one.run("UPDATE t SET v = 'x'")).isEqualTo(2);
    assertThat(one.run("DELETE FROM t")).isEqualTo(2);
    Stream.of(
            "DROP TABLE t CASCADE",
            "ALTER TABLE t DROP COLUMN v",
            "DROP INDEX by_v ON t",
            "DROP VIEW totals",
            "CREATE TABLE u (k INTEGER PRIMARY KEY)")
        .forEach(statement -> one.refusal(SqlError.INVALID, statement));
    assertThat(sql.rows("SELECT * FROM t")).containsExactly("ab|1|secret");
  }

  @Test
  void eachHasItsOwnViewsAndSequences() {
    for (Sql tenant : List.of(one, other)) {
      tenant.run(
          "CREATE VIEW mine (c INTEGER) AS SELECT * FROM t",
          "CREATE INDEX by_c ON mine (c)",
          "CREATE SEQUENCE s",
          "UPSERT INTO mine (k, c) VALUES (1, NEXT VALUE FOR s)");
    }
    assertThat(IndexStatus.of(database.admin().table(TableName.of("T")).schema())).hasSize(2);
    assertThat(one.rows("SELECT DISTINCT TENANT_ID FROM SYSTEM.CATALOG"))
        .containsExactly("NULL", "a");
    assertThat(one.rows("SELECT TENANT_ID FROM SYSTEM.SEQUENCE")).containsExactly("a");
    sql.refusal(SqlError.NO_TABLE, "SELECT * FROM mine");

    one.run("DROP VIEW mine", "CREATE VIEW mine (c INTEGER) AS SELECT * FROM t");
    assertThat(one.rows("SELECT COUNT(c) FROM mine")).containsExactly("0");
    assertThat(other.rows("SELECT k, c FROM mine WHERE c = 1")).containsExactly("1|1");
    assertThat(other.text("EXPLAIN SELECT k FROM mine WHERE c = 1")).contains("INDEX");
    other.run("DROP VIEW mine");
    assertThat(IndexStatus.of(database.admin().table(TableName.of("T")).schema())).hasSize(1);
  }

  @Test
  void aViewMayLengthenTheKey() {
    one.run(
        "CREATE VIEW parts (part INTEGER NOT NULL CONSTRAINT pk PRIMARY KEY (part)) AS SELECT *"
            + " FROM t WHERE k = 7",
        "UPSERT INTO parts (part, v) VALUES (1, 'b'), (2, 'a')");
    assertThat(one.rows("SELECT v FROM parts WHERE part = 2")).containsExactly("a");
    assertThat(one.rows("SELECT v FROM t WHERE k = 7 ORDER BY k, v")).containsExactly("a", "b");
  }
}
