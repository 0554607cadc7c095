package basalt.sql;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The cache's columns, against a read of every row, while the rows change in every way. */
class KeptColumnsTest extends OnDatabase {
  private static final int ROWS = 9000;
  private static final TableName NAME = TableName.of("T");
  private static final Bytes FAMILY = Bytes.of("0");

  private static final List<String> QUERIES =
      List.of(
          "COUNT(*), SUM(k), SUM(n) FROM t",
          "s, COUNT(*), MAX(m), MIN(k) FROM t GROUP BY s",
          "k, n, s, m FROM t WHERE n < 3 OR n IS NULL",
          "SUM(m * n), COUNT(other) FROM t WHERE k BETWEEN 3000 AND 4500",
          "SUM(other), MAX(PHOENIX_ROW_TIMESTAMP()) FROM t",
          "SUM(other) FROM t",
          "COUNT(*), SUM(n) FROM t WHERE k < 2500 OR k BETWEEN 2600 AND 2610 OR k > 4990",
          "k, m FROM t ORDER BY m DESC, k LIMIT 5");

  private Random random;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreeWithTheRows(long seed) {
    random = new Random(seed);
    fill(List.of("", "VERSIONS = 3 SPLIT ON (5000)", "SALT_BUCKETS = 2").get((int) (seed % 3)));
    try (Sql earlier = new Sql(database)) {
      List<String> seenEarlier = List.of();
      for (int step = 0; step < 60; step++) {
        if (step % 6 == 0) {
          earlier.run("ROLLBACK", "BEGIN");
          seenEarlier = earlier.rows("SELECT /*+ NO_PUSHDOWN */ " + QUERIES.get(0));
        }
        IntStream.rangeClosed(0, random.nextInt(3)).forEach(any -> change());
        String query = QUERIES.get(random.nextInt(QUERIES.size()));
        assertThat(sql.rows("SELECT " + query))
            .as("%d: %s", step, query)
            .isEqualTo(sql.rows("SELECT /*+ NO_PUSHDOWN */ " + query));
        assertThat(earlier.rows("SELECT " + QUERIES.get(0)))
            .as("%d, at an earlier snapshot", step)
            .isEqualTo(seenEarlier);
      }
    }
  }

  @Test
  void aSecondScanReadsOnlyTheRowsThatChanged() {
    random = new Random(0);
    fill("");
    database.admin().flush(regions());
    long first = pagesOf("SELECT SUM(n) FROM t");
    assertThat(first).isGreaterThan(40);
    pagesOf("SELECT SUM(n) FROM t");
    sql.run("UPSERT INTO t (k, n) VALUES (4001, 1000000)");
    assertThat(pagesOf("SELECT SUM(n) FROM t")).isLessThan(first / 4);
  }

  @Test
  void cellsExpireInTheCacheToo() throws InterruptedException {
    random = new Random(0);
    fill("");
    database
        .table(NAME)
        .write(
            Mutation.put(keyOf(-1)).value("0", "S", Bytes.of("brief")).ttl(Duration.ofSeconds(2)));
    assertThat(sql.text("SELECT COUNT(*) FROM t")).isEqualTo("9001");
    Thread.sleep(2100);
    assertThat(sql.text("SELECT COUNT(*) FROM t")).isEqualTo("9000");
  }

  @Test
  void aBadCellFailsOnlyAQueryThatGetsToIt() {
    random = new Random(0);
    fill("");
    sql.rows("SELECT SUM(n), MAX(s) FROM t");
    database.table(NAME).write(Mutation.put(keyOf(4000)).value("0", "N", Bytes.of("x")));
    assertThat(sql.rows("SELECT COUNT(s) FROM t"))
        .isEqualTo(sql.rows("SELECT /*+ NO_PUSHDOWN */ COUNT(s) FROM t"));
    assertThat(sql.rows("SELECT COUNT(n) >= 0 FROM t WHERE k + 0 <> 4000")).containsExactly("true");
    assertThat(sql.refusal(SqlError.BAD_VALUE, "SELECT SUM(n) FROM t")).contains("Column N");
  }

  private void fill(String options) {
    sql.run(
        "CREATE TABLE t (k INTEGER PRIMARY KEY, n INTEGER, s VARCHAR, m DECIMAL, f.other BIGINT) "
            + options);
    for (int start = 0; start < ROWS; start += 500) {
      upsert(IntStream.range(start, start + 500));
    }
  }

  private void upsert(IntStream keys) {
    sql.run(
        keys.mapToObj(
                key ->
                    "(%d, %s, %s, %s, %s)"
                        .formatted(
                            key,
                            orNull(random.nextInt(100)),
                            orNull("'text of " + random.nextInt(9) + "'"),
                            orNull(
                                random.nextInt(5000) == 0
                                    ? "1" + "0".repeat(30)
                                    : random.nextInt(9999) / 8.0),
                            orNull(random.nextLong(1L << 40))))
            .collect(Collectors.joining(", ", "UPSERT INTO t VALUES ", "")));
  }

  private Object orNull(Object value) {
    return random.nextInt(10) == 0 ? "NULL" : value;
  }

  private void change() {
    int key = random.nextInt(-100, ROWS + 500);
    Table table = database.table(NAME);
    switch (random.nextInt(10)) {
      case 0 -> upsert(IntStream.range(key, key + random.nextInt(1, 2000)));
      case 1 -> upsert(random.ints(30, 0, ROWS));
      case 2 ->
          sql.run(
              "DELETE FROM t WHERE k BETWEEN %d AND %d".formatted(key, key + random.nextInt(300)));
      case 3 -> sql.run("UPDATE t SET n = n + 1 WHERE k % 97 = " + Math.floorMod(key, 97));
      case 4 ->
          table.write(
              Mutation.delete(keyOf(key)).marker(CellType.DELETE_VERSION, FAMILY, Bytes.of("N")));
      case 5 -> table.write(Mutation.put(keyOf(key)).value("F", "unknown", Bytes.of("x")));
      case 6, 7 -> database.admin().flush(regions());
      default ->
          regions()
              .forEach(
                  region ->
                      database.admin().compact(region, Optional.empty(), random.nextBoolean()));
    }
  }

  private static Bytes keyOf(int key) {
    return StoredValues.encode(Value.of(key), SqlType.INTEGER);
  }

  private List<RegionInfo> regions() {
    return database.admin().regions(NAME).stream().map(RegionLocation::region).toList();
  }

  private long pagesOf(String query) {
    long before = pagesRead();
    sql.rows(query);
    return pagesRead() - before;
  }
}
