package basalt.server.catalog;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerName;
import basalt.master.Catalog;
import basalt.master.TableEntry;
import basalt.wire.admin.MetaRows;
import java.util.Collections;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.TreeMap;
import java.util.function.Supplier;

/** One catalog as the rows of {@code hbase:meta}. Immutable, so a scan never sees half a change. */
public final class MetaTable {
  public static final MetaTable EMPTY = new MetaTable(new TreeMap<>());

  private final NavigableMap<Bytes, TableRows> tables;

  private record TableRows(TableEntry entry, NavigableMap<MetaKey, Supplier<Row>> rows) {}

  private MetaTable(NavigableMap<Bytes, TableRows> tables) {
    this.tables = tables;
  }

  /** Returns the view of a later catalog of the same master. Unchanged tables share their rows. */
  public MetaTable update(Catalog catalog, ServerName server, long nowMillis) {
    NavigableMap<Bytes, TableRows> updated = new TreeMap<>();
    for (TableEntry table : catalog.tables().values()) {
      Bytes name = Bytes.of(table.name().toString());
      TableRows old = tables.get(name);
      boolean unchanged = old != null && table.equals(old.entry());
      updated.put(name, unchanged ? old : rowsOf(table, server, catalog.epoch(), nowMillis));
    }
    return new MetaTable(updated);
  }

  /** Returns the rows in a range, whose ends are in meta's own order. */
  public Iterator<Row> rows(KeyRange range, boolean reversed) {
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
      private Iterator<Supplier<Row>> remainingRows = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        while (!remainingRows.hasNext() && remainingTables.hasNext()) {
          NavigableMap<MetaKey, Supplier<Row>> rows =
              remainingTables.next().rows().tailMap(start, true);
          remainingRows = directed(end == null ? rows : rows.headMap(end, false), reversed);
        }
        return remainingRows.hasNext();
      }

      @Override
      public Row next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return remainingRows.next().get();
      }
    };
  }

  private static TableRows rowsOf(TableEntry table, ServerName server, long epoch, long timestamp) {
    NavigableMap<MetaKey, Supplier<Row>> rows = new TreeMap<>();
    rows.put(
        MetaKey.of(Bytes.of(table.name().toString())),
        () -> MetaRows.table(table.name(), table.enabled(), timestamp));
    for (RegionInfo region : table.regions()) {
      RegionLocation location = new RegionLocation(region, server, epoch, table.isOnline(region));
      rows.put(MetaKey.of(region.name()), () -> MetaRows.region(location, timestamp));
    }
    return new TableRows(table, rows);
  }

  private static <K, V> Iterator<V> directed(NavigableMap<K, V> map, boolean reversed) {
    return (reversed ? map.descendingMap() : map).values().iterator();
  }
}
