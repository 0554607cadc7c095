package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.admin.NodeStatus;
import basalt.api.index.IndexScan;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.extension.Fixtures;
import basalt.sql.value.SqlError;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An observer that hides the column "secret", and rows whose keys end in 3, hides them always. */
class ObserversTest extends OnDatabase {
  private static final TableName NAME = TableName.of("T");

  @ParameterizedTest
  @CsvSource({"'', 0", "LOCAL, 3"})
  void everyWayToTheRowsIsObserved(String kind, int buckets) throws IOException {
    sql.run(
        "CREATE TABLE t (g VARCHAR NOT NULL, k VARCHAR NOT NULL, n INTEGER, \"secret\" VARCHAR"
            + " CONSTRAINT pk PRIMARY KEY (g, k)) DEFAULT_COLUMN_FAMILY = 'f', SALT_BUCKETS = "
            + buckets,
        IntStream.range(0, 1000)
            .mapToObj(i -> "('%d', '%02d', %d, 'hush')".formatted(i / 100, i % 100, i))
            .collect(Collectors.joining(", ", "UPSERT INTO t VALUES ", "")));
    sql.run(
        "CREATE " + kind + " INDEX by_n ON t (n) INCLUDE (\"secret\")",
        "CREATE " + kind + " INDEX by_secret ON t (\"secret\")");
    attach(Fixtures.Recorder.class);
    assertThat(sql.text("EXPLAIN SELECT k FROM t WHERE n = 5"))
        .as("it observes no read")
        .contains("BY_N");
    long gets = getsServed();
    assertThat(sql.text("SELECT COUNT(\"secret\") FROM t WHERE n < 500")).isEqualTo("500");
    assertThat(getsServed()).as("the index answers alone").isEqualTo(gets);
    attach(Fixtures.Censor.class);

    Map.of(
            "\"secret\" FROM t WHERE g = '1' AND k IN ('02', '03')", "NULL",
            "k, \"secret\" FROM t WHERE g = '1' AND k BETWEEN '02' AND '04'", "02|NULL\n04|NULL",
            "COUNT(*), COUNT(\"secret\") FROM t", "900|0",
            "COUNT(*) FROM t WHERE \"secret\" = 'hush'", "0",
            "COUNT(*) FROM t WHERE \"secret\" IS NULL", "900",
            "n, \"secret\" FROM t WHERE n IN (3, 4)", "4|NULL",
            "n FROM t WHERE k = '50' AND g > '6' ORDER BY g", "750\n850\n950",
            "n FROM t WHERE k IN ('50', '53') AND g < '3' ORDER BY g DESC, k DESC", "250\n150\n50",
            "COUNT(*) FROM t WHERE g IN ('1', '4', '8')", "270",
            "n FROM t ORDER BY n LIMIT 2 OFFSET 2", "2\n4")
        .forEach(
            (query, rows) -> assertThat(sql.text("SELECT " + query)).as(query).isEqualTo(rows));
    assertThat(
            sql.refusal(
                SqlError.CONSTRAINT,
                "UPSERT INTO t (g, k) VALUES ('1', '03') ON DUPLICATE KEY IGNORE"))
        .contains("observer");
    Selection covered = Selection.builder().column("f", "N").column("f", "secret").build();
    assertThat(database.table(NAME).scan(IndexScan.of("BY_N").select(covered)).stream())
        .hasSize(900)
        .allMatch(row -> row.value("f", "secret").isEmpty());
  }

  private long getsServed() {
    return database.admin().status().get(0).latencies().stream()
        .filter(latency -> latency.operation() == NodeStatus.Operation.GET)
        .mapToLong(NodeStatus.Latency::requests)
        .sum();
  }

  private void attach(Class<?> observer) throws IOException {
    Fixtures.pack(folder.resolve("coprocessors/test.jar"));
    if (database.admin().findTable(TableName.of("log")).isEmpty()) {
      database.admin().createTable(TableSchema.of("log", FamilySchema.of("f")), List.of());
    }
    database
        .admin()
        .alterTable(
            NAME, schema -> schema.with("coprocessor$1", "test.jar|" + observer.getName() + "||"));
  }
}
