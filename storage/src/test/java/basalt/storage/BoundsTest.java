package basalt.storage;

import static basalt.api.admin.NodeStatus.Figure.MEMTABLE_USED_BYTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Condition;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterRun;
import basalt.api.filter.Verdict;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.WouldBlock;
import basalt.storage.cell.CellList;
import basalt.storage.cell.CellTally;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.layout.StorageSettings;
import basalt.storage.read.RowReader;
import basalt.storage.read.Step;
import basalt.storage.view.RegionRead;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an engine holds, and how much a read touches, stay within their bounds. */
class BoundsTest {
  private static final Bytes ROW = Bytes.of("row");
  private static final long BUDGET = 32 << 20;

  @Test
  void anIdleRegionIsFlushedSoThatOldSegmentsCanGo() throws IOException {
    try (TestTable table =
        new TestTable(
            1,
            new ForgetfulDisk(1),
            TestTable.SMALL,
            TableSchema.of("t", FamilySchema.of("f")),
            "m")) {
      table.put("a", "f", "q", "idle");
      for (int i = 0; i < 500; i++) {
        table.put("z" + i, "f", "q", "v".repeat(200));
        table.idle(1);
      }
      assertThat(table.regionOf(Bytes.of("a")).stats().files()).isEqualTo(1);
      assertThat(table.files(".log")).hasSizeLessThan(8);
      assertThat(table.regionOf(Bytes.of("z")).stats().files())
          .as("compaction keeps up")
          .isLessThan(4);
    }
  }

  @Test
  void aSmallMemtableIsFlushedOnlyOnceScansHavePaidForIt() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      table.alter(
          table.schema().with("MEMSTORE_FLUSHSIZE", "100000000").with("DURABILITY", "SKIP_WAL"));
      for (int i = 0; i < 10_000; i++) {
        table.put("row" + i, "f", "q", "v".repeat(300));
      }
      for (int scans = 1; scans <= 7; scans++) {
        table.scan(Scan.ALL);
        table.idle(20);
        if (scans == 5) {
          assertThat(table.files(".store")).isEmpty();
        }
      }
      assertThat(table.files(".store")).hasSize(1);
    }
  }

  @ParameterizedTest
  @CsvSource({"4, 1", "20, 0"})
  void largeRegionsThatFillTogetherFlushOneAtATime(int regions, int flushed) throws IOException {
    try (TestTable table = sharingOneBudget(regions)) {
      for (int i = 0; usedShare(table) < 0.52; i++) {
        putInTurn(table, i);
      }
      table.idle(1);
      assertThat(table.files(".store")).hasSize(flushed);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4, 20})
  void writersNeedNoTickToStayClearOfTheMemoryThatSlowsThem(int regions) throws IOException {
    try (TestTable table = sharingOneBudget(regions)) {
      for (int i = 0; i < 20_000; i++) {
        putInTurn(table, i);
        table.workers.settle();
        assertThat(usedShare(table)).isLessThan(regions == 20 ? 0.75 : 0.55);
      }
    }
  }

  private static TestTable sharingOneBudget(int regions) throws IOException {
    return new TestTable(
        1,
        new ForgetfulDisk(1),
        new StorageSettings(BUDGET, BUDGET, 1 << 20, 1 << 30, 1 << 20, 1 << 20, 1 << 20, 0),
        TableSchema.of("t", FamilySchema.of("f"))
            .with("DURABILITY", "SKIP_WAL")
            .with("COMPACTION_ENABLED", "false"),
        IntStream.range(1, regions).mapToObj(i -> "" + (100 + i)).toArray(String[]::new));
  }

  private static void putInTurn(TestTable table, int turn) {
    table.put((100 + turn % table.regions.size()) + "-" + turn, "f", "q", "v".repeat(4000));
  }

  private static double usedShare(TestTable table) {
    return (double) table.engine.figures().get(MEMTABLE_USED_BYTES) / BUDGET;
  }

  @Test
  void aMajorCompactionRunsEachPeriod() throws IOException {
    try (TestTable table =
        new TestTable(
            1,
            new ForgetfulDisk(1),
            StorageSettings.defaults(64 << 20),
            TableSchema.of("t", FamilySchema.of("f")))) {
      table.write(Mutation.delete(ROW));
      table.flush();
      table.clock.advance(Duration.ofDays(6).toMillis());
      table.idle(5);
      assertThat(table.regionOf(ROW).stats().files()).isEqualTo(1);
      table.clock.advance(Duration.ofDays(1).toMillis());
      table.idle(5);
      assertThat(table.regionOf(ROW).stats().files()).isZero();
    }
  }

  @Test
  void aGetOfOneColumnOrVersionDoesNotWalkTheRest() throws IOException {
    try (TestTable table =
        TestTable.of(FamilySchema.of("f").with("BLOCKSIZE", "1024").with("VERSIONS", "100000"))) {
      Mutation.Builder put = Mutation.put(ROW);
      for (int i = 0; i < 50_000; i++) {
        put.at(i).value("f", "c" + i, Bytes.of(i)).value("f", "versions", Bytes.of(i));
      }
      table.write(put);
      table.flush();
      for (String column : List.of("c25000", "versions")) {
        RegionRead read =
            table
                .regionOf(ROW)
                .get(
                    new Get(
                        ROW,
                        Selection.builder()
                            .column("f", column)
                            .timeRange(TimeRange.at(25_000))
                            .build()),
                    true);
        assertThat(TestTable.drain(read)).extracting(Cell::value).containsExactly(Bytes.of(25_000));
        assertThat(read.reader().blockBytes()).isLessThan(8 << 10);
      }
    }
  }

  @Test
  void theBlockSizeThatStockClientsSendUnaskedGivesSmallBlocks() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f").with("BLOCKSIZE", "65536"))) {
      for (int i = 0; i < 100; i++) {
        table.put("row" + i, "f", "q", "v".repeat(1000));
      }
      table.flush();
      RegionRead read = table.regionOf(ROW).get(Get.of(Bytes.of("row0")), true);
      assertThat(TestTable.drain(read)).hasSize(1);
      assertThat(read.reader().blockBytes()).isBetween(8000L, 10_000L);
    }
  }

  @Test
  void readsSkipFilesByBloomFilterAndTimeRange() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      for (int i = 0; i < 400; i += 2) {
        table.put("row" + i, "f", "q", "v");
      }
      table.flush();
      int touched = 0;
      for (int i = 1; i < 400; i += 2) {
        RegionRead read = table.regionOf(ROW).get(Get.of(Bytes.of("row" + i)), true);
        assertThat(TestTable.drain(read)).isEmpty();
        touched += read.reader().blockBytes() > 0 ? 1 : 0;
      }
      assertThat(touched).isLessThan(10);
      RegionRead early =
          table
              .regionOf(ROW)
              .scan(
                  Scan.ALL.select(Selection.builder().timeRange(new TimeRange(0, 5)).build()),
                  true);
      assertThat(TestTable.drain(early)).isEmpty();
      assertThat(early.reader().blockBytes()).isZero();
    }
  }

  @Test
  void aFullScanLeavesHotBlocksCached() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f").with("BLOCKSIZE", "4096"))) {
      for (int i = 0; i < 1500; i++) {
        table.put("row" + i, "f", "q", "v".repeat(4096));
      }
      table.restart();
      List<Get> hot =
          IntStream.range(0, 50).mapToObj(i -> Get.of(Bytes.of("row" + i * 29))).toList();
      assertThatThrownBy(() -> table.regionOf(ROW).get(hot.get(0), false))
          .isInstanceOf(WouldBlock.class);
      for (int round = 0; round < 10; round++) {
        hot.forEach(table::get);
      }
      assertThat(table.scan(Scan.ALL)).hasSize(1500);
      hot.forEach(
          get -> assertThat(TestTable.drain(table.regionOf(ROW).get(get, false))).hasSize(1));
    }
  }

  @Test
  void filesThatScansKeepMergingBecomeOne() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      for (int file = 0; file < 2; file++) {
        Mutation.Builder wide = Mutation.put(ROW);
        IntStream.range(0, 10_000).forEach(i -> wide.value("f", "c" + i, Bytes.of(i)));
        table.write(wide);
        table.flush();
      }
      for (int read = 0; read < 110; read++) {
        table.get(Get.of(ROW));
      }
      List<Cell> before = table.scan(Scan.ALL);
      table.idle(10);
      assertThat(table.regionOf(ROW).stats().files()).isEqualTo(2);
      for (int read = 0; read < 110; read++) {
        table.scan(Scan.ALL);
      }
      table.idle(10);
      assertThat(table.regionOf(ROW).stats().files()).isEqualTo(1);
      assertThat(table.scan(Scan.ALL)).isEqualTo(before);
    }
  }

  @Test
  void filesThatShortScansKeepSeekingInAreMerged() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      for (String file : List.of("1", "2")) {
        table.put("a" + file, "f", "q", file);
        table.put("z" + file, "f", "q", file);
        table.flush();
      }
      Scan inOneFile = Scan.of(new KeyRange(Bytes.of("z2"), Bytes.EMPTY));
      Scan inBoth = Scan.of(new KeyRange(Bytes.of("z1"), Bytes.of("z2")));
      for (Scan scan : List.of(inOneFile, inBoth)) {
        for (int i = 0; i < 5000; i++) {
          assertThat(table.scan(scan)).hasSize(1);
        }
        table.idle(10);
        assertThat(table.regionOf(ROW).stats().files()).isEqualTo(scan.equals(inBoth) ? 1 : 2);
      }
    }
  }

  @Test
  void getsThatOverlapOnOneThreadEachKeepTheirOwnUncachedBlock() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      for (String row : List.of("a", "b", "c")) {
        table.put(row, "f", "q", row.repeat(9000));
      }
      table.flush();
      table.restart();
      Selection uncached = Selection.builder().cacheBlocks(false).build();
      RegionRead first = table.regionOf(ROW).get(new Get(Bytes.of("a"), uncached), true);
      List<Cell> during = table.get(new Get(Bytes.of("b"), uncached));
      List<Cell> around = TestTable.drain(first);
      List<Cell> after = table.get(new Get(Bytes.of("c"), uncached));

      assertThat(List.of(around, during, after))
          .map(cells -> cells.get(0).value().toText())
          .containsExactly("a".repeat(9000), "b".repeat(9000), "c".repeat(9000));
    }
  }

  @Test
  void aFamilyOfLonePutsIsOneRunFromMemoryOrFileDespiteMarkersElsewhere() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"), FamilySchema.of("g"))) {
      table.write(Mutation.put(ROW).value("f", "a", ROW).value("f", "b", ROW).value("g", "c", ROW));
      table.write(Mutation.delete(Bytes.of("other")));
      for (int round = 0; round < 2; round++) {
        CellList found = new CellList();
        try (RegionRead read = table.regionOf(ROW).get(Get.of(ROW), true)) {
          CellTally tally = new CellTally(found);
          for (int cellsSoFar : List.of(2, 3)) {
            assertThat(read.reader().advance()).isEqualTo(Step.CELL);
            read.reader().addCells(tally, 1000);
            assertThat(tally.cells()).isEqualTo(cellsSoFar);
          }
          assertThat(read.reader().advance()).isEqualTo(Step.ROW_END);
          assertThat(read.reader().advance()).isEqualTo(Step.END);
        }
        assertThat(found.cells()).map(Cell::column).containsExactly("f:a", "f:b", "g:c");
        table.flush();
      }
    }
  }

  @Test
  void rowsThatAreLeftEarlyGiveTheirFirstCells() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"), FamilySchema.of("g"))) {
      for (int i = 0; i < 2000; i++) {
        table.put("row" + i % 100, i % 3 == 0 ? "f" : "g", "c" + i / 100, "v" + i);
        if (i % 900 == 0) {
          table.flush();
        }
      }
      List<Cell> all = table.scan(Scan.ALL);
      try (RegionRead read = table.regionOf(ROW).scan(Scan.ALL, true)) {
        RowReader reader = read.reader();
        for (int row = 0; row < 100; row++) {
          for (Cell cell : all.subList(20 * row, 20 * row + 1 + row * 7 % 20)) {
            assertThat(nextStep(reader)).isEqualTo(Step.CELL);
            assertThat(reader.cell().toCell()).isEqualTo(cell);
          }
          reader.endRowEarly();
          assertThat(nextStep(reader)).isEqualTo(Step.ROW_END);
        }
      }
    }
  }

  private static Step nextStep(RowReader reader) {
    Step step = reader.advance();
    return step == Step.PAUSE ? nextStep(reader) : step;
  }

  @Test
  void aScanHoldsOneLargeValueHoweverManyFilesHaveOne() throws IOException {
    int valueBytes = 200_000;
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      for (int file = 0; file < 3; file++) {
        table.put("row", "f", "q", ("" + file).repeat(valueBytes));
        table.flush();
      }
      try (RegionRead read = table.regionOf(ROW).scan(Scan.ALL, true)) {
        List<Integer> announced = new ArrayList<>();
        read.reader().beforeLoading(announced::add);
        assertThat(read.reader().advance()).isEqualTo(Step.CELL);
        assertThat(read.reader().cell().copyValue()).isEqualTo(Bytes.of("2".repeat(valueBytes)));
        assertThat(read.reader().heldBytes()).isCloseTo(valueBytes, within(1000L));
        assertThat(TestTable.drain(read)).isEmpty();
        assertThat(announced).containsExactly(valueBytes);
      }
    }
  }

  @Test
  void aSlowConditionGivesUpTheRegion() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      Mutation.Builder wide = Mutation.put(ROW);
      IntStream.range(0, 1000).forEach(i -> wide.value("f", "c" + i, Bytes.of(i)));
      table.write(wide);
      Filter slow =
          new Filter() {
            @Override
            public FilterRun start(boolean reversed) {
              return cell -> {
                table.clock.advance(100);
                return Verdict.SKIP;
              };
            }

            @Override
            public boolean isCostly() {
              return true;
            }
          };
      Write write = Write.of(Mutation.delete(ROW).build());
      long startMillis = table.clock.millis();
      assertThatThrownBy(
              () -> table.write(write.onlyIf(new Condition.Matches(ROW, slow, TimeRange.ALL))))
          .hasMessageContaining("nothing was written");
      assertThat(table.clock.millis() - startMillis).isBetween(5000L, 6000L);
      assertThat(table.get(Get.of(ROW))).hasSize(1000);
      assertThat(table.write(write).applied()).isTrue();
    }
  }

  @Test
  void aRepeatedAppendToALongValueIsAppliedOnceAndAnsweredInFull() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      Bytes tail = Bytes.wrap(new byte[300_000]);
      Write append = Write.of(Mutation.append(ROW).value("f", "q", tail).build());
      CompletableFuture<WriteResult> first = table.submit(append, new Nonce(1, 1));
      table.workers.settle();
      table.restart();
      CompletableFuture<WriteResult> repeat = table.submit(append, new Nonce(1, 1));
      table.workers.settle();

      assertThat(repeat.join()).isEqualTo(first.join());
      assertThat(table.get(Get.of(ROW))).extracting(Cell::value).containsExactly(tail);
    }
  }

  @Test
  void aFailedCheckWaitsForTheWriteThatItRead() throws IOException {
    try (TestTable table = TestTable.of(FamilySchema.of("f"))) {
      Write claim =
          Write.of(Mutation.put(ROW).value("f", "owner", Bytes.of("ada")).build())
              .onlyIf(Condition.isAbsent(ROW, "f", "owner"));
      CompletableFuture<WriteResult> first = table.submit(claim, Nonce.NONE);
      CompletableFuture<WriteResult> second = table.submit(claim, Nonce.NONE);
      assertThat(table.get(Get.of(ROW))).as("invisible until synced").isEmpty();
      assertThat(second).isNotDone();
      table.disk.failOnceAfter(0);
      table.workers.settle();
      assertThat(first).isCompletedExceptionally();
      assertThat(second).isCompletedExceptionally();
      table.idle(5);
      assertThat(table.write(claim).applied()).isTrue();
    }
  }
}
