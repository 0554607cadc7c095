package basalt.server.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.Bytes;
import basalt.api.Nonce;
import basalt.api.TableName;
import basalt.api.admin.Namespace;
import basalt.api.admin.ServerName;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.master.Catalog;
import basalt.master.NamespaceChanges;
import basalt.master.RegionChanges;
import basalt.master.SnapshotChanges;
import basalt.master.TableChanges;
import basalt.master.placement.ClusterState;
import basalt.master.placement.Placement;
import basalt.master.placement.Placements;
import basalt.storage.io.ForgetfulDisk;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class CatalogStoreTest {
  private static final TableName TABLE = TableName.of("shop:orders");

  private final ForgetfulDisk disk = new ForgetfulDisk(1);
  private final CatalogStore store = new CatalogStore(disk);
  private final ClusterState catalog = withOneOfEverything();

  @Test
  void readsBackEveryField() throws IOException {
    assertThat(store.load()).isEmpty();
    store.commit(catalog);
    assertThat(new CatalogStore(disk.reboot()).load()).contains(catalog);
  }

  @Test
  void aPowerCutLeavesTheOldCatalogOrTheNew() throws IOException {
    for (int seed = 0; seed < 200; seed++) {
      ClusterState next = seed < 100 ? nextEpoch(catalog) : moved(catalog);
      ForgetfulDisk doomed = new ForgetfulDisk(seed);
      CatalogStore doomedStore = new CatalogStore(doomed);
      doomedStore.commit(catalog);
      doomed.losePowerAfter(seed % 20);
      boolean acknowledged = catchThrowable(() -> doomedStore.commit(next)) == null;
      assertThat(new CatalogStore(doomed.reboot()).load().orElseThrow())
          .isIn(acknowledged ? List.of(next) : List.of(catalog, next));
    }
  }

  @Test
  void keepsCommittingWhileSomethingElseTakesAllFreeSpace() throws IOException {
    ClusterState latest = catalog;
    store.commit(latest);
    for (int i = 0; i < 20; i++) {
      disk.limitFreeBytes(0);
      latest = i % 5 == 0 ? nextEpoch(latest) : moved(latest);
      store.commit(latest);
    }
    assertThat(disk.list("catalog")).hasSize(3);
    assertThat(new CatalogStore(disk.reboot()).load()).contains(latest);
  }

  @Test
  void aFlippedBitAnywhereIsMadeUpForByTheCopyOrReported() throws IOException {
    store.commit(catalog);
    String path = "catalog/1-1.catalog";
    byte[] sound = disk.content(path);
    for (int offset = 0; offset < sound.length; offset++) {
      disk.flipBit(path, offset);
      assertThat(store.load()).contains(catalog);
      assertThat(StoredCatalog.read(disk).damage()).singleElement().asString().contains(path);
      disk.flipBit(path + ".copy", offset);
      assertThatThrownBy(store::load).hasMessageContaining(path + " is damaged");
      disk.setContent(path, sound);
      disk.setContent(path + ".copy", sound);
    }
  }

  @Test
  void aMasterWritesAnewWhatIsLostUnderIt() throws IOException {
    store.commit(catalog);
    store.commit(moved(catalog));
    disk.delete("catalog/1-1.catalog");
    disk.delete("catalog/1-1.catalog.copy");
    store.mend();
    assertThat(new CatalogStore(disk.reboot()).load()).contains(moved(catalog));
  }

  @Test
  void reportsTheLossOfTheNewestChange() throws IOException {
    store.commit(catalog);
    store.commit(moved(catalog));
    disk.delete("catalog/1-2.change");
    assertThat(store.load()).contains(moved(catalog));
    disk.delete("catalog/1-2.change.copy");
    assertThatThrownBy(store::load).hasMessageContaining("catalog/1-2.change is missing");
  }

  @Test
  void withoutAMarkTheFilesOfAnUnknownRegionShowTheLoss() throws IOException {
    store.commit(catalog);
    disk.delete("marks/catalog/1-1.mark");
    String file = "data/default/t/" + (catalog.catalog().lastId() + 1);
    disk.setContent(file + "-0-0.manifest", new byte[1]);
    assertThat(store.load()).as("a change that was never committed").contains(catalog);
    disk.setContent(file + "-1-1.store", new byte[1]);
    assertThatThrownBy(store::load).hasMessageContaining("is missing");
  }

  @Test
  void refusesDataWithNoCatalogRatherThanSweepIt() {
    disk.setContent("data/default/t/something", new byte[1]);
    assertThatThrownBy(store::load).hasMessageContaining("no catalog");
  }

  @Test
  void aSmallChangeWritesLittleAndOldChangesGo() throws IOException {
    store.commit(catalog);
    ClusterState latest = catalog;
    for (int i = 0; i < 100; i++) {
      latest = moved(latest);
      store.commit(latest);
      assertThat(new CatalogStore(disk).load()).contains(latest);
    }
    assertThat(disk.list("catalog")).hasSizeLessThan(2 * 40);
    assertThat(disk.content("catalog/1-101.change").length)
        .isLessThan(disk.content("catalog/1-100.catalog").length);
  }

  @Test
  void reportsAMissingChange() throws IOException {
    store.commit(catalog);
    store.commit(moved(catalog));
    store.commit(moved(moved(catalog)));
    disk.delete("catalog/1-2.change");
    disk.delete("catalog/1-2.change.copy");
    assertThatThrownBy(new CatalogStore(disk)::load).hasMessageContaining("missing");
  }

  @Test
  void nothingThatAFormerMasterWritesCounts() throws IOException {
    disk.shared();
    store.commit(catalog);
    ClusterState successors = nextEpoch(catalog);
    new CatalogStore(disk).commit(successors);
    ClusterState late = catalog;
    for (int i = 0; i < 50; i++) {
      late = moved(late);
      store.commit(late);
      assertThat(new CatalogStore(disk).load()).contains(successors);
    }
    assertThatThrownBy(() -> new CatalogStore(disk).commit(moved(successors)))
        .as("a rival for the same epoch")
        .isInstanceOf(IOException.class);
  }

  private static ClusterState nextEpoch(ClusterState state) {
    return state.with(state.catalog().nextEpoch());
  }

  private static ClusterState moved(ClusterState state) {
    Placement old = state.placements().of(state.catalog().table(TABLE).regions().get(0));
    Placement next =
        new Placement(
            old.region(),
            new ServerName("b", 2, old.epoch()),
            old.epoch() + 1,
            List.of(old.node()));
    return new ClusterState(
        state.catalog(),
        state.placements().with(List.of(next), List.of()),
        state.decommissioned(),
        state.recentChanges());
  }

  private static ClusterState withOneOfEverything() {
    SortedMap<String, String> configuration = new TreeMap<>(Map.of("clé", "värde"));
    Options options = new Options(new TreeMap<>(Map.of(Bytes.of(-1), Bytes.EMPTY)), configuration);
    TableSchema schema =
        new TableSchema(
            TABLE,
            List.of(new FamilySchema(Bytes.of("a"), options), FamilySchema.of("b")),
            options);
    Catalog catalog = Catalog.empty("cluster").nextEpoch();
    catalog = NamespaceChanges.create(catalog, new Namespace("shop", configuration)).catalog();
    catalog = TableChanges.create(catalog, schema, List.of(Bytes.of("m"))).catalog();
    catalog = RegionChanges.setAssigned(catalog, catalog.liveRegions().get(1), false).catalog();
    Snapshot snapshot = new Snapshot("s", TABLE, Snapshot.Kind.SKIPFLUSH, 5, 60, "ada");
    catalog = SnapshotChanges.take(catalog, snapshot, 9).catalog();
    ServerName node = new ServerName("a", 1, 1);
    List<Placement> placements =
        catalog.table(TABLE).regions().stream()
            .map(region -> new Placement(region, node, 1, List.of()))
            .toList();
    return new ClusterState(
        catalog.setSwitch(Switch.MERGE, false).catalog(),
        Placements.NONE.with(placements, List.of()),
        Set.of(node),
        List.of(new Nonce(-1, 2)));
  }
}
