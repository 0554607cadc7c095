package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Row;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The rows of {@code hbase:meta}, as clients expect them. */
public final class MetaRows {
  /** The family in which stock clients look for regions. */
  public static final Bytes INFO = Bytes.of("info");

  private static final Bytes TABLE = Bytes.of("table");

  public static final TableSchema SCHEMA =
      TableSchema.of(
              TableName.META.toString(),
              FamilySchema.of(INFO.toText()),
              FamilySchema.of("rep_barrier"),
              FamilySchema.of(TABLE.toText()))
          .with("IS_META", "true");

  /** Starts the qualifiers, in the family {@code table}, that only salted tables have. */
  static final String SALTED = "salted.";

  private MetaRows() {}

  /**
   * Returns the row that says where a region is. Its key is the region's name. Those of a salted
   * table have their columns where stock clients do not look, since they are shown a virtual
   * region.
   */
  public static Row region(RegionLocation location, long timestamp) {
    Bytes key = location.region().name();
    ServerName server = location.server();
    SortedMap<String, Bytes> columns = new TreeMap<>();
    columns.put(
        "regioninfo", LocationMessages.withMagic(LocationMessages.encode(location.region())));
    columns.put("seqnumDuringOpen", Bytes.of(location.epoch()));
    columns.put("server", Bytes.of(server.address()));
    columns.put("serverstartcode", Bytes.of(server.startCode()));
    columns.put("sn", Bytes.of(server.toString()));
    columns.put("state", Bytes.of(location.online() ? "OPEN" : "CLOSED"));
    return location.region().bucket().isSalted()
        ? row(key, TABLE, SALTED, columns, timestamp)
        : row(key, INFO, "", columns, timestamp);
  }

  /** Returns the row that says whether a table is enabled. Its key is the table's name. */
  public static Row table(TableName name, boolean enabled, int buckets, long timestamp) {
    Bytes state = Bytes.wrap(LocationMessages.tableState(enabled).toByteArray());
    SortedMap<String, Bytes> columns = new TreeMap<>(Map.of("state", state));
    if (buckets > 0) {
      columns.put(SALTED + "buckets", Bytes.of(buckets));
    }
    return row(Bytes.of(name.toString()), TABLE, "", columns, timestamp);
  }

  private static Row row(
      Bytes key, Bytes family, String prefix, Map<String, Bytes> columns, long timestamp) {
    List<Cell> cells = new ArrayList<>();
    columns.forEach(
        (qualifier, value) ->
            cells.add(
                new Cell(
                    key, family, Bytes.of(prefix + qualifier), timestamp, CellType.PUT, value)));
    return new Row(key, cells);
  }
}
