package basalt.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Condition;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.WriteResult;
import basalt.api.admin.Admin;
import basalt.api.admin.Namespace;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.admin.TableStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The Java API gives the same answers in process and over the network. */
class DatabaseTest {
  private static final TableName NAME = TableName.of("t");
  private static final Bytes ADA = Bytes.of("ada");

  enum Mode {
    EMBEDDED,
    REMOTE
  }

  @TempDir Path folder;
  private Server server;
  private Database database;

  private Table open(Mode mode, String... splits) throws IOException {
    if (mode == Mode.REMOTE) {
      server = start(0);
    }
    database = mode == Mode.REMOTE ? Basalt.connect(server.name().address()) : Basalt.open(folder);
    database
        .admin()
        .createTable(
            TableSchema.of("t", FamilySchema.of("f").with("VERSIONS", "3")),
            Stream.of(splits).map(Bytes::of).toList());
    return database.table(NAME);
  }

  private Server start(int port) throws IOException {
    return Server.start(
        Settings.of(
            Map.of(
                "data", folder.toString(), "port", Integer.toString(port), "zookeeper.port", "0")));
  }

  @AfterEach
  void close() {
    if (database != null) {
      database.close();
    }
    if (server != null) {
      server.close();
    }
  }

  @ParameterizedTest
  @EnumSource
  void readsAndWrites(Mode mode) throws IOException {
    Table table = open(mode, "m");
    table.write(
        Mutation.put(ADA)
            .at(1)
            .value("f", "city", Bytes.of("Paris"))
            .at(2)
            .value("f", "city", Bytes.of("London")));
    assertThat(table.get(ADA).value("f", "city")).contains(Bytes.of("London"));
    assertThat(
            table
                .getAsync(
                    new Get(
                        ADA,
                        Selection.builder().column("f", "city").timeRange(TimeRange.at(1)).build()))
                .join()
                .value("f", "city"))
        .contains(Bytes.of("Paris"));
    Write claim =
        Write.of(
                Mutation.put(ADA).value("f", "owner", ADA).build(),
                Mutation.increment(ADA).value("f", "n", Bytes.of(5)).build())
            .onlyIf(Condition.isAbsent(ADA, "f", "owner"));
    assertThat(table.write(claim).cells()).extracting(Cell::value).containsExactly(Bytes.of(5));
    assertThat(table.writeAsync(claim).join().applied()).isFalse();
    table.write(Mutation.delete(ADA));
    assertThat(table.get(ADA).isEmpty()).isTrue();
  }

  @ParameterizedTest
  @EnumSource
  void eachActionOfABatchHasItsOwnOutcome(Mode mode) throws IOException {
    Table table = open(mode, "r3", "r6");
    List<Write> writes =
        IntStream.range(0, 2500)
            .mapToObj(
                i ->
                    Write.of(
                        Mutation.append(Bytes.of("r" + i % 10))
                            .value(i == 7 ? "missing" : "f", "q", Bytes.of("x".repeat(100)))
                            .build()))
            .toList();
    List<CompletableFuture<WriteResult>> results = table.writeAll(writes);
    assertFails(() -> BasaltException.await(results.get(7)), ErrorCode.FAMILY_NOT_FOUND, "missing");
    assertThat(results.get(2499).join().cells().get(0).value().length()).isEqualTo(25_000);
    // More than fits one reply.
    List<CompletableFuture<Row>> rows =
        table.getAll(
            IntStream.range(0, 900).mapToObj(i -> Get.of(Bytes.of("r" + i % 10))).toList());
    for (int i = 0; i < rows.size(); i++) {
      assertThat(rows.get(i).join().value("f", "q").orElseThrow().length())
          .isEqualTo(i % 10 == 7 ? 24_900 : 25_000);
    }
  }

  @ParameterizedTest
  @EnumSource
  void scansMatchASortedMapWhileRegionsChange(Mode mode) throws IOException {
    Table table = open(mode, "r2", "r4");
    Random random = new Random(1);
    NavigableMap<Bytes, Integer> widths = new TreeMap<>();
    try (WriteBuffer buffer = table.buffer()) {
      for (int i = 0; i < 60; i++) {
        Bytes row = Bytes.of("r" + i / 2 + (i % 2 == 0 ? "" : "\0"));
        widths.put(row, i % 20 == 5 ? 300 : 3);
        IntStream.range(0, widths.get(row))
            .forEach(
                column ->
                    buffer.add(
                        Mutation.put(row).value("f", "c" + column, Bytes.wrap(new byte[20_000]))));
      }
    }
    List<Bytes> keys = List.copyOf(widths.keySet());
    Supplier<Bytes> edge =
        () -> random.nextBoolean() ? Bytes.EMPTY : keys.get(random.nextInt(keys.size()));
    for (int round = 0; round < 30; round++) {
      Scan scan =
          new Scan(
              new KeyRange(edge.get(), edge.get()),
              random.nextBoolean(),
              Selection.ALL,
              random.nextBoolean() ? Integer.MAX_VALUE : random.nextInt(40));
      boolean inParts = random.nextBoolean();
      Map<Bytes, Integer> seen = new LinkedHashMap<>();
      try (RowScanner rows = inParts ? table.scanInParts(scan) : table.scan(scan)) {
        for (Row row : rows) {
          assertThat(inParts || !seen.containsKey(row.key())).isTrue();
          seen.merge(row.key(), row.cells().size(), Integer::sum);
          if (row.cells().size() > 3 && random.nextInt(3) == 0) {
            splitOrMerge(row.key());
          }
        }
      }
      assertThat(List.copyOf(seen.entrySet()))
          .as("%s", scan)
          .isEqualTo(
              (scan.reversed() ? widths.descendingMap() : widths)
                  .entrySet().stream()
                      .filter(row -> scan.range().contains(row.getKey()))
                      .limit(scan.limit())
                      .toList());
    }
  }

  private void splitOrMerge(Bytes row) {
    List<RegionInfo> regions =
        database.admin().regions(NAME).stream().map(RegionLocation::region).toList();
    RegionInfo region =
        regions.stream()
            .filter(candidate -> candidate.range().contains(row))
            .findFirst()
            .orElseThrow();
    if (region.range().start().equals(row)) {
      database.admin().merge(List.of(regions.get(regions.indexOf(region) - 1), region));
    } else {
      database.admin().split(region, Optional.of(row));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBuffersFailureCannotGoUnseen(Mode mode) throws IOException {
    Table table = open(mode);
    WriteBuffer buffer = table.buffer();
    buffer.add(Mutation.put(ADA).value("missing", "q", ADA));
    buffer.add(Mutation.put(ADA).value("f", "q", ADA));
    assertFails(
        buffer::flush,
        ErrorCode.FAMILY_NOT_FOUND,
        "1 buffered write(s) to t failed, the first to row 'ada'");
    assertThat(buffer.failures()).hasSize(1);
    assertThat(table.get(ADA).cells()).hasSize(1);
    buffer.add(Mutation.put(ADA).value("missing", "q", ADA));
    assertFails(database::close, ErrorCode.FAMILY_NOT_FOUND, "missing");
    assertFails(() -> table.get(ADA), ErrorCode.INVALID_ARGUMENT, "closed");
  }

  @ParameterizedTest
  @EnumSource
  void administers(Mode mode) throws IOException {
    Table table = open(mode, "m");
    Admin admin = database.admin();
    table.write(Mutation.put(ADA).value("f", "q", ADA));
    admin.createNamespace(Namespace.of("archive"));
    admin.takeSnapshot(Snapshot.of("before", NAME));
    admin.cloneSnapshot("before", TableName.of("archive:t"));
    assertFails(() -> admin.cloneSnapshot("before", NAME), ErrorCode.TABLE_EXISTS, "t");
    admin.addFamily(NAME, FamilySchema.of("g"));
    RegionInfo first = admin.regions(NAME).get(0).region();
    assertThat(admin.findRegion(Bytes.of(first.encodedName())))
        .map(RegionLocation::region)
        .contains(first);
    assertThat(admin.regionMetrics(first).storeFiles()).isEqualTo(1);
    assertThat(admin.metrics().servers().get(0).regions())
        .extracting(RegionMetrics::region)
        .contains(first);
    assertThat(admin.setSwitch(Switch.SPLIT, false)).isTrue();
    assertThat(admin.isOn(Switch.SPLIT)).isFalse();
    admin.disableTable(NAME);
    assertThat(admin.tables())
        .filteredOn(status -> !status.enabled())
        .extracting(TableStatus::name)
        .containsExactly(NAME);
    assertFails(() -> table.get(ADA), ErrorCode.TABLE_NOT_ENABLED, "t is disabled");
    admin.restoreSnapshot("before");
    assertThat(admin.table(NAME).schema().families()).hasSize(1);
    admin.deleteTable(NAME);
    assertFails(() -> table.get(ADA), ErrorCode.TABLE_NOT_FOUND, "t does not exist");
    assertThat(database.table("archive:t").get(ADA).cells()).hasSize(1);
  }

  @Test
  void incrementsCountOnceAcrossARestart() throws IOException {
    Table table = open(Mode.REMOTE);
    Write increment = Write.of(Mutation.increment(ADA).value("f", "n", Bytes.of(1)).build());
    List<CompletableFuture<WriteResult>> results =
        Stream.generate(() -> table.writeAsync(increment)).limit(3000).toList();
    server.close();
    assertFails(
        () -> table.withTimeout(Duration.ofMillis(50)).get(ADA),
        ErrorCode.DEADLINE_EXCEEDED,
        "Gave up after 50 ms");
    assertFails(
        () -> Basalt.connect(server.name().address()),
        ErrorCode.UNAVAILABLE,
        "Cannot connect to " + server.name().address());
    server = start(server.name().port());
    assertThat(results.stream().map(result -> result.join().cells().get(0).value()))
        .doesNotHaveDuplicates();
    assertThat(table.get(ADA).value("f", "n")).contains(Bytes.of(3000));
  }

  private static void assertFails(Runnable call, ErrorCode code, String text) {
    assertThatThrownBy(call::run)
        .hasMessageContaining(text)
        .isInstanceOfSatisfying(BasaltException.class, e -> assertThat(e.code()).isEqualTo(code));
  }

  @ParameterizedTest
  @EnumSource
  void aCellsOwnTtlIsReadAndCanBeWrittenAgain(Mode mode) throws IOException {
    Table table = open(mode);
    Random random = new Random(1);
    List<Cell> cells = new ArrayList<>();
    for (int row = 10; row < 60; row++) {
      List<Cell> ofRow = new ArrayList<>();
      for (int column = 0; column < 6; column++) {
        ofRow.add(
            new Cell(
                Bytes.of("r" + row),
                Bytes.of("f"),
                Bytes.of("q" + column),
                5,
                CellType.PUT,
                Bytes.of("v"),
                random.nextInt(4) == 0 ? Long.MAX_VALUE / 2 + column : Mutation.FOREVER));
      }
      table.write(Write.of(Mutation.of(Mutation.Kind.PUT, ofRow)));
      cells.addAll(ofRow);
    }

    for (int pass = 0; pass < 2; pass++) {
      assertThat(table.scan(Scan.ALL).stream().flatMap(row -> row.cells().stream()))
          .isEqualTo(cells);
      assertThat(table.get(Bytes.of("r10")).cells()).isEqualTo(cells.subList(0, 6));
      database.admin().flush(List.of(database.admin().regions(NAME).get(0).region()));
    }
  }
}
