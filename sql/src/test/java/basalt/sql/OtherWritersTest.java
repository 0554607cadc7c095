package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.assertj.core.api.ListAssert;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An index agrees with a scan, whichever client wrote the rows. */
class OtherWritersTest extends OnDatabase {
  private static final TableName NAME = TableName.of("T");
  private static final String TABLE =
      "CREATE TABLE t (k VARCHAR PRIMARY KEY, a VARCHAR, b BOOLEAN, c CHAR(3), d VARCHAR DEFAULT"
          + " 'x', other.e VARCHAR)";
  private static final List<String> QUERIES =
      List.of(
          "k FROM t WHERE a IS NULL",
          "k, e FROM t WHERE a IS NULL",
          "COUNT(*) FROM t WHERE a IS NULL OR a = 'x'",
          "a, c FROM t ORDER BY a, c LIMIT 5",
          "a FROM t ORDER BY a DESC NULLS LAST LIMIT 100",
          "c FROM t WHERE a IS NULL ORDER BY c LIMIT 3",
          "k FROM t WHERE b",
          "k, b FROM t WHERE b IS NULL",
          "k, c FROM t WHERE a = 'x' AND c = 'x'",
          "k FROM t WHERE a = 'x' AND c IS NULL",
          "k FROM t WHERE d = 'x'",
          "k FROM t WHERE d IS NULL");

  private static final List<String> OF_SOME_FAMILIES =
      List.of(
          "k, e FROM t",
          "k FROM t WHERE e IS NULL",
          "k FROM t WHERE e = 'x' OR k > 'r5'",
          "k FROM t WHERE e > 'a' AND k > 'r1'",
          "k FROM t WHERE COALESCE(a, 'x') = 'x'",
          "COUNT(e), MAX(e) FROM t",
          "COUNT(a), COUNT(*) FROM t",
          "COUNT(d) FROM t",
          "e, COUNT(e) FROM t GROUP BY e");

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3})
  void everyQueryThroughAnIndexGivesTheRowsOfAScan(int seed) {
    Random random = new Random(seed);
    sql.run(TABLE + (seed > 1 ? " SALT_BUCKETS = 2" : ""));
    IntStream.range(0, 20).forEach(i -> write(random));
    String create = seed % 2 == 0 ? "CREATE INDEX " : "CREATE LOCAL INDEX ";
    sql.run(create + "i ON t (a, c)", create + "j ON t (b)", create + "l ON t (d)");

    for (int step = 0; step < 30; step++) {
      IntStream.range(0, 4).forEach(i -> write(random));
      if (step % 10 == 0) {
        database
            .admin()
            .flush(database.admin().regions(NAME).stream().map(RegionLocation::region).toList());
      }
      assertThat(sql.rows("SELECT COUNT(*) FROM t"))
          .containsExactly("" + database.table(NAME).scan(Scan.ALL).stream().count());
      for (String query : step % 5 == 4 ? OF_SOME_FAMILIES : List.<String>of()) {
        assertThat(sql.rows("SELECT /*+ NO_INDEX */ " + query))
            .as("step %d: %s", step, query)
            .containsExactlyInAnyOrderElementsOf(
                sql.rows("SELECT /*+ NO_INDEX NO_PUSHDOWN */ " + query));
      }
      for (String query : QUERIES) {
        assertThat(sql.text("EXPLAIN SELECT " + query)).contains("INDEX");
        List<String> scanned = sql.rows("SELECT /*+ NO_INDEX */ " + query);
        ListAssert<String> found =
            assertThat(sql.rows("SELECT " + query)).as("step %d: %s", step, query);
        if (query.contains("ORDER")) {
          found.containsExactlyElementsOf(scanned);
        } else {
          found.containsExactlyInAnyOrderElementsOf(scanned);
        }
      }
    }
  }

  private void write(Random random) {
    String key = "r" + random.nextInt(15);
    String column = List.of("A", "B", "C", "D", "E", "unknown", "_0").get(random.nextInt(7));
    String family = column.equals("E") ? "OTHER" : "0";
    Bytes value =
        column.equals("B")
            ? Bytes.wrap(new byte[] {(byte) (random.nextInt(3) - 1)})
            : Bytes.of(List.of("", "x", "x  ", " ", "y").get(random.nextInt(5)));
    Table table = database.table(NAME);
    switch (random.nextInt(8)) {
      case 0 -> sql.run("UPSERT INTO t (k, a, c) VALUES ('" + key + "', 'x', 'x')");
      case 1 -> sql.run("DELETE FROM t WHERE k = '" + key + "'");
      case 2 -> table.write(Mutation.delete(Bytes.of(key)).column(family, column));
      default -> table.write(Mutation.put(Bytes.of(key)).value(family, column, value));
    }
  }

  @Test
  @Timeout(60)
  void anIndexAsAnEarlierReleaseMadeItIsBuiltAnew() {
    sql.run(TABLE, "UPSERT INTO t (k) VALUES ('own')");
    database.table(NAME).write(Mutation.put(Bytes.of("foreign")).value("0", "C", Bytes.of("x")));
    database
        .admin()
        .createIndex(
            NAME,
            IndexSchema.on("I", IndexSchema.Column.of("0", "A"), IndexSchema.Column.of("0", "_0")));

    String query = "SELECT k FROM t WHERE a IS NULL";
    for (boolean usesIndex = false; !usesIndex; ) {
      usesIndex = sql.text("EXPLAIN " + query).contains("INDEX I");
      assertThat(sql.rows(query)).containsExactlyInAnyOrder("own", "foreign");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "LOCAL"})
  void aRowThatMovesAheadOfAReadComesOnce(String kind) {
    numbers(3000, "");
    sql.run("CREATE " + kind + " INDEX by_m ON n (m)");
    Table table = database.table("N");
    IndexScan all = IndexScan.of("BY_M");
    List<Bytes> keys = new ArrayList<>();
    try (RowScanner rows = table.scanEach(List.of(all, all))) {
      for (Row row : rows) {
        keys.add(row.key());
        if (keys.size() == 1) {
          sql.run("UPSERT INTO n (i, m) VALUES (0, 6)");
        }
      }
    }
    assertThat(keys).hasSize(3000).doesNotHaveDuplicates();
  }
}
