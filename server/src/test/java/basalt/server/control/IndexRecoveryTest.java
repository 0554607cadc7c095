package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.RegionInfo;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.index.EntryKeys;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexScan;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexStatus;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.server.Node;
import basalt.server.coordination.LocalCoordinator;
import basalt.server.settings.Settings;
import basalt.storage.bulk.PackedRows;
import basalt.storage.io.Encoder;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.io.ManualClock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Cases that {@link IndexSimulationTest} meets only by chance, for each kind of index and table.
 */
@Timeout(60)
@ParameterizedClass
@CsvSource({"false, false", "true, false", "false, true", "true, true"})
class IndexRecoveryTest {
  private static final TableName NAME = TableName.of("t");
  private static final Bytes ROW = Bytes.of("row");
  private static final IndexSchema.Column COLUMN = IndexSchema.Column.of("f", "q");
  private static final Selection COVERED = Selection.builder().column("f", "q").build();

  @Parameter(0)
  boolean local;

  @Parameter(1)
  boolean salted;

  private final ManualClock clock = new ManualClock();
  private ForgetfulDisk disk = new ForgetfulDisk(1);
  private Node node;
  private IndexSchema index;

  @BeforeEach
  void createTable() throws IOException {
    node = IndexSimulationTest.open(disk, clock);
    node.admin()
        .createTable(
            TableSchema.of("t", FamilySchema.of("f").with("VERSIONS", "3"))
                .with("SALT_BUCKETS", salted ? "3" : "0"),
            salted ? List.of() : List.of(Bytes.of("3"), Bytes.of("6")));
    index = local ? IndexSchema.on("i", COLUMN).asLocal() : IndexSchema.on("i", COLUMN);
  }

  @AfterEach
  void close() throws IOException {
    node.close();
  }

  @Test
  void aBuildGoesOnFromWhereThePowerFailed() throws IOException {
    List<Bytes> rows =
        IntStream.range(0, 100).mapToObj(i -> Bytes.of("%02d".formatted(i))).toList();
    rows.forEach(row -> table().write(put(row, "v" + row.toText())));
    List<RegionInfo> regions = IndexMoves.regions(node.admin(), NAME);
    // A value past the limit holds the build in the last region.
    Bytes obstacle = rows.stream().filter(regions.get(2)::holds).findFirst().orElseThrow();
    table().write(put(obstacle, "x".repeat(EntryKeys.MAX_BYTES)));
    node.admin().createIndex(NAME, index);
    TestCluster.await(
        () ->
            !IndexDefinition.named(node.admin().table(NAME).schema(), "i")
                .build()
                .obstacle()
                .isEmpty());
    IndexStatus held = status();
    assertThat(held.ready()).isFalse();
    assertThat(held.progress()).isBetween(0.6, 0.7);

    cutPower();
    assertThat(status()).isEqualTo(held);
    // A build that began again would wait for this region.
    node.admin().setAssigned(regions.get(0), false);
    table().write(put(obstacle, "mended"));
    TestCluster.await(() -> status().ready());
    node.admin().setAssigned(regions.get(0), true);
    assertThat(table().scan(IndexScan.of("i")).stream()).hasSameSizeAs(rows);
    IndexOracle.check(table(), index, IndexScan.of("i").select(COVERED), () -> "");
  }

  @Test
  void expiryAndDeletesUncoverOlderVersions() throws IOException {
    node.admin().createIndex(NAME, index);
    putVersions(ROW, "oldest", "older");
    clock.advance(1);
    table().write(put(ROW, "brief").ttl(Duration.ofHours(1)));
    assertIndexedOnlyAs("brief");

    cutPower();
    clock.advance(Duration.ofHours(2).toMillis());
    assertIndexedOnlyAs("older");

    deleteNewestVersion(ROW);
    cutPower();
    assertIndexedOnlyAs("oldest");
  }

  @Test
  void noEntryRestsOnAFlushThatThePowerCutUndoes() throws IOException {
    indexOneVersionAndKeepDeletedCells();
    putVersions(ROW, "uncovered", "deleted");
    deleteNewestVersion(ROW);
    assertIndexedOnlyAs("uncovered");

    disk.refuseManifests();
    assertThatThrownBy(this::flush).hasMessageContaining("Input/output error");
    assertThat(table().get(ROW).cells()).as("the flush has dropped an excess version").isEmpty();
    node.indexes().sweep();

    // The flush that follows a replay would drop the version again.
    CompletableFuture<Boolean> checked = new CompletableFuture<>();
    disk = disk.reboot();
    disk.beforeNextStoreFile(checked::join);
    try {
      restart(Map.of());
      assertIndexedOnlyAs("uncovered");
    } finally {
      checked.complete(true);
    }
  }

  @Test
  void aReplayThatIsShortOfMemoryUncoversNoVersion() throws IOException {
    indexOneVersionAndKeepDeletedCells();
    putVersions(ROW, "excess");
    for (int i = 0; i < 30; i++) {
      table().write(Mutation.put(ROW).value("f", "pad" + i, Bytes.of("x".repeat(50_000))));
    }
    putVersions(ROW, "uncovered", "deleted");
    deleteNewestVersion(ROW);

    disk = disk.reboot();
    restart(Map.of("memtable.budget", "1mb"));
    flush();
    IndexOracle.check(table(), index, IndexScan.of("i").select(COVERED), () -> "");
    assertThat(table().get(ROW).cells()).hasSize(30);
  }

  @Test
  void aCoveredColumnChangesWhileALoadIsAttached() {
    IndexSchema.Column other = IndexSchema.Column.of("f", "other");
    index = index.covering(List.of(other));
    node.admin().createIndex(NAME, index);
    node.admin().awaitIndex(NAME, "i");
    RegionInfo region = IndexMoves.regions(node.admin(), NAME).get(2);
    List<Bytes> rows =
        IntStream.range(0, 100).mapToObj(i -> Bytes.of("r" + i)).filter(region::holds).toList();
    table().write(put(rows.get(0), "v").value("f", "other", Bytes.of("old")));
    node.indexes().sweep();

    Bytes loaded = rows.get(1);
    callLoad(
        loaded,
        PackedRows.ADD,
        out -> {
          out.putVarint(0);
          PackedRows.write(out, loaded, put(loaded, "w").build().cells());
        });
    callLoad(loaded, PackedRows.SEAL, out -> {});
    disk.beforeNextStoreFile(
        () -> table().write(Mutation.put(rows.get(0)).value("f", "other", Bytes.of("new"))));
    callLoad(loaded, PackedRows.ATTACH, out -> {});

    Selection selection = Selection.builder().column("f", "other").build();
    assertThat(table().scan(IndexScan.of("i").select(selection)).stream())
        .extracting(row -> row.cells().get(0).value().toText())
        .containsExactly("new");
  }

  private void callLoad(Bytes row, String method, Consumer<Encoder> body) {
    Bytes request =
        Encoder.encode(
            out -> {
              out.putLong(1);
              body.accept(out);
            });
    table().invoke(row, PackedRows.SERVICE, method, request).join();
  }

  /** Then a deleted version counts in a flush, and pushes out the one that it had uncovered. */
  private void indexOneVersionAndKeepDeletedCells() {
    node.admin().modifyFamily(NAME, FamilySchema.of("f").with("KEEP_DELETED_CELLS", "TRUE"));
    node.admin().createIndex(NAME, index);
    node.admin().awaitIndex(NAME, "i");
  }

  private void putVersions(Bytes row, String... values) {
    for (String value : values) {
      clock.advance(1);
      table().write(put(row, value));
    }
  }

  private void deleteNewestVersion(Bytes row) {
    table()
        .write(
            Mutation.delete(row)
                .at(table().get(new Get(row, COVERED)).cells().get(0).timestamp())
                .marker(CellType.DELETE_VERSION, COLUMN.family(), COLUMN.qualifier()));
  }

  private void flush() {
    node.admin().flush(IndexMoves.regions(node.admin(), NAME));
  }

  private void assertIndexedOnlyAs(String value) {
    assertThat(table().scan(IndexScan.of("i").select(COVERED)).stream())
        .extracting(row -> row.cells().get(0).value().toText())
        .containsExactly(value);
    assertThat(table().scan(IndexScan.of("i", Bytes.of(value))).stream()).hasSize(1);
  }

  private void cutPower() throws IOException {
    disk = disk.reboot();
    restart(Map.of());
  }

  private void restart(Map<String, String> settings) throws IOException {
    assertThat(catchThrowable(node::close)).as("a stop without a disk").isNotNull();
    node =
        Node.open(
            disk,
            NodeRuntime.of(clock, Randomness.SYSTEM),
            Settings.of(settings),
            LocalCoordinator.withoutNetwork(NodeRuntime.of(clock, Randomness.SYSTEM)));
  }

  private static Mutation.Builder put(Bytes row, String value) {
    return Mutation.put(row).value("f", "q", Bytes.of(value));
  }

  private Table table() {
    return node.database().table(NAME);
  }

  private IndexStatus status() {
    return node.admin().indexes(NAME).get(0);
  }
}
