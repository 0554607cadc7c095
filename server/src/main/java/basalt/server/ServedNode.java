package basalt.server;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.admin.ServerName;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Scheduler;
import basalt.server.coordination.Coordinator;
import basalt.server.coordination.StartCodes;
import basalt.server.dispatch.VirtualRegions;
import basalt.server.node.Peers;
import basalt.server.security.AuditLog;
import basalt.server.security.DelegationTokens;
import basalt.server.security.Logins;
import basalt.server.security.NodeKeys;
import basalt.server.settings.Settings;
import basalt.storage.io.Disk;
import basalt.wire.admin.AdminServices;
import basalt.wire.admin.ClusterMembers;
import basalt.wire.admin.PeerCalls;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.Transport;
import basalt.wire.data.ClientService;
import basalt.wire.remote.RemoteTransport;
import basalt.wire.rpc.CallerAdmission;
import basalt.wire.rpc.RpcServer;
import basalt.wire.rpc.Service;
import basalt.wire.security.Login;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Function;
import javax.net.ssl.SSLContext;

/** One run of a {@link Node} on its RPC port. */
public final class ServedNode implements AutoCloseable {
  /** Changes run one at a time. The other threads keep queries moving while changes wait. */
  private static final int THREADS = 32;

  private static final int QUEUE_LENGTH = 4096;

  private static final int BUSY_RELAYS = Math.max(8, 2 * NodeRuntime.CORES);
  private static final int MAX_RELAYS = 128;
  private static final int MAX_NESTED_RELAYS = 1024;

  /** Each holds a batch of the changes that an HBase ships. */
  private static final int SINK_THREADS = Math.max(4, NodeRuntime.CORES);

  /** A change that does not end in time is as safe to cut off as in a crash. */
  private static final Duration CLOSING_TIME = Duration.ofSeconds(5);

  /** Makes a node a member of its cluster, under a name that has never been used. */
  public interface Joiner {
    Coordinator join(ServerName self) throws IOException;
  }

  private final OpenResources opened;
  private final Scheduler scheduler;
  private final ServerName name;
  private final int port;
  private final Node node;
  private final Authenticator authenticator;

  private ServedNode(
      Settings settings,
      NodeRuntime runtime,
      NodeKeys keys,
      Disk disk,
      int wantedPort,
      Joiner joiner,
      OpenResources opened)
      throws IOException {
    this.opened = opened;
    scheduler = runtime.scheduler();
    InetAddress address = settings.listenAddress();
    RpcServer rpc =
        opened.add(
            RpcServer.bind(
                new InetSocketAddress(address, wantedPort),
                settings.rpcLimits(),
                runtime.memory()));
    port = rpc.address().getPort();
    InetSocketAddress advertised = settings.advertised(address, port);
    name =
        new ServerName(
            advertised.getHostString(), advertised.getPort(), StartCodes.next(runtime.clock()));
    Coordinator coordinator = opened.add(joiner.join(name));
    node =
        opened.add(
            Node.open(
                disk,
                runtime,
                settings,
                coordinator,
                disk.isShared()
                    ? peers(ClientRuntime.of(runtime), name, keys.login(), opened)
                    : Peers.NONE));
    Optional<AuditLog> audit =
        settings.get(Settings.AUTHENTICATION)
            ? Optional.of(opened.add(AuditLog.open(runtime, settings.auditFile(port))))
            : Optional.empty();
    Optional<RemoteTransport> others =
        disk.isShared()
            ? Optional.of(
                opened.add(
                    RemoteTransport.through(node.clientRuntime(), name.address(), keys.login())))
            : Optional.empty();
    DelegationTokens tokens =
        new DelegationTokens(
            runtime.clock(),
            runtime.random(),
            node.regions()::policy,
            node.admin().access()::change,
            settings.get(Settings.DELEGATION_TOKEN_LIFE));
    authenticator =
        new Authenticator(
            keys,
            audit.map(
                log ->
                    opened.add(
                        new Logins(
                            scheduler, settings, keys, node.regions()::policy, tokens, log))),
            new UserViews(node, name.address(), others, audit, settings.get(Settings.ADMINS)),
            node.clusterId(),
            threads("tokens"),
            services(coordinator, disk.isShared()));
    rpc.serve(authenticator, node.clusterId());
    opened.add(rpc); // Again, so that calls stop before the node does.
  }

  /** Returns what makes a user's services. All users share their threads. */
  private Function<UserView, List<Service>> services(ClusterMembers members, boolean isInCluster) {
    Executor admin = threads("admin");
    Executor relays =
        opened.add(scheduler.elasticLane("relay", BUSY_RELAYS, MAX_RELAYS, QUEUE_LENGTH, false));
    Executor nested =
        opened.add(
            scheduler.elasticLane("nested", BUSY_RELAYS, MAX_NESTED_RELAYS, QUEUE_LENGTH, true));
    // Threads of their own: the admin threads may all be waiting for these very calls.
    Executor peer = threads("peer");
    Lane sink = scheduler.lane("sink", SINK_THREADS, QUEUE_LENGTH);
    opened.add(() -> sink.closeWithin(CLOSING_TIME));
    return view -> {
      List<Service> services =
          new ArrayList<>(
              AdminServices.of(
                  view.admin(),
                  () -> view.database().get().admin(),
                  node.admin()::once,
                  view.regions(),
                  new VirtualRegions(view.database())::of,
                  members,
                  node.clusterId(),
                  admin,
                  view.sink(),
                  sink));
      services.add(
          new ClientService(ClientService.NAME, view.dispatcher(), relays, node.runtime()));
      if (isInCluster) {
        services.add(
            new ClientService(
                ClientService.NAME_FOR_NODES, view.dispatcher(), nested, node.runtime()));
        services.add(PeerCalls.service(view.peerMethods(), peer));
      }
      return services;
    };
  }

  /** Returns once the node answers calls. A port of 0 is chosen by the system. */
  public static ServedNode start(
      Settings settings, NodeRuntime runtime, NodeKeys keys, Disk disk, int port, Joiner joiner)
      throws IOException {
    return OpenResources.opening(
        opened -> new ServedNode(settings, runtime, keys, disk, port, joiner, opened));
  }

  public ServerName name() {
    return name;
  }

  /** Returns the port that it listens on, which may not be the one in its name. */
  public int port() {
    return port;
  }

  public Node node() {
    return node;
  }

  /**
   * Returns the database that acts as a caller of another port, or none to refuse. It may block.
   */
  public Optional<Database> databaseFor(CallerAdmission.Caller caller) {
    return authenticator.databaseFor(caller);
  }

  /** Returns what the other ports must speak TLS with, if this one does. */
  public Optional<SSLContext> tls() {
    return authenticator.tls();
  }

  CallerAdmission reception() {
    return authenticator;
  }

  /** Stops serving, flushes, and only then leaves the cluster. The disk stays open. */
  @Override
  public void close() {
    opened.close();
  }

  private static Peers peers(
      ClientRuntime runtime, ServerName self, Login login, OpenResources opened) {
    PeerCalls calls = opened.add(new PeerCalls(runtime, login));
    return new Peers() {
      @Override
      public Bytes call(ServerName node, String method, Bytes request, Duration timeout) {
        return calls.call(node.address(), method, request, timeout);
      }

      @Override
      public Transport connect() {
        return RemoteTransport.through(runtime, self.address(), login);
      }
    };
  }

  private Executor threads(String job) {
    Lane lane = scheduler.lane(job, THREADS, QUEUE_LENGTH);

    opened.add(() -> lane.closeWithin(CLOSING_TIME));
    return lane;
  }
}
