package basalt.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.admin.Snapshot;
import basalt.api.filter.FilterLanguage;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.server.extension.CountingEndpoint;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A salted table answers as a plain one with the same rows does. */
class SaltedTableTest {
  private static final FamilySchema F = FamilySchema.of("f").with("VERSIONS", "3");
  private static final FamilySchema G = FamilySchema.of("g");
  private static final List<String> FILTERS =
      List.of(
          "PageFilter(7)",
          "PrefixFilter('1')",
          "InclusiveStopFilter('150')",
          "ValueFilter(>, 'binary:3') AND PageFilter(9)",
          "PageFilter(9) AND KeyOnlyFilter()",
          "PageFilter(20) AND SingleColumnValueFilter('f', 'a', >, 'binary:4', true, true)",
          "WHILE ValueFilter(!=, 'binary:0')",
          "WHILE RowFilter(!=, 'binary:077') AND ColumnPrefixFilter('b')",
          "ColumnCountGetFilter(3)",
          "PageFilter(4) OR QualifierFilter(=, 'binary:c')",
          "(SKIP ValueFilter(!=, 'binary:1')) AND PageFilter(30) AND ColumnPaginationFilter(2, 1)",
          "(WHILE RowFilter(!=, 'binary:201')) AND TimestampsFilter(1, 3) AND PrefixFilter('2')");

  @TempDir Path folder;

  private static TableSchema schema(String name, int buckets) {
    return TableSchema.of(name, F, G).with("SALT_BUCKETS", Integer.toString(buckets));
  }

  private static Bytes key(int number) {
    return Bytes.of("%03d".formatted(number));
  }

  private static List<Row> rows(Table table, Scan scan) {
    try (RowScanner scanner = table.scan(scan)) {
      return scanner.stream().toList();
    }
  }

  private static void fill(Random random, Table... tables) {
    List<Write> writes = new ArrayList<>();
    for (int i = 0; i < 1500; i++) {
      writes.add(
          Write.of(
              Mutation.put(key(random.nextInt(400)))
                  .at(1 + random.nextInt(3))
                  .value(
                      random.nextInt(4) == 0 ? "g" : "f",
                      "abc".substring(i % 3, i % 3 + 1),
                      Bytes.of(Integer.toString(random.nextInt(40))))
                  .build()));
    }
    for (Table table : tables) {
      table.writeAll(writes).forEach(BasaltException::await);
    }
  }

  private static Scan randomScan(Random random) {
    Selection.Builder selection = Selection.builder().versions(1 + random.nextInt(3));
    if (random.nextInt(4) > 0) {
      selection.filter(FilterLanguage.parse(Bytes.of(FILTERS.get(random.nextInt(FILTERS.size())))));
    }
    if (random.nextInt(4) == 0) {
      selection.familyLimit(2).familyOffset(random.nextInt(2));
    }
    return new Scan(
        new KeyRange(
            random.nextBoolean() ? Bytes.EMPTY : key(random.nextInt(300)),
            random.nextBoolean() ? Bytes.EMPTY : key(100 + random.nextInt(300))),
        random.nextBoolean(),
        selection.build(),
        random.nextBoolean() ? Integer.MAX_VALUE : random.nextInt(60));
  }

  @ParameterizedTest
  @EnumSource
  void scansLikeAPlainTableThroughSplitsAndMerges(TestDatabase.Mode mode) throws IOException {
    Random random = new Random(mode.ordinal());
    try (TestDatabase test = new TestDatabase(mode, folder)) {
      Table plain = test.create(schema("plain", 0));
      Table salted = test.create(schema("salted", 5));
      fill(random, plain, salted);
      for (int i = 0; i < 400; i++) {
        if (i % 100 == 50) {
          RegionInfo region = test.regions(salted).get(4 - i / 100);
          test.admin.split(region, Optional.of(key(20 + random.nextInt(300))));
        }
        if (i == 380) {
          test.admin.merge(test.regions(salted).subList(1, 3));
        }
        Scan scan = randomScan(random);
        assertThat(rows(salted, scan)).as("%s", scan).isEqualTo(rows(plain, scan));
        assertThat(salted.get(key(i))).isEqualTo(plain.get(key(i)));
      }
      String listed =
          salted.invokeAll(KeyRange.ALL, CountingEndpoint.NAME, "list", Bytes.EMPTY).join().stream()
              .map(answer -> answer.response().toText())
              .collect(Collectors.joining());
      assertThat(listed.split(",", 0))
          .containsExactlyInAnyOrderElementsOf(
              rows(plain, Scan.ALL).stream().map(row -> row.key().toText()).toList());
    }
  }

  /** With 128 buckets a row above 64 kB is put off until its turn, and may span pages. */
  @ParameterizedTest
  @EnumSource
  void scansLargeRowsLikeAPlainTableButHoldsOnlyOne(TestDatabase.Mode mode) throws IOException {
    Random random = new Random(mode.ordinal());
    try (TestDatabase test = new TestDatabase(mode, folder)) {
      Table plain = test.create(schema("plain", 0));
      Table salted = test.create(schema("salted", 128));
      fill(random, plain, salted);
      for (int i = 0; i < 400; i++) {
        byte[] value = new byte[random.nextBoolean() ? 30_000 : 100_000];
        random.nextBytes(value);
        Mutation put =
            Mutation.put(key(random.nextInt(250)))
                .at(1)
                .value("f", "b" + i % 5, Bytes.wrap(value))
                .build();
        List.of(plain, salted).forEach(table -> table.write(Write.of(put)));
      }
      for (int i = 0; i < 25; i++) {
        Scan scan = randomScan(random);
        List<Row> expected = rows(plain, scan);
        assertThat(rows(salted, scan).equals(expected)).as("%s", scan).isTrue();
        try (Stream<Row> parts = salted.scanInParts(scan).stream()) {
          assertThat(cellsOf(parts).equals(cellsOf(expected.stream())))
              .as("%s in parts", scan)
              .isTrue();
        }
      }
      try (RowScanner scanner = salted.scan(Scan.ALL)) {
        assertThat(scanner.nextPage().join()).isNotEmpty();
        assertThat(scanner.mergeBytes())
            .isBetween(100_000L, Row.heapBytes(rows(plain, Scan.ALL)) / 3);
      }
    }
  }

  private static List<Cell> cellsOf(Stream<Row> rows) {
    return rows.flatMap(row -> row.cells().stream()).toList();
  }

  @Test
  void keepsItsBucketsThroughSnapshotsTruncationAndRestarts() throws IOException {
    List<Row> written;
    try (TestDatabase test = new TestDatabase(TestDatabase.Mode.REMOTE, folder)) {
      Table table = test.create(schema("t", 256));
      fill(new Random(1), table);
      written = rows(table, Scan.ALL.reverse());
      test.admin.split(test.regions(table).get(255), Optional.of(key(200)));
      test.admin.takeSnapshot(Snapshot.of("s", table.name()));
      test.admin.cloneSnapshot("s", TableName.of("clone"));
      test.admin.disableTable(table.name());
      test.admin.truncateTable(table.name(), false);
      assertThat(test.regions(table)).hasSize(256);
      assertThat(rows(table, Scan.ALL)).isEmpty();
    }
    try (TestDatabase test = new TestDatabase(TestDatabase.Mode.REMOTE, folder)) {
      Table clone = test.database.table("clone");
      assertThat(rows(clone, Scan.ALL.reverse())).hasSizeGreaterThan(300).isEqualTo(written);
      assertThat(clone.shards(KeyRange.ALL)).hasSize(257);
      assertThat(test.admin.splitKeys(clone.name())).isEmpty();
    }
  }

  @Test
  void followsATableThatIsReplacedByOneSaltedOtherwise() throws IOException {
    try (TestDatabase test = new TestDatabase(TestDatabase.Mode.REMOTE, folder);
        Database scanning = Basalt.connect(test.address());
        Database invoking = Basalt.connect(test.address())) {
      for (int buckets : new int[] {0, 4, 2, 0}) {
        Table table = test.create(schema("t", buckets));
        TestDatabase.put(table, IntStream.range(0, 50).mapToObj(i -> "r" + i));
        assertThat(rows(scanning.table("t"), Scan.ALL)).hasSize(50);
        assertThat(
                invoking
                    .table("t")
                    .invokeAll(KeyRange.ALL, CountingEndpoint.NAME, "list", Bytes.EMPTY)
                    .join())
            .hasSize(Math.max(1, buckets));
        test.admin.disableTable(table.name());
        test.admin.deleteTable(table.name());
      }
    }
  }

  @Test
  void refusesWhatWouldMisplaceRows() throws IOException {
    try (TestDatabase test = new TestDatabase(TestDatabase.Mode.EMBEDDED, folder)) {
      assertThatThrownBy(() -> test.create(schema("t", 2), "m"))
          .hasMessageContaining("Leave out the split keys");
      assertThatThrownBy(() -> test.create(schema("t", 257))).hasMessageContaining("0 to 256");
      Table table = test.create(schema("t", 2));
      assertThatThrownBy(() -> test.admin.modifyTable(schema("t", 3)))
          .hasMessageContaining("cannot change");
      assertThatThrownBy(() -> test.admin.merge(test.regions(table)))
          .hasMessageContaining("not neighbours");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {3, 16, 256})
  void dealsRisingKeysEvenly(int buckets) {
    int[] numbers = new int[buckets];
    int[] texts = new int[buckets];
    for (long i = 0; i < 1000L * buckets; i++) {
      numbers[Bucket.of(Bytes.of(1_700_000_000_000L + 1000 * i), buckets).index()]++;
      texts[Bucket.of(Bytes.of("event" + i), buckets).index()]++;
    }
    assertThat(IntStream.concat(IntStream.of(numbers), IntStream.of(texts)))
        .allMatch(count -> count > 850 && count < 1150);
  }
}
