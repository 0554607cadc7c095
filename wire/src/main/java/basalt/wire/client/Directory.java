package basalt.wire.client;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.wire.admin.MetaReader;
import basalt.wire.data.ClientService;
import basalt.wire.data.DataCalls;
import basalt.wire.request.Deadline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;
import org.jspecify.annotations.Nullable;

/** Finds the master and regions, starting from any servers that the user named. */
public final class Directory {
  private static final String SERVICE = "ClientMetaService";

  /** Sorts after the id in any region's name. */
  private static final Bytes LAST_ID = Bytes.of(",99999999999999999999");

  private final RpcClient rpc;
  private final DataCalls data;
  private final AtomicInteger failures = new AtomicInteger();

  /** Those the user named, then those they told of. */
  private volatile List<String> servers;

  private volatile @Nullable Route meta;

  Directory(RpcClient rpc, List<String> seeds) {
    this.rpc = rpc;
    this.data = new DataCalls(rpc, ClientService.NAME);
    this.servers = List.copyOf(seeds);
  }

  /** Learns of the cluster's other servers, so that the ones named may later go. */
  CompletableFuture<List<String>> discover(Deadline deadline) {
    return ask(
            "GetBootstrapNodes",
            RegistryProtos.GetBootstrapNodesRequest.getDefaultInstance(),
            RegistryProtos.GetBootstrapNodesResponse.parser(),
            deadline)
        .thenApply(
            nodes ->
                servers =
                    Stream.concat(
                            servers.stream(),
                            nodes.getServerNameList().stream().map(Directory::addressOf))
                        .distinct()
                        .toList());
  }

  public CompletableFuture<String> master(Deadline deadline) {
    return ask(
            "GetActiveMaster",
            RegistryProtos.GetActiveMasterRequest.getDefaultInstance(),
            RegistryProtos.GetActiveMasterResponse.parser(),
            deadline.within(RemoteTransport.LOOKUP_TIMEOUT))
        .thenApply(
            response -> {
              if (!response.hasServerName()) {
                throw ErrorCode.UNAVAILABLE.exception("The cluster has no master just now.");
              }
              return addressOf(response.getServerName());
            });
  }

  CompletableFuture<Route> locate(TableName table, Spot spot, Deadline deadline) {
    if (table.equals(TableName.META)) {
      meta = null;
      return meta(deadline);
    }
    return readMeta(
        route -> {
          // Asked for together, since most tables are not salted.
          CompletableFuture<Transport.ScanPage> unsalted =
              rowBefore(route, table, spot, 0, deadline);
          return data.get(route, Get.of(Bytes.of(table.toString())), deadline)
              .thenCompose(
                  state -> {
                    if (!MetaReader.isEnabled(state).orElseThrow(table::notFound)) {
                      throw table.disabled();
                    }
                    int buckets = MetaReader.saltBuckets(state);
                    return buckets == 0
                        ? unsalted
                        : rowBefore(route, table, spot, buckets, deadline);
                  })
              .thenApply(
                  page ->
                      page.rows().stream()
                          .flatMap(row -> MetaReader.toLocation(row).stream())
                          .filter(location -> spot.isIn(location.region()))
                          .findFirst()
                          .map(location -> Route.to(location.region(), location.server().address()))
                          .orElseThrow(
                              () ->
                                  ErrorCode.NOT_SERVING.exception(
                                      "No server has row '%s' of table %s just now.",
                                      spot.key().brief(), table)));
        },
        deadline);
  }

  /** Reads the row of the last region that starts before the spot. */
  private CompletableFuture<Transport.ScanPage> rowBefore(
      Route metaRoute, TableName table, Spot spot, int buckets, Deadline deadline) {
    Bytes prefix = spot.bucketOf(buckets).prefix();
    Bytes key =
        spot.below() && spot.key().isEmpty() ? prefix.prefixEnd() : prefix.concat(spot.key());
    KeyRange all = MetaReader.regionsOf(table);
    Bytes end =
        spot.below() && key.isEmpty()
            ? all.end()
            : Bytes.of(table + ",").concat(key).concat(spot.below() ? Bytes.of(",") : LAST_ID);
    return data.openScan(
        metaRoute,
        Scan.of(new KeyRange(all.start(), end)).reverse().withLimit(1),
        PageSize.DEFAULT,
        deadline);
  }

  /** Returns the rows of {@code hbase:meta} in a range. */
  public CompletableFuture<List<Row>> scanMeta(Scan scan, Deadline deadline) {
    return readMeta(
            route ->
                data.openScan(route, scan, PageSize.DEFAULT, deadline)
                    .thenCompose(page -> readOn(route, page, 0, new ArrayList<>(), deadline)),
            deadline)
        .thenApply(Directory::joinParts);
  }

  private CompletableFuture<List<Row>> readOn(
      Route route, Transport.ScanPage page, long callNumber, List<Row> rows, Deadline deadline) {
    rows.addAll(page.rows());
    return !page.isOpen()
        ? CompletableFuture.completedFuture(rows)
        : data.nextPage(
                route, page.scannerId(), callNumber, Integer.MAX_VALUE, PageSize.DEFAULT, deadline)
            .thenCompose(next -> readOn(route, next, callNumber + 1, rows, deadline));
  }

  private <T> CompletableFuture<T> readMeta(
      Function<Route, CompletableFuture<T>> read, Deadline deadline) {
    return meta(deadline)
        .thenCompose(read)
        .whenComplete(
            (result, failure) -> {
              if (failure != null) {
                meta = null;
              }
            });
  }

  private CompletableFuture<Route> meta(Deadline deadline) {
    Route known = meta;
    return known != null
        ? CompletableFuture.completedFuture(known)
        : ask(
                "GetMetaRegionLocations",
                RegistryProtos.GetMetaRegionLocationsRequest.getDefaultInstance(),
                RegistryProtos.GetMetaRegionLocationsResponse.parser(),
                deadline.within(RemoteTransport.LOOKUP_TIMEOUT))
            .thenApply(
                response -> {
                  Route found =
                      response.getMetaLocationsList().stream()
                          .filter(
                              location ->
                                  location.hasServerName()
                                      && location.getRegionInfo().getReplicaId() == 0)
                          .findFirst()
                          .map(
                              location ->
                                  Route.to(RegionInfo.META, addressOf(location.getServerName())))
                          .orElseThrow(
                              () ->
                                  ErrorCode.UNAVAILABLE.exception(
                                      "No server has hbase:meta just now."));
                  meta = found;
                  return found;
                });
  }

  /** Each failure moves on to the next server. */
  private <M extends Message> CompletableFuture<M> ask(
      String method, Message request, Parser<M> parser, Deadline deadline) {
    List<String> known = servers;
    int turn = failures.get();
    return rpc.ask(
            known.get(Math.floorMod(turn, known.size())),
            SERVICE,
            method,
            request,
            parser,
            deadline)
        .whenComplete(
            (response, failure) -> {
              if (failure != null) {
                failures.compareAndSet(turn, turn + 1);
              }
            });
  }

  private static List<Row> joinParts(List<Row> parts) {
    Map<Bytes, List<Cell>> rows = new LinkedHashMap<>();
    parts.forEach(
        part -> rows.computeIfAbsent(part.key(), key -> new ArrayList<>()).addAll(part.cells()));
    return rows.entrySet().stream().map(row -> new Row(row.getKey(), row.getValue())).toList();
  }

  private static String addressOf(HBaseProtos.ServerName server) {
    return server.getHostName() + ":" + server.getPort();
  }
}
