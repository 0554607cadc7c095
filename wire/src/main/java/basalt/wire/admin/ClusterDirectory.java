package basalt.wire.admin;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.wire.client.PageSize;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.data.DataCalls;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the master and regions, starting from what a registry says. */
public final class ClusterDirectory {
  /** A server that takes longer over a question that needs no disk is taken for gone. */
  public static final Duration LOOKUP_TIMEOUT = Duration.ofSeconds(5);

  /** Sorts after the id in any region's name. */
  private static final Bytes LAST_ID = Bytes.of(",99999999999999999999");

  private final DataCalls data;
  private final ClusterRegistry registry;
  private volatile @Nullable RegionRoute meta;

  public ClusterDirectory(DataCalls data, ClusterRegistry registry) {
    this.data = data;
    this.registry = registry;
  }

  public CompletableFuture<String> master(Deadline deadline) {
    return registry.master(deadline.within(LOOKUP_TIMEOUT));
  }

  public CompletableFuture<RegionRoute> locate(
      TableName table, TablePosition position, Deadline deadline) {
    if (table.equals(TableName.META)) {
      meta = null;
      return meta(deadline);
    }
    return readMeta(
        route -> {
          // Asked for together, since most tables are not salted.
          CompletableFuture<Transport.ScanPage> unsalted =
              rowBefore(route, table, position, 0, deadline);
          return data.get(route, Get.of(Bytes.of(table.toString())), deadline)
              .thenCompose(
                  state -> {
                    Optional<Boolean> isEnabled = MetaReader.isEnabled(state);
                    // The meta of HBase 1 has no rows for tables.
                    if (isEnabled.isEmpty() && !data.isToAnyHbase()) {
                      throw table.notFound();
                    }
                    if (!isEnabled.orElse(true)) {
                      throw table.disabled();
                    }
                    int buckets = MetaReader.saltBuckets(state);
                    return (buckets == 0
                            ? unsalted
                            : rowBefore(route, table, position, buckets, deadline))
                        .thenApply(
                            page -> {
                              if (isEnabled.isEmpty() && page.rows().isEmpty()) {
                                throw table.notFound();
                              }
                              return routeIn(page, table, position);
                            });
                  });
        },
        deadline);
  }

  private static RegionRoute routeIn(
      Transport.ScanPage page, TableName table, TablePosition position) {
    return page.rows().stream()
        .flatMap(row -> MetaReader.toLocation(row).stream())
        .filter(location -> position.isIn(location.region()))
        .findFirst()
        .map(location -> RegionRoute.to(location.region(), location.server().address()))
        .orElseThrow(
            () ->
                ErrorCode.NOT_SERVING.exception(
                    "No server has row '%s' of table %s just now.", position.key().brief(), table));
  }

  /** Reads the row of the last region that starts before the position. */
  private CompletableFuture<Transport.ScanPage> rowBefore(
      RegionRoute metaRoute,
      TableName table,
      TablePosition position,
      int buckets,
      Deadline deadline) {
    Bytes prefix = position.bucketOf(buckets).prefix();
    Bytes key =
        position.below() && position.key().isEmpty()
            ? prefix.prefixEnd()
            : prefix.concat(position.key());
    KeyRange all = MetaReader.regionsOf(table);
    Bytes end =
        position.below() && key.isEmpty()
            ? all.end()
            : Bytes.of(table + ",").concat(key).concat(position.below() ? Bytes.of(",") : LAST_ID);
    return data.openScan(
            metaRoute,
            Scan.of(new KeyRange(all.start(), end)).reverse().withLimit(1),
            PageSize.DEFAULT,
            deadline)
        .thenApply(
            page -> {
              // HBase before 1.4 knows no limit of rows.
              if (page.isOpen()) {
                data.closeScan(metaRoute, page.scannerId());
              }
              return page;
            });
  }

  /** Returns the rows of {@code hbase:meta} in a range. */
  public CompletableFuture<List<Row>> scanMeta(Scan scan, Deadline deadline) {
    return readMeta(
            route ->
                data.openScan(route, scan, PageSize.DEFAULT, deadline)
                    .thenCompose(page -> readOn(route, page, 0, new ArrayList<>(), deadline)),
            deadline)
        .thenApply(ClusterDirectory::joinParts);
  }

  private CompletableFuture<List<Row>> readOn(
      RegionRoute route,
      Transport.ScanPage page,
      long callNumber,
      List<Row> rows,
      Deadline deadline) {
    rows.addAll(page.rows());
    return !page.isOpen()
        ? CompletableFuture.completedFuture(rows)
        : data.nextPage(
                route, page.scannerId(), callNumber, Integer.MAX_VALUE, PageSize.DEFAULT, deadline)
            .thenCompose(next -> readOn(route, next, callNumber + 1, rows, deadline));
  }

  private <T> CompletableFuture<T> readMeta(
      Function<RegionRoute, CompletableFuture<T>> read, Deadline deadline) {
    return meta(deadline)
        .thenCompose(read)
        .whenComplete(
            (result, failure) -> {
              if (failure != null) {
                meta = null;
              }
            });
  }

  private CompletableFuture<RegionRoute> meta(Deadline deadline) {
    RegionRoute known = meta;
    return known != null
        ? CompletableFuture.completedFuture(known)
        : registry
            .metaServer(deadline.within(LOOKUP_TIMEOUT))
            .thenApply(
                server -> {
                  RegionRoute found = RegionRoute.to(RegionInfo.META, server);
                  meta = found;
                  return found;
                });
  }

  private static List<Row> joinParts(List<Row> parts) {
    Map<Bytes, List<Cell>> rows = new LinkedHashMap<>();
    parts.forEach(
        part -> rows.computeIfAbsent(part.key(), key -> new ArrayList<>()).addAll(part.cells()));
    return rows.entrySet().stream().map(row -> new Row(row.getKey(), row.getValue())).toList();
  }

  static BasaltException noMaster() {
    return ErrorCode.UNAVAILABLE.exception("The cluster has no master just now.");
  }

  static BasaltException noMeta() {
    return ErrorCode.UNAVAILABLE.exception("No server has hbase:meta just now.");
  }
}
