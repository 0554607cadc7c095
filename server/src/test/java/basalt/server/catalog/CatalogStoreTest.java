package basalt.server.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.admin.Namespace;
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
import basalt.storage.io.ForgetfulDisk;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

class CatalogStoreTest {
  private static final TableName TABLE = TableName.of("shop:orders");

  private final ForgetfulDisk disk = new ForgetfulDisk(1);
  private final CatalogStore store = new CatalogStore(disk);
  private final Catalog catalog = withOneOfEverything();

  @Test
  void readsBackEveryField() throws IOException {
    assertThat(store.load()).isEmpty();
    store.commit(catalog);
    assertThat(new CatalogStore(disk.reboot()).load()).contains(catalog);
  }

  @Test
  void aPowerCutLeavesTheOldCatalogOrTheNew() throws IOException {
    Catalog next = catalog.nextEpoch();
    for (int seed = 0; seed < 200; seed++) {
      ForgetfulDisk doomed = new ForgetfulDisk(seed);
      CatalogStore doomedStore = new CatalogStore(doomed);
      doomedStore.commit(catalog);
      doomed.losePowerAfter(seed % 10);
      boolean acknowledged = catchThrowable(() -> doomedStore.commit(next)) == null;
      assertThat(new CatalogStore(doomed.reboot()).load().orElseThrow())
          .isIn(acknowledged ? List.of(next) : List.of(catalog, next));
    }
  }

  @Test
  void keepsCommittingWhileSomethingElseTakesAllFreeSpace() throws IOException {
    Catalog latest = catalog;
    store.commit(latest);
    for (int i = 0; i < 20; i++) {
      disk.limitFreeBytes(0);
      latest = latest.nextEpoch();
      store.commit(latest);
    }
    assertThat(disk.list("catalog")).hasSize(2);
    assertThat(new CatalogStore(disk.reboot()).load()).contains(latest);
  }

  @Test
  void reportsAFlippedBitAnywhere() throws IOException {
    store.commit(catalog);
    String path = "catalog/1.catalog";
    byte[] sound = disk.content(path);
    for (int offset = 0; offset < sound.length; offset++) {
      disk.flipBit(path, offset);
      assertThatThrownBy(store::load).hasMessageContaining(path + " is damaged");
      disk.setContent(path, sound);
    }
  }

  @Test
  void refusesDataWithNoCatalogRatherThanSweepIt() {
    disk.setContent("data/default/t/something", new byte[1]);
    assertThatThrownBy(store::load).hasMessageContaining("no catalog");
  }

  private static Catalog withOneOfEverything() {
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
    return catalog.setSwitch(Switch.MERGE, false).catalog();
  }
}
