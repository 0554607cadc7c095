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
import basalt.wire.Errors;
import basalt.wire.admin.Backlog;
import basalt.wire.admin.ClusterDirectory;
import basalt.wire.admin.ClusterRegistry;
import basalt.wire.admin.MasterCalls;
import basalt.wire.admin.ReadCheck;
import basalt.wire.admin.RemoteAdmin;
import basalt.wire.admin.RpcRegistry;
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
import java.util.function.Function;

/** Calls over HBase's RPC, to Basalt or to HBase. */
public final class RemoteTransport implements Transport {

  /** The first call is not retried, and also waits for classes to load, for TLS and for a login. */
  public static final Duration FIRST_CALL_TIMEOUT = Duration.ofSeconds(20);

  private final RpcClient rpc;
  private final Function<RpcClient, ClusterRegistry> registry;
  private final DataCalls data;
  private final ClusterDirectory directory;

  private RemoteTransport(DataCalls data, Function<RpcClient, ClusterRegistry> registry) {
    this.data = data;
    this.registry = registry;
    rpc = data.rpc();
    directory =
        new ClusterDirectory(
            new DataCalls(rpc, ClientService.NAME, data.isToAnyHbase()), registry.apply(rpc));
  }

  /** Returns the transport of a node, which asks its own {@code host:port} where things are. */
  public static RemoteTransport through(ClientRuntime runtime, String ownAddress, Login login) {
    return new RemoteTransport(
        new DataCalls(new RpcClient(runtime, login), ClientService.NAME_FOR_NODES, false),
        rpc -> new RpcRegistry(rpc, List.of(ownAddress)));
  }

  /** Returns a transport on a node's connections, which other nodes treat as this user's. */
  public RemoteTransport actingFor(String user) {
    return new RemoteTransport(
        new DataCalls(rpc.actingFor(user), data.service(), data.isToAnyHbase()), registry);
  }

  /** Tries each {@code host:port} once, and fails unless one has a {@link RpcRegistry}. */
  public static RemoteTransport connect(List<String> addresses, Login login) {
    RpcClient rpc = new RpcClient(ClientRuntime.remote(), login);
    RpcRegistry registry = new RpcRegistry(rpc, addresses);
    BasaltException failure =
        ErrorCode.INVALID_ARGUMENT.exception("Connecting takes at least one address.");
    for (int i = 0; i < addresses.size(); i++) {
      try {
        BasaltException.await(registry.discover(rpc.runtime().deadlineAfter(FIRST_CALL_TIMEOUT)));
        return new RemoteTransport(new DataCalls(rpc, ClientService.NAME, false), any -> registry);
      } catch (BasaltException e) {
        failure = e;
      }
    }
    rpc.close();
    throw failure;
  }

  /** Returns a transport that can read from any version of HBase. It owns the client. */
  public static RemoteTransport toHbase(RpcClient rpc, ClusterRegistry registry) {
    return new RemoteTransport(new DataCalls(rpc, ClientService.NAME, true), any -> registry);
  }

  /** Asks the master, in one attempt, for something that HBase does not know. */
  public boolean isToBasalt(Deadline deadline) {
    try {
      admin(
              new Retrier() {
                @Override
                public <T> T run(Function<Deadline, CompletableFuture<T>> attempt) {
                  return BasaltException.await(attempt.apply(deadline));
                }
              })
          .access()
          .user();
      return true;
    } catch (BasaltException e) {
      if (Errors.isUnknownMethod(e)) {
        return false;
      }
      throw e;
    }
  }

  public Backlog backlog(Retrier retrier, String peer) {
    return Backlog.of(new MasterCalls(rpc, directory, retrier), peer);
  }

  public ReadCheck readCheck(Retrier retrier) {
    return new ReadCheck(new MasterCalls(rpc, directory, retrier), data);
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
