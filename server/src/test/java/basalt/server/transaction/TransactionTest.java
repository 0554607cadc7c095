package basalt.server.transaction;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Change;
import basalt.api.ChangeReader;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Origin;
import basalt.api.RegionInfo;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.Write;
import basalt.api.admin.CompactionState;
import basalt.api.admin.RegionLocation;
import basalt.api.filter.FilterLanguage;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.client.Basalt;
import basalt.server.control.IndexOracle;
import basalt.storage.bulk.PackedRows;
import basalt.storage.io.Encoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What one or two transactions see of each other. The anomalies have their names from Hermitage.
 */
class TransactionTest extends OpenDatabase {
  private static final Bytes A = Bytes.of("a");
  private static final Bytes Z = Bytes.of("z");

  private Transaction one;
  private Transaction two;

  @BeforeEach
  void begin() {
    plain.write(put(A, 10));
    plain.write(put(Z, 20));
    one = database.begin();
    two = database.begin();
  }

  private static Mutation.Builder put(Bytes row, long value) {
    return Mutation.put(row).value("f", "n", Bytes.of(value));
  }

  private static void set(Transaction in, Bytes row, long value) {
    in.table("t").write(put(row, value));
  }

  private static long get(Transaction in, Bytes row) {
    return in.table("t").get(row).cells().get(0).counter();
  }

  private static List<Long> all(Table table) {
    return table.scan(Scan.ALL).stream().map(row -> row.cells().get(0).counter()).toList();
  }

  private static List<Long> all(Transaction in) {
    return all(in.table("t"));
  }

  @Test
  void g0WritesDoNotInterleave() {
    set(one, A, 11);
    set(two, A, 12);
    set(one, Z, 21);
    one.commit();
    set(two, Z, 22);
    assertThat(all(plain)).containsExactly(11L, 21L);
    two.commit();
    assertThat(all(plain)).containsExactly(12L, 22L);
  }

  @Test
  void g1aAnAbortedWriteIsNeverRead() {
    set(one, A, 101);
    assertThat(all(two)).isEqualTo(all(plain)).containsExactly(10L, 20L);
    one.rollback();
    assertThat(one.hasCommitted()).isFalse();
    assertThat(all(plain)).containsExactly(10L, 20L);
  }

  @Test
  void g1bAnIntermediateWriteIsNeverRead() {
    set(one, A, 101);
    assertThat(get(two, A)).isEqualTo(10);
    set(one, A, 11);
    one.commit();
    assertThat(get(two, A)).isEqualTo(10);
    assertThat(
            plain.scan(Scan.ALL.select(Selection.builder().raw(true).versions(9).build())).stream()
                .flatMap(row -> row.cells().stream()))
        .extracting(Cell::counter)
        .doesNotContain(101L);
  }

  @Test
  void g1cInformationDoesNotFlowInACircle() {
    set(one, A, 11);
    set(two, Z, 22);
    assertThat(get(one, Z)).isEqualTo(20);
    assertThat(get(two, A)).isEqualTo(10);
    one.commit();
    assertFails(ErrorCode.CONFLICT, two::commit);
  }

  @Test
  void otvATransactionThatWasSeenDoesNotVanish() {
    set(one, A, 11);
    set(one, Z, 19);
    set(two, A, 12);
    one.commit();
    Transaction three = database.begin();
    assertThat(get(three, A)).isEqualTo(11);
    set(two, Z, 18);
    two.commit();
    assertThat(all(three)).containsExactly(11L, 19L);
  }

  @Test
  void pmpAPredicateSeesNoLaterRow() {
    assertThat(all(one)).hasSize(2);
    set(two, Bytes.of("n"), 30);
    two.commit();
    assertThat(all(one)).hasSize(2);
    one.table("t").write(Mutation.delete(Z));
    assertFails(ErrorCode.CONFLICT, one::commit);
  }

  @Test
  void p4NoUpdateIsLost() {
    set(one, A, get(one, A) + 1);
    set(two, A, get(two, A) + 1);
    one.commit();
    assertFails(ErrorCode.CONFLICT, two::commit);
    assertThat(one.hasCommitted()).isTrue();
    assertThat(two.hasCommitted()).isFalse();
  }

  @Test
  void gSingleReadsAreNotSkewedNotEvenByPlainWrites() {
    assertThat(get(one, A)).isEqualTo(10);
    plain.write(put(A, 12));
    plain.write(put(Z, 18));
    assertThat(get(one, Z)).isEqualTo(20);
    one.commit();
    set(two, Bytes.of("sum"), get(two, Z));
    assertFails(ErrorCode.CONFLICT, two::commit);
  }

  @Test
  void g2ItemWritesAreNotSkewed() {
    set(one, A, get(one, A) + get(one, Z));
    set(two, Z, get(two, A) + get(two, Z));
    one.commit();
    assertFails(ErrorCode.CONFLICT, two::commit);
  }

  @Test
  void g2ThereIsNoPhantom() {
    set(one, Bytes.of("b"), all(one).size());
    set(two, Bytes.of("y"), all(two).size());
    one.commit();
    assertFails(ErrorCode.CONFLICT, two::commit);
    assertThat(all(plain)).containsExactly(10L, 2L, 20L);
  }

  @Test
  void rowsPastWhereAScanStoppedCauseNoConflict() {
    assertThat(one.table("t").scan(Scan.ALL.withLimit(1)).stream()).hasSize(1);
    set(one, A, 11);
    plain.write(put(Bytes.of("b"), 1));
    one.commit();
    assertThat(all(plain)).containsExactly(11L, 1L, 20L);
  }

  @Test
  void aSnapshotHoldsThroughFlushesCompactionsSplitsAndMerges() {
    plain.write(put(A, 11));
    plain.write(Mutation.delete(Z));
    admin.flush(regions());
    for (RegionInfo region : regions()) {
      admin.compact(region, Optional.empty(), true);
      Awaitility.await()
          .pollInterval(Duration.ofMillis(5))
          .until(() -> admin.regionMetrics(region).compaction() == CompactionState.NONE);
    }
    admin.merge(regions());
    admin.split(regions().get(0), Optional.of(Bytes.of("c")));
    assertThat(all(one)).containsExactly(10L, 20L);
    set(two, A, get(two, Z));
    assertFails(ErrorCode.CONFLICT, two::commit);
    database.transact(in -> in.table("t").write(put(Z, get(in, A))));
    database.close();
    database = Basalt.open(folder);
    assertThat(all(database.begin())).containsExactly(11L, 11L);
  }

  @Test
  void aPhantomIsFoundInAFileToo() {
    set(one, A, all(one).size());
    set(
        two,
        A,
        all(two).size() + one.table("t").scan(Scan.of(new KeyRange(A, Z))).stream().count());
    two.commit();
    Transaction three = database.begin();
    set(three, Z, all(three).size());
    admin.flush(regions());
    assertFails(ErrorCode.CONFLICT, one::commit);
    three.commit();
  }

  @Test
  void aBulkLoadIsHiddenFromEarlierSnapshotsAndIsAConflictForTheirWrites() {
    Bytes rows =
        Encoder.encode(
            out -> {
              out.putLong(1);
              out.putVarint(0);
              PackedRows.write(out, A, put(A, 99).build().cells());
            });
    plain.invoke(A, PackedRows.SERVICE, PackedRows.ADD, rows).join();
    Transaction during = database.begin();
    plain
        .invoke(A, PackedRows.SERVICE, PackedRows.ATTACH, Encoder.encode(out -> out.putLong(1)))
        .join();
    assertThat(all(during)).isEqualTo(all(one)).containsExactly(10L, 20L);
    assertThat(all(database.begin())).containsExactly(99L, 20L);
    set(during, Z, 21);
    assertFails(ErrorCode.CONFLICT, during::commit);
    admin.compact(regions().get(0), Optional.empty(), true);
    await().untilAsserted(() -> assertFails(ErrorCode.CONFLICT, () -> all(one)));
  }

  @Test
  void aTruncationIsAConflict() {
    admin.truncateRegion(regions().get(0));
    assertFails(ErrorCode.CONFLICT, () -> get(one, A));
    assertThat(all(database.begin())).containsExactly(20L);
  }

  @Test
  void theStreamSaysWhichChangesBelongTogether() {
    ChangeReader reader = plain.changes(plain.changePosition());
    set(one, A, 1);
    set(one, Z, 2);
    one.commit();
    List<Origin> origins = new ArrayList<>();
    while (origins.size() < 2) {
      reader
          .poll(Duration.ofSeconds(9))
          .forEach(change -> origins.add(((Change.OfRow) change).origin()));
    }
    assertThat(origins.get(0)).isEqualTo(origins.get(1));
    assertThat(origins.get(0).commit().changes()).isEqualTo(2);
  }

  @Test
  void aRefusedOrOversizedTransactionWritesNothing() {
    set(one, A, 11);
    one.table("t").write(Mutation.put(Z).value("absent", "q", A));
    assertFails(ErrorCode.FAMILY_NOT_FOUND, one::commit);
    set(two, A, 12);
    assertFails(
        ErrorCode.WRITE_TOO_BIG,
        () ->
            IntStream.range(0, 17)
                .forEach(
                    i ->
                        two.table("t")
                            .write(
                                Mutation.put(Z)
                                    .value("f", "q" + i, Bytes.wrap(new byte[1 << 20])))));
    assertThatThrownBy(two::commit).hasMessageContaining("has ended");
    assertThat(all(plain)).containsExactly(10L, 20L);
  }

  @Test
  void onlyTheColumnsThatItAskedForCanConflict() {
    for (Transaction each : List.of(one, two)) {
      each.table("t").get(new Get(A, Selection.builder().column("f", "n").build()));
      set(each, Z, 21);
    }
    plain.write(Mutation.put(A).value("f", "other", A));
    one.commit();
    plain.write(Mutation.delete(A));
    assertFails(ErrorCode.CONFLICT, two::commit);
  }

  @Test
  void veryManyReadsCountAsTheRangeAroundThem() {
    LongStream.range(0, 30_000)
        .forEach(i -> one.noteRead(plain.name(), KeyRange.ofRow(Bytes.of(2 * i))));
    set(one, Z, 21);
    plain.write(put(Bytes.of(1L), 1));
    assertFails(ErrorCode.CONFLICT, one::commit);
  }

  @Test
  void aSavepointTakesBackLaterWritesButNotReads() {
    set(one, A, 11);
    Transaction.Savepoint outer = one.savepoint();
    one.table("t").write(Mutation.delete(A));
    Transaction.Savepoint inner = one.savepoint();
    set(one, Z, get(one, Z) + 1);
    inner.rollback();
    assertThat(all(one)).containsExactly(20L);
    outer.rollback();
    assertThat(all(one)).containsExactly(11L, 20L);
    plain.write(put(Z, 22));
    assertFails(ErrorCode.CONFLICT, one::commit);
  }

  @Test
  void concurrentTransfersKeepTheSum() {
    IntStream.range(0, 200)
        .parallel()
        .forEach(
            i ->
                database.transact(
                    in -> {
                      assertThat(get(in, A) + get(in, Z)).isEqualTo(30);
                      in.table("t").write(Mutation.increment(A).value("f", "n", Bytes.of(1L)));
                      return in.table("t")
                          .write(Mutation.increment(Z).value("f", "n", Bytes.of(-1L)));
                    }));
    assertThat(all(plain)).containsExactly(210L, -180L);
  }

  @Test
  void aLongWriterIsNotStarvedByQuickOnes() {
    AtomicBoolean isDone = new AtomicBoolean();
    CompletableFuture<Void> quick =
        CompletableFuture.runAsync(
            () -> {
              while (!isDone.get()) {
                plain.write(Mutation.increment(A).value("f", "n", Bytes.of(1L)));
              }
            },
            task -> new Thread(task).start());
    AtomicInteger runs = new AtomicInteger();
    long copied =
        database.transact(
            in -> {
              runs.incrementAndGet();
              long seen = get(in, A);
              // It ends only once it has been overtaken, unless the other writer is held up.
              for (int i = 0; i < 200 && all(plain).get(0) == seen; i++) {
                LockSupport.parkNanos(1_000_000);
              }
              set(in, Z, seen);
              return seen;
            });
    isDone.set(true);
    quick.join();
    assertThat(runs).hasValueGreaterThan(3);
    assertThat(all(plain).get(1)).isEqualTo(copied);
  }

  /** The same writes go to a plain table, which is the model. */
  @ParameterizedTest
  @ValueSource(ints = {0, 3})
  void itReadsItsOwnWritesAsAPlainTableWould(int buckets) {
    for (String name : List.of("model", "tested")) {
      admin.createTable(
          TableSchema.of(name, FamilySchema.of("f"), FamilySchema.of("g"))
              .with("SALT_BUCKETS", "" + buckets),
          List.of());
    }
    IndexSchema index = IndexSchema.on("i", IndexSchema.Column.of("f", "q0"));
    admin.createIndex(TableName.of("tested"), buckets == 0 ? index : index.asLocal());
    Table model = database.table("model");
    Random random = new Random(buckets);
    for (int round = 0; round < 60; round++) {
      Transaction in = database.begin();
      for (int step = random.nextInt(1, 12); step > 0; step--) {
        Write write = anyWrite(random);
        assertThat(in.table("tested").write(write).applied())
            .isEqualTo(model.write(write).applied());
        Scan scan =
            Scan.ALL.select(
                Selection.builder()
                    .filter(
                        random.nextBoolean()
                            ? null
                            : FilterLanguage.parse(Bytes.of("QualifierFilter(=, 'binary:q0')")))
                    .build());
        scan = random.nextBoolean() ? scan : scan.reverse();
        assertThat(cellsOf(in.table("tested").scan(scan))).isEqualTo(cellsOf(model.scan(scan)));
      }
      in.commit();
      assertThat(cellsOf(database.table("tested").scan(Scan.ALL)))
          .isEqualTo(cellsOf(model.scan(Scan.ALL)));
      IndexOracle.check(database.table("tested"), index, IndexScan.of("i"), () -> "");
      if (random.nextInt(15) == 0) {
        admin.flush(
            admin.regions(TableName.of("tested")).stream().map(RegionLocation::region).toList());
      }
    }
  }

  private static Write anyWrite(Random random) {
    Bytes row = Bytes.of("r" + random.nextInt(4));
    String family = random.nextBoolean() ? "f" : "g";
    String column = "q" + random.nextInt(2);
    Bytes value = Bytes.of((long) random.nextInt(3));
    Write write =
        Write.of(
            (switch (random.nextInt(8)) {
                  case 0 -> Mutation.delete(row);
                  case 1 -> Mutation.delete(row).family(family);
                  case 2 -> Mutation.delete(row).column(family, column);
                  case 3 -> Mutation.increment(row).value(family, column, value);
                  default -> Mutation.put(row).value(family, column, value);
                })
                .build());
    return random.nextInt(5) > 0
        ? write
        : write.onlyIf(Condition.isEqual(row, family, column, value));
  }

  private static List<String> cellsOf(RowScanner rows) {
    return rows.stream()
        .flatMap(row -> row.cells().stream())
        .map(cell -> cell.row() + " " + cell.column() + " " + cell.counter())
        .toList();
  }
}
