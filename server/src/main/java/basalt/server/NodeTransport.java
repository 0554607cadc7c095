package basalt.server;

import basalt.api.Bytes;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.admin.Admin;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.PageSize;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.request.Deadline;
import basalt.wire.request.EndpointCall;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A cluster as one of its nodes sees it: its own regions in process, the rest by the network. */
record NodeTransport(String address, Transport own, Transport others) implements Transport {
  private Transport to(RegionRoute route) {
    return route.address().equals(address) ? own : others;
  }

  @Override
  public ClientRuntime runtime() {
    return own.runtime();
  }

  @Override
  public Admin admin(Retrier retrier) {
    return others.admin(retrier);
  }

  @Override
  public CompletableFuture<RegionRoute> locate(
      TableName table, TablePosition position, Deadline deadline) {
    return others.locate(table, position, deadline);
  }

  @Override
  public CompletableFuture<Row> get(RegionRoute route, Get get, Deadline deadline) {
    return to(route).get(route, get, deadline);
  }

  @Override
  public CompletableFuture<List<Outcome<Row>>> getAll(List<Routed<Get>> gets, Deadline deadline) {
    return to(gets.get(0).route()).getAll(gets, deadline);
  }

  @Override
  public CompletableFuture<List<Outcome<WriteResult>>> writeAll(
      List<Routed<Write>> writes, Deadline deadline) {
    return to(writes.get(0).route()).writeAll(writes, deadline);
  }

  @Override
  public CompletableFuture<ScanPage> openScan(
      RegionRoute route, Scan scan, PageSize size, Deadline deadline) {
    return to(route).openScan(route, scan, size, deadline);
  }

  @Override
  public CompletableFuture<ScanPage> nextPage(
      RegionRoute route,
      long scannerId,
      long callNumber,
      int rowLimit,
      PageSize size,
      Deadline deadline) {
    return to(route).nextPage(route, scannerId, callNumber, rowLimit, size, deadline);
  }

  @Override
  public CompletableFuture<Bytes> invoke(RegionRoute route, EndpointCall call, Deadline deadline) {
    return to(route).invoke(route, call, deadline);
  }

  @Override
  public void closeScan(RegionRoute route, long scannerId) {
    to(route).closeScan(route, scannerId);
  }

  @Override
  public void close() {
    try (others) {
      own.close();
    }
  }
}
