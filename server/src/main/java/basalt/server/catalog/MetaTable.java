package basalt.server.catalog;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.master.Catalog;
import basalt.master.TableEntry;
import basalt.wire.admin.MetaRows;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** One catalog as the rows of {@code hbase:meta}. Immutable, so a scan never sees half a change. */
public final class MetaTable {
  public static final MetaTable EMPTY =
      new MetaTable(
          new TreeMap<>(),
          region -> {
            throw region.table().notFound();
          },
          0);

  private final NavigableMap<Bytes, TableRows> tables;

  private final Function<RegionInfo, RegionLocation> locations;

  /**
   * One table's part.
   *
   * @param rows each row's region, or none for the table's own row
   */
  private record TableRows(
      TableEntry entry,
      NavigableMap<MetaKey, Optional<RegionInfo>> rows,
      Map<Bytes, RegionInfo> byEncodedName) {}

  private final long timestamp;

  private MetaTable(
      NavigableMap<Bytes, TableRows> tables,
      Function<RegionInfo, RegionLocation> locations,
      long timestamp) {
    this.tables = tables;
    this.locations = locations;
    this.timestamp = timestamp;
  }

  /** Returns the view of a later state. Unchanged tables share their keys. */
  public MetaTable update(
      Catalog catalog, Function<RegionInfo, RegionLocation> newLocations, long nowMillis) {
    NavigableMap<Bytes, TableRows> updated = new TreeMap<>();
    for (TableEntry table : catalog.tables().values()) {
      Bytes name = Bytes.of(table.name().toString());
      TableRows old = tables.get(name);
      boolean unchanged = old != null && table.equals(old.entry());
      updated.put(name, unchanged ? old : rowsOf(table));
    }
    return new MetaTable(updated, newLocations, nowMillis);
  }

  public Optional<RegionInfo> findRegion(Bytes fullOrEncodedName) {
    MetaKey key = MetaKey.of(fullOrEncodedName);
    return key.id() == null
        ? tables.values().stream()
            .flatMap(table -> Stream.ofNullable(table.byEncodedName().get(fullOrEncodedName)))
            .findFirst()
        : Optional.ofNullable(tables.get(key.table()))
            .flatMap(table -> table.rows().getOrDefault(key, Optional.empty()))
            .filter(region -> !RegionInfo.isVirtual(fullOrEncodedName));
  }

  /** Returns the rows in a range, whose ends are in meta's own order. */
  public Iterator<Row> rows(KeyRange range, boolean reversed) {
    return rows(range, reversed, Map.of());
  }

  /** The same, with these virtual regions in place of all other regions of their salted tables. */
  public Iterator<Row> rows(
      KeyRange range, boolean reversed, Map<TableName, VirtualLayout> layouts) {
    MetaKey start = MetaKey.of(range.start());
    MetaKey end = range.end().isEmpty() ? null : MetaKey.of(range.end());
    if (end != null && end.compareTo(start) <= 0) {
      return Collections.emptyIterator();
    }
    NavigableMap<Bytes, TableRows> covered =
        end == null
            ? tables.tailMap(start.table(), true)
            : tables.subMap(start.table(), true, end.table(), true);
    Iterator<TableRows> remainingTables = directed(covered, reversed);
    return new Iterator<>() {
      private Iterator<Row> remainingRows = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        while (!remainingRows.hasNext() && remainingTables.hasNext()) {
          TableRows table = remainingTables.next();
          TableEntry entry = table.entry();
          VirtualLayout layout =
              entry.schema().saltBuckets() > 0 ? layouts.get(entry.name()) : null;
          NavigableMap<MetaKey, Optional<RegionInfo>> rows =
              (layout == null ? table.rows() : layout.rows()).tailMap(start, true);
          remainingRows =
              rowsOf(
                  entry,
                  region ->
                      layout == null
                          ? locate(entry, region)
                          : layout.locate(region, entry, locations),
                  directed(end == null ? rows : rows.headMap(end, false), reversed));
        }
        return remainingRows.hasNext();
      }

      @Override
      public Row next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return remainingRows.next();
      }
    };
  }

  private Iterator<Row> rowsOf(
      TableEntry table,
      Function<RegionInfo, RegionLocation> locator,
      Iterator<Optional<RegionInfo>> regions) {
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return regions.hasNext();
      }

      @Override
      public Row next() {
        return regions
            .next()
            .map(region -> MetaRows.region(locator.apply(region), timestamp))
            .orElseGet(
                () ->
                    MetaRows.table(
                        table.name(), table.enabled(), table.schema().saltBuckets(), timestamp));
      }
    };
  }

  /** The virtual region of a whole table is served by the node of its table's first region. */
  private RegionLocation locate(TableEntry table, RegionInfo region) {
    if (!region.equals(RegionInfo.virtual(table.name()))) {
      return locations.apply(region);
    }
    RegionLocation first = locations.apply(table.regions().get(0));
    return new RegionLocation(region, first.server(), first.epoch(), table.enabled());
  }

  private static TableRows rowsOf(TableEntry table) {
    NavigableMap<MetaKey, Optional<RegionInfo>> rows = new TreeMap<>();
    Map<Bytes, RegionInfo> byEncodedName = new HashMap<>();
    rows.put(MetaKey.of(Bytes.of(table.name().toString())), Optional.empty());
    if (table.schema().saltBuckets() > 0) {
      RegionInfo virtual = RegionInfo.virtual(table.name());
      rows.put(MetaKey.of(virtual.name()), Optional.of(virtual));
    }
    for (RegionInfo region : table.regions()) {
      rows.put(MetaKey.of(region.name()), Optional.of(region));
      byEncodedName.put(Bytes.of(region.encodedName()), region);
    }
    return new TableRows(table, rows, byEncodedName);
  }

  private static <K, V> Iterator<V> directed(NavigableMap<K, V> map, boolean reversed) {
    return (reversed ? map.descendingMap() : map).values().iterator();
  }
}
