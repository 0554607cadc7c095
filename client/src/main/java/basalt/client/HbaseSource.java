package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.wire.admin.Backlog;
import basalt.wire.admin.ClusterRegistry;
import basalt.wire.admin.RpcRegistry;
import basalt.wire.admin.StatusRegistry;
import basalt.wire.admin.ZnodeRegistry;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.RpcClient;
import basalt.wire.remote.HbaseCluster;
import basalt.wire.remote.RemoteTransport;
import basalt.wire.request.Deadline;
import basalt.wire.security.Login;
import java.util.List;
import java.util.function.Function;

/** An HBase, of any version from 1.0 on, whose tables are to be read. */
public final class HbaseSource implements HbaseCluster, AutoCloseable {
  private final String clusterId;
  private final RemoteTransport transport;
  private final RoutedDatabase database;

  private HbaseSource(RpcClient rpc, ClusterRegistry registry) {
    clusterId = BasaltException.await(registry.clusterId(firstDeadline(rpc)));
    transport = RemoteTransport.toHbase(rpc, registry);
    database = new RoutedDatabase(transport);
  }

  /**
   * Connects by the {@code host:port} of masters, of which one must be active. From HBase 2.5 on,
   * any server will do.
   */
  public static HbaseSource at(List<String> addresses, Login login) {
    return open(login, rpc -> firstToAnswer(rpc, addresses));
  }

  /** Connects by the znodes under a parent, such as {@code /hbase}. */
  public static HbaseSource behind(ZnodeRegistry.Reader zooKeeper, String parent, Login login) {
    return open(
        login,
        rpc -> new HbaseSource(rpc, new ZnodeRegistry(zooKeeper, parent, rpc.runtime().steps())));
  }

  private static HbaseSource open(Login login, Function<RpcClient, HbaseSource> connect) {
    RpcClient rpc = new RpcClient(ClientRuntime.remote(), login);
    try {
      return connect.apply(rpc);
    } catch (RuntimeException e) {
      rpc.close();
      throw e;
    }
  }

  private static HbaseSource firstToAnswer(RpcClient rpc, List<String> addresses) {
    // Each of the two moves on to the next address when it fails.
    RpcRegistry recent = new RpcRegistry(rpc, addresses);
    StatusRegistry old = new StatusRegistry(rpc, addresses);
    StringBuilder failures = new StringBuilder();
    for (int i = 0; i < addresses.size(); i++) {
      try {
        return new HbaseSource(rpc, answers(recent, rpc) ? recent : old);
      } catch (BasaltException e) {
        if (e.code() == ErrorCode.ACCESS_DENIED || e.code() == ErrorCode.INVALID_ARGUMENT) {
          throw e;
        }
        failures.append(e.getMessage()).append('\n');
      }
    }
    throw ErrorCode.UNAVAILABLE.exception(
        "%sNo active master of HBase answers at %s. Give its RPC port, usually 16000, or HBase's"
            + " ZooKeeper.",
        failures, String.join(", ", addresses));
  }

  /** A server that lacks the service may just hang up. */
  private static boolean answers(RpcRegistry registry, RpcClient rpc) {
    return registry.discover(firstDeadline(rpc)).handle((found, failure) -> failure == null).join();
  }

  private static Deadline firstDeadline(RpcClient rpc) {
    return rpc.runtime().deadlineAfter(RemoteTransport.FIRST_CALL_TIMEOUT);
  }

  @Override
  public String clusterId() {
    return clusterId;
  }

  @Override
  public Database toRead(TableName table) {
    transport.readCheck(database).require(table);
    return database;
  }

  @Override
  public Database database() {
    return database;
  }

  @Override
  public Backlog backlog(String peer) {
    return transport.backlog(database, peer);
  }

  @Override
  public void close() {
    database.close();
  }
}
