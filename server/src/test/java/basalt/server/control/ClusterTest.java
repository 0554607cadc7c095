package basalt.server.control;

import static basalt.server.control.TestCluster.await;
import static basalt.server.control.TestCluster.retried;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.admin.BalanceResult;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.catalog.LogFolders;
import basalt.server.control.TestCluster.Member;
import basalt.storage.region.Region;
import basalt.storage.view.RegionRead;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ClusterTest {
  private static final TableSchema SCHEMA = TableSchema.of("t", FamilySchema.of("f"));
  private static final TableName TABLE = SCHEMA.name();
  private static final List<String> ROWS = List.of("a", "b", "c", "d", "e", "f");

  private final TestCluster cluster = new TestCluster();

  @BeforeEach
  void start() throws IOException {
    for (int i = 0; i < 3; i++) {
      cluster.start();
    }
    cluster.admin().setSwitch(Switch.BALANCER, false);
    cluster.admin().createTable(SCHEMA, ROWS.stream().skip(1).map(Bytes::of).toList());
    putAll("1");
  }

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void survivorsShareTheRegionsOfADeadMasterAndDeleteItsLog() {
    Member dead = cluster.live.get(0);
    cluster.expire(dead);

    assertAllAre("1");
    assertThat(regionCounts()).containsExactly(3L, 3L);
    await(
        () ->
            cluster.disk.paths().stream()
                .noneMatch(path -> path.startsWith(LogFolders.of(dead.name))));
    cluster.expire(cluster.live.get(1));
    assertAllAre("1");
  }

  @Test
  void theMasterGathersTheStatusOfAllNodes() {
    List<NodeStatus> nodes = cluster.admin().status();
    assertThat(nodes).extracting(NodeStatus::isMaster).containsExactly(true, false, false);
    assertThat(nodes).allMatch(node -> node.regions().size() == 2 && node.problems().isEmpty());
  }

  @Test
  void aRegionOutlivesOwnersThatDieOneAfterAnother() throws IOException {
    for (int round = 2; round < 12; round++) {
      cluster.expire(cluster.ownerOf(regionOf("a")));
      cluster.start();
      assertAllAre("" + (round - 1));
      putAll("" + round);
    }
  }

  @Test
  void aNodeThatWakesFromAPauseNeitherReadsNorWrites() {
    RegionInfo region = regionOf("a");
    Member sleeper = cluster.ownerOf(region);
    cluster.expire(sleeper);
    putAll("2");

    assertThatThrownBy(() -> sleeper.get(region, "a")).hasMessageContaining("lease");
    sleeper.checksLease = false;
    assertThatThrownBy(() -> sleeper.put(region, "a", "late"))
        .hasMessageContaining("log cannot be written");
    assertAllAre("2");
  }

  @Test
  void aFormerOwnersLateCompactionMisleadsNoOne() {
    RegionInfo region = regionOf("a");
    Member sleeper = cluster.ownerOf(region);
    cluster.admin().flush(List.of(region));
    cluster.expire(sleeper);
    assertAllAre("1");
    // A sweep in the background would take the compaction's new file away from it.
    cluster.admin().setSwitch(Switch.CLEANER, false);
    cluster.admin().sweep();

    sleeper.node.regions().serving(region.name(), true).compact(null, true).join();
    cluster.admin().sweep();
    putAll("2");
    cluster.expire(cluster.ownerOf(region));
    assertAllAre("2");
  }

  @Test
  void aFormerMasterChangesNothingAndDeletesNothing() {
    Member former = cluster.live.get(0);
    cluster.expire(former);
    cluster.admin().createTable(TableSchema.of("later", FamilySchema.of("f")), List.of());

    assertThatThrownBy(() -> former.node.admin().disableTable(TABLE))
        .isInstanceOf(BasaltException.class);
    assertThatThrownBy(former.node.admin()::sweep).isInstanceOf(BasaltException.class);
    assertThat(cluster.disk.list("data/default/later")).isNotEmpty();
    assertAllAre("1");
  }

  @Test
  void theNextMasterKnowsAResentChange() {
    Nonce nonce = new Nonce(1, 2);
    TableSchema schema = TableSchema.of("once", FamilySchema.of("f"));
    cluster.admin().once(nonce, () -> cluster.admin().createTable(schema, List.of()));
    cluster.expire(cluster.live.get(0));

    cluster.admin().once(nonce, () -> cluster.admin().createTable(schema, List.of()));
    assertThatThrownBy(
            () ->
                cluster
                    .admin()
                    .once(new Nonce(1, 3), () -> cluster.admin().createTable(schema, List.of())))
        .hasMessageContaining("exists");
  }

  @Test
  void writesGoOnAcrossMoves() {
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () ->
                IntStream.rangeClosed(2, 200)
                    .forEach(
                        round -> {
                          putAll("" + round);
                          assertAllAre("" + round);
                        }));
    RegionInfo region = regionOf("a");
    do {
      Member before = cluster.ownerOf(region);
      cluster.admin().move(region, Optional.empty());
      assertThat(cluster.ownerOf(region)).isNotSameAs(before);
    } while (!writer.isDone());
    writer.join();
  }

  @Test
  void aDecommissionedNodeGetsNothingUntilItIsRecommissioned() {
    Member node = cluster.live.get(1);
    cluster.admin().decommission(List.of(node.name), true);
    cluster
        .admin()
        .createTable(
            TableSchema.of("more", FamilySchema.of("f")), ROWS.stream().map(Bytes::of).toList());
    assertThat(cluster.admin().decommissioned()).containsExactly(node.name);
    assertThat(node.node.regions().metrics()).isEmpty();
    assertThatThrownBy(() -> cluster.admin().move(regionOf("a"), Optional.of(node.name)))
        .hasMessageContaining("cannot move");

    cluster.admin().recommission(node.name, List.of(regionOf("a")));
    assertThat(cluster.ownerOf(regionOf("a"))).isSameAs(node);
    assertAllAre("1");
  }

  @Test
  void aStoppingNodeHandsOverAndANewOneGetsItsShare() throws IOException {
    Member leaving = cluster.live.get(2);
    leaving.node.handOver();
    assertThat(leaving.node.regions().metrics()).isEmpty();
    cluster.expire(leaving);
    cluster.start();
    assertThat(cluster.admin().balance(false).ran()).isFalse();
    assertThat(cluster.admin().balance(true)).isEqualTo(new BalanceResult(true, 2, 0));

    cluster.admin().setSwitch(Switch.BALANCER, true);
    await(() -> regionCounts().equals(List.of(2L, 2L, 2L)));
    assertThat(cluster.admin().balance(false).movesPlanned()).isZero();
    assertAllAre("1");
  }

  @Test
  void aNodeWhoseSessionHasEndedStopsWithoutLookingForAMaster() {
    Member leaving = cluster.live.get(2);
    cluster.expire(leaving);
    leaving.view = List.of();
    assertThat(CompletableFuture.runAsync(leaving.node::handOver))
        .succeedsWithin(Duration.ofSeconds(10));
  }

  @Test
  void regionsOfDifferentNodesMergeAndAreSnapshotted() {
    cluster.admin().takeSnapshot(Snapshot.of("s", TABLE));
    putAll("2");
    cluster.admin().merge(ROWS.stream().map(this::regionOf).toList());
    assertAllAre("2");
    cluster.admin().disableTable(TABLE);
    cluster.admin().restoreSnapshot("s");
    cluster.admin().enableTable(TABLE);
    assertAllAre("1");
  }

  @Test
  void aFileStaysWhileAScanHasItOpen() {
    RegionInfo region = regionOf("a");
    cluster.admin().flush(List.of(region));
    String file =
        cluster.disk.paths().stream()
            .filter(path -> path.endsWith(".store"))
            .findFirst()
            .orElseThrow();
    Region served = cluster.ownerOf(region).node.regions().serving(region.name(), true);
    RegionRead scan = served.scan(Scan.ALL, true);
    served.compact(null, true).join();

    cluster.admin().sweep();
    assertThat(cluster.disk.paths()).contains(file);
    scan.close();
    cluster.admin().sweep();
    assertThat(cluster.disk.paths()).doesNotContain(file);
  }

  @Test
  void noFileIsDeletedWhileANodeCannotSayWhetherItReadsIt() {
    Member silent = cluster.live.get(2);
    Map<String, UnaryOperator<Bytes>> methods = silent.methods.join();
    Map<String, UnaryOperator<Bytes>> without = new HashMap<>(methods);
    without.remove("FilesInUse");
    silent.methods.obtrudeValue(without);
    cluster.admin().disableTable(TABLE);
    cluster.admin().flush(ROWS.stream().map(this::regionOf).toList());
    cluster.admin().deleteTable(TABLE);

    cluster.admin().sweep();
    assertThat(cluster.disk.paths())
        .filteredOn(path -> path.endsWith(".store"))
        .hasSameSizeAs(ROWS);

    silent.methods.obtrudeValue(methods);
    cluster.admin().sweep();
    assertThat(cluster.disk.paths()).noneMatch(path -> path.endsWith(".store"));
  }

  @Test
  void aDamagedRegionSaysSoAndStopsNoOther() {
    RegionInfo region = regionOf("a");
    cluster.admin().flush(List.of(region));
    cluster.disk.paths().stream()
        .filter(
            path ->
                path.startsWith("data/default/t/" + region.id() + "-")
                    && path.contains(".manifest"))
        .forEach(path -> cluster.disk.flipBit(path, 10));
    cluster.expire(cluster.ownerOf(region));

    assertThatThrownBy(() -> get("a")).hasMessageContaining("manifest is damaged");
    ROWS.stream().skip(1).forEach(row -> assertThat(get(row)).isEqualTo("1"));
    cluster.admin().truncateRegion(region);
    assertThat(get("a")).isEmpty();
  }

  @Test
  void theLostLogOfADeadNodeStopsItsRegionsUntilTheyAreSalvaged() throws IOException {
    cluster.admin().flush(ROWS.stream().map(this::regionOf).toList());
    Member dead = cluster.live.get(1);
    String row =
        ROWS.stream()
            .filter(one -> cluster.ownerOf(regionOf(one)) == dead)
            .findFirst()
            .orElseThrow();
    dead.put(regionOf(row), row, "2");
    String log = LogFolders.of(dead.name);
    for (String segment : cluster.disk.list(log)) {
      cluster.disk.delete(log + "/" + segment);
    }
    cluster.expire(dead);

    assertThatThrownBy(() -> get(row)).hasMessageContaining(".log is missing");
    ROWS.stream()
        .filter(other -> !other.equals(row))
        .forEach(other -> assertThat(get(other)).isEqualTo("1"));

    assertThat(TestNode.salvage(cluster.live.get(0).node))
        .singleElement()
        .asString()
        .contains("any writes made");
    assertThat(get(row)).isEqualTo("1");
  }

  @Test
  void ownersSalvageTheirDamagedFiles() {
    cluster.admin().flush(ROWS.stream().map(this::regionOf).toList());
    cluster.disk.paths().stream()
        .filter(path -> path.endsWith(".store"))
        .forEach(path -> cluster.disk.flipBit(path, 20));

    assertThat(TestNode.salvage(cluster.live.get(0).node)).hasSameSizeAs(ROWS);

    ROWS.forEach(row -> assertThat(get(row)).isEmpty());
    assertThat(TestNode.salvage(cluster.live.get(0).node)).isEmpty();
  }

  private List<Long> regionCounts() {
    List<RegionLocation> regions = cluster.admin().regions(TABLE);
    return cluster.live.stream()
        .map(node -> regions.stream().filter(one -> one.server().equals(node.name)).count())
        .toList();
  }

  private RegionInfo regionOf(String row) {
    return cluster.admin().regions(TABLE).stream()
        .map(RegionLocation::region)
        .filter(region -> region.range().contains(Bytes.of(row)))
        .findFirst()
        .orElseThrow();
  }

  private void putAll(String value) {
    for (String row : ROWS) {
      retried(
          () -> {
            cluster.ownerOf(regionOf(row)).put(regionOf(row), row, value);
            return true;
          });
    }
  }

  private String get(String row) {
    return retried(() -> cluster.ownerOf(regionOf(row)).get(regionOf(row), row));
  }

  private void assertAllAre(String value) {
    ROWS.forEach(row -> assertThat(get(row)).as(row).isEqualTo(value));
  }
}
