package basalt.server.control;

import static basalt.server.control.TestCluster.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.io.Disk;
import basalt.storage.io.ForgetfulDisk;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class MasterTest {
  private static final TableSchema SCHEMA =
      TableSchema.of("t", FamilySchema.of("f").with("BLOCKSIZE", "1024"));
  private static final TableName TABLE = SCHEMA.name();

  private final ForgetfulDisk disk = new ForgetfulDisk(1);
  private final AtomicBoolean catalogSyncsFail = new AtomicBoolean();
  private TestNode node;

  @BeforeEach
  void start() throws IOException {
    node = new TestNode(withFailingCatalogSyncs());
    node.admin.createTable(SCHEMA, List.of());
  }

  @AfterEach
  void stop() {
    node.close();
  }

  @Test
  void regionsSplitByThemselvesUntilAllAreSmallEnough() {
    SortedMap<String, String> written = fill(400);
    node.admin.modifyTable(SCHEMA.with("MAX_FILESIZE", "10000"));
    await(
        () ->
            node.admin.metrics().servers().get(0).regions().stream()
                .filter(region -> region.storeFileBytes() <= 10_000)
                .map(RegionMetrics::region)
                .toList()
                .containsAll(node.regions(TABLE)));
    assertThat(node.regions(TABLE)).hasSizeGreaterThan(4);
    node.admin.setSwitch(Switch.SPLIT, false);
    assertThat(node.cells(TABLE)).isEqualTo(written);
  }

  @Test
  void splitsMergesAndSnapshotsCopyNoData() {
    SortedMap<String, String> written = fill(400);
    node.admin.setSwitch(Switch.COMPACTION, false);
    List<String> before = storeFiles();
    node.admin.split(node.regions(TABLE).get(0), Optional.empty());
    assertThat(node.regions(TABLE).get(1).range().start().toText()).isBetween("r1150", "r1250");
    node.admin.takeSnapshot(Snapshot.of("s", TABLE));
    node.admin.merge(node.regions(TABLE));
    node.admin.cloneSnapshot("s", TableName.of("copy"));
    node.admin.sweep();
    assertThat(storeFiles()).isNotEmpty().isEqualTo(before);
    assertThat(node.cells(TABLE)).isEqualTo(written).isEqualTo(node.cells(TableName.of("copy")));
  }

  @Test
  void filesOutliveTheirTableOnlyWhileASnapshotNamesThem() {
    fill(10);
    node.admin.takeSnapshot(new Snapshot("s", TABLE, Snapshot.Kind.FLUSH, 0, 60, ""));
    node.admin.disableTable(TABLE);
    node.admin.deleteTable(TABLE);
    node.admin.sweep();
    assertThat(storeFiles()).isNotEmpty();
    node.clock.advance(120_000);
    node.admin.setSwitch(Switch.BALANCER, false); // Any change wakes the background work.
    await(() -> storeFiles().isEmpty());
    assertThat(node.admin.snapshots()).isEmpty();
  }

  @Test
  void writesGoOnAcrossSplitsAndMerges() {
    CompletableFuture<SortedMap<String, String>> writer =
        CompletableFuture.supplyAsync(
            () -> {
              SortedMap<String, String> acknowledged = new TreeMap<>();
              for (int i = 0; i < 3000; ) {
                try {
                  node.put(TABLE, "r" + i, "f", "v" + i);
                  acknowledged.put("r" + i + "/f", "v" + i++);
                } catch (BasaltException e) {
                  assertThat(e.code()).isEqualTo(ErrorCode.NOT_SERVING);
                }
              }
              return acknowledged;
            });
    do {
      node.admin.split(node.regions(TABLE).get(0), Optional.of(Bytes.of("r2")));
      node.admin.merge(node.regions(TABLE));
    } while (!writer.isDone());
    assertThat(node.cells(TABLE)).isEqualTo(writer.join());
  }

  @Test
  void aParentStaysClosedWhileTheDiskMayHoldItsSplit() {
    RegionInfo parent = node.regions(TABLE).get(0);
    catalogSyncsFail.set(true);
    assertThatThrownBy(() -> node.admin.split(parent, Optional.of(Bytes.of("m"))))
        .hasMessageContaining("I/O");
    // A crash now could bring the daughters back, without this write.
    assertThatThrownBy(() -> node.put(TABLE, "row", "f", "v")).hasMessageContaining("not served");
    assertThatThrownBy(node.admin::sweep).hasMessageContaining("I/O");
    catalogSyncsFail.set(false);
    node.admin.sweep();
    await(
        () ->
            node.admin.metrics().servers().get(0).regions().stream()
                .anyMatch(one -> one.region().equals(parent)));
    node.put(TABLE, "row", "f", "v");
    assertThat(node.regions(TABLE)).containsExactly(parent);
  }

  @Test
  void onAFullDiskASplitFailsCleanlyAndATableCanBeDropped() {
    SortedMap<String, String> written = fill(400);
    node.put(TABLE, "unflushed", "f", "v");
    written.put("unflushed/f", "v");
    // So full that the old log segments, which go in the background, leave no room either.
    disk.limitFreeBytes(-disk.usedBytes());
    assertThatThrownBy(
            () -> node.admin.split(node.regions(TABLE).get(0), Optional.of(Bytes.of("r2"))))
        .hasMessageContaining("No space");
    assertThat(node.cells(TABLE)).isEqualTo(written);
    disk.limitFreeBytes(0);
    node.admin.disableTable(TABLE);
    node.admin.deleteTable(TABLE);
    await(() -> storeFiles().isEmpty());
  }

  @Test
  void anUnassignedRegionServesAgainWithItsData() {
    SortedMap<String, String> written = fill(3);
    RegionInfo region = node.regions(TABLE).get(0);
    node.admin.setAssigned(region, false);
    assertThat(node.admin.findRegion(Bytes.of(region.encodedName())).orElseThrow().online())
        .isFalse();
    assertThatThrownBy(() -> node.cells(TABLE)).hasMessageContaining("not served");
    node.admin.setAssigned(region, true);
    assertThat(node.cells(TABLE)).isEqualTo(written);
  }

  @Test
  void truncatingARegionSparesItsNeighbour() {
    SortedMap<String, String> written = fill(10);
    node.admin.split(node.regions(TABLE).get(0), Optional.of(Bytes.of("r1005")));
    node.admin.truncateRegion(node.regions(TABLE).get(0));
    assertThat(node.cells(TABLE)).isEqualTo(written.tailMap("r1005"));
  }

  private SortedMap<String, String> fill(int rows) {
    SortedMap<String, String> written = new TreeMap<>();
    for (int row = 1000; row < 1000 + rows; row++) {
      String value = String.valueOf(row).repeat(50);
      node.put(TABLE, "r" + row, "f", value);
      written.put("r" + row + "/f", value);
    }
    node.admin.flush(node.regions(TABLE));
    return written;
  }

  private List<String> storeFiles() {
    return disk.paths().stream().filter(path -> path.endsWith(".store")).toList();
  }

  private Disk withFailingCatalogSyncs() {
    return (Disk)
        Proxy.newProxyInstance(
            Disk.class.getClassLoader(),
            new Class<?>[] {Disk.class},
            (proxy, method, arguments) -> {
              if (catalogSyncsFail.get()
                  && method.getName().equals("syncFolder")
                  && arguments[0].equals("catalog")) {
                throw new IOException("Input/output error");
              }
              try {
                return method.invoke(disk, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
