package basalt.server.dispatch;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.wire.admin.MetaReader;
import basalt.wire.admin.MetaRows;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Finds the virtual regions of salted tables in {@code hbase:meta}. Safe for many threads. */
public final class VirtualRegions {
  private static final int MAX_KNOWN = 10_000;
  private static final Selection AS_STOCK_CLIENTS =
      Selection.builder().family(MetaRows.INFO).build();

  private final Supplier<Database> database;

  /** A name always means the same range, so a client may go on using it after the next cut. */
  private final Map<Bytes, KeyRange> rangesByName = new ConcurrentHashMap<>();

  public VirtualRegions(Supplier<Database> database) {
    this.database = database;
  }

  /** Returns those of a table, in key order. */
  public List<RegionLocation> of(TableName table) {
    // These ends are in order both by their bytes and in meta's own way.
    KeyRange keys = new KeyRange(Bytes.of(table + ",,"), Bytes.of(table + "-"));
    try (RowScanner rows =
        database.get().table(TableName.META).scan(Scan.of(keys).select(AS_STOCK_CLIENTS))) {
      return rows.stream().flatMap(row -> MetaReader.toAnyLocation(row).stream()).toList();
    }
  }

  /** Returns the keys of the one with this full name. It may block. */
  KeyRange rangeOf(Bytes name) {
    KeyRange known = rangesByName.get(name);
    if (known != null) {
      return known;
    }
    RegionInfo whole = RegionInfo.virtual(RegionInfo.tableOf(name));
    KeyRange range = name.equals(whole.name()) ? whole.range() : lookUp(name);
    if (rangesByName.size() >= MAX_KNOWN) {
      rangesByName.clear();
    }
    rangesByName.put(name, range);
    return range;
  }

  private KeyRange lookUp(Bytes name) {
    return MetaReader.toAnyLocation(
            database.get().table(TableName.META).get(new Get(name, AS_STOCK_CLIENTS)))
        .orElseThrow(
            () ->
                ErrorCode.NOT_SERVING.exception(
                    "Region %s is not served. Its salted table has been cut anew.", name.brief()))
        .region()
        .range();
  }
}
