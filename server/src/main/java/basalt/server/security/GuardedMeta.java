package basalt.server.security;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.server.data.DataService;
import basalt.wire.data.DataPlane;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * {@code hbase:meta} as one user sees it. The regions of a table that the user has no right on are
 * not in it, since their names hold keys. Whether a named table exists is no secret.
 */
record GuardedMeta(DataService data, Rights rights) {
  private static final String WHAT = "find regions";

  /** Refuses a region of a forbidden table. Returns false if the key can be that of no row. */
  boolean admitsGet(Bytes key) {
    Optional<TableName> table = tableOf(key);
    if (key.toText().contains(",")) {
      table.ifPresent(name -> rights.requireSees(WHAT, name));
    }
    return table.isPresent();
  }

  /** Refuses a look-up in one forbidden table, which would otherwise seem not to exist. */
  DataPlane.Page openScan(Scan scan, DataPlane.PageLimits limits, DataPlane.PageSink sink) {
    Bytes start = scan.range().start();
    Bytes end = scan.range().end();
    tableOf(start)
        .filter(table -> start.startsWith(Bytes.of(table + ",")))
        .filter(
            table -> end.startsWith(Bytes.of(table + ",")) || end.startsWith(Bytes.of(table + " ")))
        .ifPresent(table -> rights.requireSees(WHAT, table));
    Predicate<Bytes> isShown =
        key ->
            (key.equals(start) && !key.toText().contains(","))
                || tableOf(key).filter(rights::sees).isPresent();
    return data.openWaitingScan(() -> data.readMeta(scan, isShown), null, limits, sink);
  }

  private static Optional<TableName> tableOf(Bytes key) {
    try {
      return Optional.of(RegionInfo.tableOf(key));
    } catch (BasaltException notATable) {
      return Optional.empty();
    }
  }
}
