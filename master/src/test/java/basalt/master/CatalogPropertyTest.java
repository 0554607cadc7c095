package basalt.master;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Snapshot;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random histories of transitions, with the invariants checked after each. */
class CatalogPropertyTest {
  private static final List<String> FAMILIES = List.of("a", "b", "c");

  @Property(tries = 200, seed = "1")
  void everyHistoryKeepsTheInvariants(@ForAll long seed) {
    Random random = new Random(seed);
    Catalog catalog = Catalog.empty("cluster").nextEpoch();
    Set<Long> regionIdsEver = new HashSet<>();
    Set<Long> familyIdsEver = new HashSet<>();

    int accepted = 0;
    for (int step = 0; step < 200; step++) {
      CatalogChange change;
      try {
        change = randomChange(random, catalog);
      } catch (BasaltException refusal) {
        assertThat(refusal.code().isRetriable()).isFalse();
        continue;
      }
      accepted++;
      change.targets().forEach(region -> assertThat(regionIdsEver.add(region.id())).isTrue());
      checkChange(catalog, change, familyIdsEver);
      catalog =
          switch (random.nextInt(10)) {
            case 0 -> catalog.afterFailed(change);
            case 1 -> catalog.nextEpoch(); // The master died before it could commit.
            default -> change.catalog();
          };
      catalog.tables().values().forEach(table -> checkCoversEveryKeyOnce(table.layout()));
      catalog.snapshots().values().forEach(snapshot -> checkCoversEveryKeyOnce(snapshot.layout()));
    }
    assertThat(accepted).isPositive();
  }

  private static void checkChange(Catalog before, CatalogChange change, Set<Long> familyIdsEver) {
    Set<RegionInfo> old = new HashSet<>(before.liveRegions());
    List<RegionInfo> added = new ArrayList<>(change.catalog().liveRegions());
    added.removeAll(old);
    assertThat(change.targets()).containsExactlyInAnyOrderElementsOf(added);
    assertThat(old.containsAll(change.sources())).isTrue();
    if (change.sources().isEmpty()) {
      // Only a snapshot may bring back a family id, and with it that family's data.
      Set<Long> newIds = familyIds(change.catalog());
      newIds.removeAll(familyIds(before));
      newIds.forEach(id -> assertThat(familyIdsEver.add(id)).isTrue());
    }
  }

  private static Set<Long> familyIds(Catalog catalog) {
    return catalog.tables().values().stream()
        .flatMap(table -> table.layout().familyIds().values().stream())
        .collect(Collectors.toCollection(HashSet::new));
  }

  private static void checkCoversEveryKeyOnce(TableShape layout) {
    Bytes next = Bytes.EMPTY;
    for (RegionInfo region : layout.regions()) {
      assertThat(region.range().start()).isEqualTo(next);
      assertThat(region.range().isEmpty()).isFalse();
      assertThat(region.table()).isEqualTo(layout.schema().name());
      next = region.range().end();
    }
    assertThat(next).isEqualTo(Bytes.EMPTY);
    assertThat(layout.familyIds().keySet())
        .isEqualTo(
            layout.schema().families().stream()
                .map(FamilySchema::name)
                .collect(Collectors.toSet()));
  }

  private static CatalogChange randomChange(Random random, Catalog catalog) {
    TableName table = TableName.of("t" + random.nextInt(2));
    FamilySchema family = FamilySchema.of(FAMILIES.get(random.nextInt(FAMILIES.size())));
    String snapshot = "s" + random.nextInt(2);
    Bytes key = Bytes.of("k" + random.nextInt(30));
    return switch (random.nextInt(20)) {
      case 0, 1 ->
          TableChanges.create(catalog, TableSchema.of(table.toString(), family), List.of(key));
      case 2 -> TableChanges.addFamily(catalog, table, family);
      case 3 -> TableChanges.deleteFamily(catalog, table, family.name());
      case 4 -> TableChanges.disable(catalog, table);
      case 5, 6 -> TableChanges.enable(catalog, table);
      case 7 -> TableChanges.truncate(catalog, table, random.nextBoolean());
      case 8 -> TableChanges.delete(catalog, table);
      case 9 -> SnapshotChanges.take(catalog, Snapshot.of(snapshot, table), 1);
      case 10 -> SnapshotChanges.cloneTo(catalog, snapshot, table, 1);
      case 11 -> SnapshotChanges.restore(catalog, snapshot, 1);
      case 12 -> SnapshotChanges.delete(catalog, snapshot);
      case 13 -> RegionChanges.truncate(catalog, anyRegion(random, catalog, table));
      case 14 ->
          RegionChanges.setAssigned(
              catalog, anyRegion(random, catalog, table), random.nextBoolean());
      case 15, 16 ->
          RegionChanges.merge(
              catalog,
              List.of(anyRegion(random, catalog, table), anyRegion(random, catalog, table)));
      default -> RegionChanges.split(catalog, anyRegion(random, catalog, table), key);
    };
  }

  private static RegionInfo anyRegion(Random random, Catalog catalog, TableName table) {
    List<RegionInfo> regions = catalog.table(table).regions();
    return regions.get(random.nextInt(regions.size()));
  }
}
