package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Cell;
import basalt.sql.value.SqlError;
import org.junit.jupiter.api.Test;

class CdcTest extends OnDatabase {
  @Test
  void itHasARowForEachChangeSinceItsCreation() {
    sql.run(
        "CREATE TABLE t (who VARCHAR NOT NULL, k INTEGER NOT NULL, v VARCHAR, f.n INTEGER"
            + " CONSTRAINT pk PRIMARY KEY (who, k)) MULTI_TENANT = true",
        "UPSERT INTO t VALUES ('a', 0, 'before')",
        "CREATE CDC c ON t");
    sql.run(
        "UPSERT INTO t VALUES ('a', 1, 'x', 5)",
        "UPSERT INTO t (who, k, v) VALUES ('a', 1, NULL)",
        "DELETE FROM t WHERE k = 1",
        "UPSERT INTO t VALUES ('b', 1)");
    assertThat(sql.rows("SELECT * FROM c WHERE who = 'a'"))
        .containsExactly(
            "a|1|{\"event_type\":\"upsert\",\"change_image\":{\"V\":\"x\",\"F.N\":5}}",
            "a|1|{\"event_type\":\"upsert\",\"change_image\":{\"V\":null}}",
            "a|1|{\"event_type\":\"delete\",\"change_image\":{}}");

    String since =
        "SELECT who FROM c WHERE PHOENIX_ROW_TIMESTAMP() >= (SELECT MAX(PHOENIX_ROW_TIMESTAMP())"
            + " FROM c)";
    assertThat(sql.rows(since)).endsWith("b");
    assertThat(sql.text("EXPLAIN " + since)).contains("CHANGES OF T SINCE");

    Sql tenant = new Sql(sql.engine);
    tenant.session.setViewpoint(new Viewpoint("b", Cell.LATEST));
    assertThat(tenant.rows("SELECT k, JSON_VALUE(\"CDC JSON\", '$.event_type') FROM c"))
        .containsExactly("1|upsert");

    assertThat(sql.refusal(SqlError.UNSUPPORTED, "CREATE CDC d ON t INCLUDE (PRE)"))
        .contains("PRE");
    sql.run("DROP CDC c ON t", "DROP CDC IF EXISTS c ON t", "DROP TABLE t");
  }
}
