package basalt.wire.remote;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.admin.Admin;
import basalt.wire.admin.ClusterDirectory;
import basalt.wire.admin.MasterCalls;
import basalt.wire.admin.RemoteAdmin;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.PageSize;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.RpcClient;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.data.ClientService;
import basalt.wire.data.DataCalls;
import basalt.wire.request.Deadline;
import basalt.wire.request.EndpointCall;
import basalt.wire.security.Login;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Calls over HBase's RPC, to Basalt or to HBase 2.5 and later. */
public final class RemoteTransport implements Transport {

  /** The first call is not retried, and also waits for classes to load, for TLS and for a login. */
  private static final Duration FIRST_CALL_TIMEOUT = Duration.ofSeconds(20);

  private final RpcClient rpc;
  private final List<String> addresses;
  private final DataCalls data;
  private final ClusterDirectory directory;

  private RemoteTransport(RpcClient rpc, List<String> addresses, String service) {
    this.rpc = rpc;
    this.addresses = addresses;
    data = new DataCalls(rpc, service);
    directory = new ClusterDirectory(rpc, addresses);
  }

  /** Returns the transport of a node, which asks its own {@code host:port} where things are. */
  public static RemoteTransport through(ClientRuntime runtime, String ownAddress, Login login) {
    return new RemoteTransport(
        new RpcClient(runtime, login), List.of(ownAddress), ClientService.NAME_FOR_NODES);
  }

  /** Returns a transport on a node's connections, which other nodes treat as this user's. */
  public RemoteTransport actingFor(String user) {
    return new RemoteTransport(rpc.actingFor(user), addresses, data.service());
  }

  /** Tries each {@code host:port} once, and fails unless one of them answers. */
  public static RemoteTransport connect(List<String> addresses, Login login) {
    RemoteTransport transport =
        new RemoteTransport(
            new RpcClient(ClientRuntime.remote(), login), addresses, ClientService.NAME);
    BasaltException failure =
        ErrorCode.INVALID_ARGUMENT.exception("Connecting takes at least one address.");
    for (int i = 0; i < addresses.size(); i++) {
      try {
        BasaltException.await(
            transport.directory.discover(transport.runtime().deadlineAfter(FIRST_CALL_TIMEOUT)));
        return transport;
      } catch (BasaltException e) {
        failure = e;
      }
    }
    transport.close();
    throw failure;
  }

  @Override
  public ClientRuntime runtime() {
    return rpc.runtime();
  }

  @Override
  public Admin admin(Retrier retrier) {
    return new RemoteAdmin(new MasterCalls(rpc, directory, retrier));
  }

  @Override
  public CompletableFuture<RegionRoute> locate(
      TableName table, TablePosition position, Deadline deadline) {
    return directory.locate(table, position, deadline.within(ClusterDirectory.LOOKUP_TIMEOUT));
  }

  @Override
  public CompletableFuture<Row> get(RegionRoute route, Get get, Deadline deadline) {
    return data.get(route, get, deadline);
  }

  @Override
  public CompletableFuture<List<Outcome<Row>>> getAll(List<Routed<Get>> gets, Deadline deadline) {
    return data.getAll(gets, deadline);
  }

  @Override
  public CompletableFuture<List<Outcome<WriteResult>>> writeAll(
      List<Routed<Write>> writes, Deadline deadline) {
    return data.writeAll(writes, deadline);
  }

  @Override
  public CompletableFuture<ScanPage> openScan(
      RegionRoute route, Scan scan, PageSize size, Deadline deadline) {
    return data.openScan(route, scan, size, deadline);
  }

  @Override
  public CompletableFuture<ScanPage> nextPage(
      RegionRoute route,
      long scannerId,
      long callNumber,
      int rowLimit,
      PageSize size,
      Deadline deadline) {
    return data.nextPage(route, scannerId, callNumber, rowLimit, size, deadline);
  }

  @Override
  public CompletableFuture<Bytes> invoke(RegionRoute route, EndpointCall call, Deadline deadline) {
    return data.invoke(route, call, deadline);
  }

  @Override
  public void closeScan(RegionRoute route, long scannerId) {
    data.closeScan(route, scannerId);
  }

  @Override
  public void close() {
    rpc.close();
  }
}
