package basalt.server.replication;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.replication.ClusterKey;
import basalt.api.replication.Peer;
import basalt.client.Basalt;
import basalt.runtime.Lane;
import basalt.runtime.Scheduler;
import basalt.server.settings.Settings;
import basalt.wire.admin.ClusterRegistry;
import basalt.wire.admin.RpcRegistry;
import basalt.wire.admin.ZnodeRegistry;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.RpcClient;
import basalt.wire.remote.RemoteTransport;
import basalt.wire.request.Deadline;
import basalt.wire.security.Login;
import java.util.Optional;
import java.util.UUID;

/** Reaches peers over HBase's RPC, as a client of theirs. */
public record NetworkSites(Scheduler scheduler, ClientRuntime runtime, Settings settings)
    implements Site.Connector {
  private static final int MAX_LOOKUPS = 64;

  @Override
  public Site connect(Peer peer) {
    ClusterKey key = ClusterKey.parse(peer.clusterKey());
    RpcClient rpc = new RpcClient(runtime, loginOf(peer));
    // A ZooKeeper that is down holds a thread for long, so each peer has its own.
    Lane lookups = scheduler.lane("peer-lookup", 1, MAX_LOOKUPS);
    ClusterRegistry registry =
        key.znode()
            .<ClusterRegistry>map(
                parent ->
                    new ZnodeRegistry(
                        new ZnodeReader(String.join(",", key.addresses())), parent, lookups))
            .orElseGet(() -> new RpcRegistry(rpc, key.addresses()));
    RemoteTransport transport = RemoteTransport.toHbase(rpc, registry);
    return new Connected(transport, Basalt.over(transport), registry, lookups);
  }

  private Login loginOf(Peer peer) {
    Optional<String> file = peer.login();
    if (file.isEmpty() && settings.get(Settings.AUTHENTICATION)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A secured node sends nothing in the clear unasked. Give the peer the option '%s', with"
              + " the name of a login file in %s.",
          Peer.LOGIN, settings.peerLoginFolder());
    }
    return file.map(name -> Login.read(settings.peerLoginFolder().resolve(name)))
        .orElse(Login.NONE);
  }

  private record Connected(
      RemoteTransport transport, Database database, ClusterRegistry registry, Lane lookups)
      implements Site {
    @Override
    public Identity identify() {
      Deadline deadline = transport.runtime().deadlineAfter(RemoteTransport.FIRST_CALL_TIMEOUT);
      UUID id = UUID.fromString(BasaltException.await(registry.clusterId(deadline)));
      // It learns of the other servers, so that those which are named may go. Not all HBases tell.
      if (registry instanceof RpcRegistry servers) {
        servers.discover(deadline).handle((found, failure) -> true).join();
      }
      return new Identity(id, transport.isToBasalt(deadline));
    }

    @Override
    public void close() {
      try (lookups) {
        database.close();
      }
    }
  }
}
