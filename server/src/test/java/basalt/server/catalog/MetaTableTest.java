package basalt.server.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.master.Catalog;
import basalt.master.TableChanges;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetaTableTest {
  private static final ServerName SERVER = new ServerName("127.0.0.1", 16020, 7);

  // In byte order, "t-1" would fall among the regions of "t", and "a!" before "a,".
  private static final List<String> TABLES = List.of("t", "t-1", "s");
  private static final List<Bytes> SPLITS =
      Stream.of("!", "a", "a!", "a,b").map(Bytes::of).toList();

  private final Catalog catalog = catalog();
  private final MetaTable meta = MetaTable.EMPTY.update(catalog, locations(catalog), 1);

  @Test
  void aLookupFindsTheRegionOfAnyRow() {
    for (String table : TABLES) {
      for (String row : List.of(" ", "!", "a", "a ", "a!", "a,", "a,b", "a,b,9", "z")) {
        KeyRange lookup =
            new KeyRange(
                Bytes.of(table + ",,"),
                Bytes.of(table + "," + row + ",99999999999999").successor());
        RegionInfo expected =
            catalog.table(TableName.of(table)).regions().stream()
                .filter(region -> region.range().contains(Bytes.of(row)))
                .findFirst()
                .orElseThrow();
        assertThat(meta.rows(lookup, true).next().key()).isEqualTo(expected.name());
      }
    }
  }

  @Test
  void aListingHasExactlyTheRegionsOfItsTableInOrder() {
    assertThat(keys(new KeyRange(Bytes.of("t,,"), Bytes.of("t ,,")), false))
        .isEqualTo(
            catalog.table(TableName.of("t")).regions().stream().map(RegionInfo::name).toList());
    assertThat(keys(new KeyRange(Bytes.of("r,,"), Bytes.of("r ,,")), false)).isEmpty();
  }

  @Test
  void eachKeyCanBeReadAloneAndResumedAfter() {
    List<Bytes> all = keys(KeyRange.ALL, false);
    assertThat(all).hasSize(TABLES.size() * (SPLITS.size() + 2));
    for (int i = 0; i < all.size(); i++) {
      Bytes key = all.get(i);
      assertThat(keys(new KeyRange(key, key.successor()), true)).containsExactly(key);
      assertThat(keys(new KeyRange(key.successor(), Bytes.EMPTY), false))
          .isEqualTo(all.subList(i + 1, all.size()));
      assertThat(keys(new KeyRange(key.successor(), key), false)).isEmpty();
    }
    List<Bytes> backwards = keys(KeyRange.ALL, true);
    Collections.reverse(backwards);
    assertThat(backwards).isEqualTo(all);
  }

  @Test
  void aScanKeepsItsCatalogWhileLaterOnesSeeTheChange() {
    Iterator<Row> before = meta.rows(KeyRange.ALL, false);
    Catalog changed = TableChanges.disable(catalog, TableName.of("s")).catalog();
    Iterator<Row> after = meta.update(changed, locations(changed), 2).rows(KeyRange.ALL, false);
    assertThat(after.next().value("table", "state"))
        .isNotEqualTo(before.next().value("table", "state"));
    assertThat(before.next().value("info", "state")).contains(Bytes.of("OPEN"));
    assertThat(after.next().value("info", "state")).contains(Bytes.of("CLOSED"));
  }

  @Test
  void findsARegionByEitherName() {
    for (RegionInfo region : catalog.liveRegions()) {
      assertThat(meta.findRegion(region.name())).contains(region);
      assertThat(meta.findRegion(Bytes.of(region.encodedName()))).contains(region);
    }
    assertThat(meta.findRegion(Bytes.of("t"))).isEmpty();
    assertThat(meta.findRegion(Bytes.of("t,,1"))).isEmpty();
  }

  private static Function<RegionInfo, RegionLocation> locations(Catalog of) {
    return region ->
        new RegionLocation(region, SERVER, 1, of.table(region.table()).isOnline(region));
  }

  private List<Bytes> keys(KeyRange range, boolean reversed) {
    List<Bytes> keys = new ArrayList<>();
    meta.rows(range, reversed).forEachRemaining(row -> keys.add(row.key()));
    return keys;
  }

  private static Catalog catalog() {
    Catalog catalog = Catalog.empty("cluster").nextEpoch();
    for (String table : TABLES) {
      catalog =
          TableChanges.create(catalog, TableSchema.of(table, FamilySchema.of("f")), SPLITS)
              .catalog();
    }
    return catalog;
  }
}
