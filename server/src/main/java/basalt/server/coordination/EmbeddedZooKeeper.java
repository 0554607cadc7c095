package basalt.server.coordination;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import basalt.wire.admin.Znodes;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.server.ClientCnxnLimitException;
import org.apache.zookeeper.server.FinalRequestProcessor;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.PrepRequestProcessor;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ZKDatabase;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * A ZooKeeper server whose one job is to tell stock clients where this node is. Basalt itself holds
 * no session on it and it writes no file, so neither a long pause nor a full disk can stop it.
 * Clients can only read.
 */
public final class EmbeddedZooKeeper implements AutoCloseable {
  private static final int MAX_CONNECTIONS_PER_HOST = 4096;

  /** Sessions may last 2 to 20 ticks: this grants the 90 s that HBase's clients ask for. */
  private static final int TICK_MILLIS = 5_000;

  private final NIOServerCnxnFactory connections;
  private final Optional<TlsFront> front;
  private final InMemoryServer server = new InMemoryServer();
  private final ReadOnlyTree znodes = new ReadOnlyTree(server.getZKDatabase().getDataTree());
  private final TableZnodes tableZnodes = new TableZnodes(znodes);

  private EmbeddedZooKeeper(NIOServerCnxnFactory connections, Optional<TlsFront> front) {
    this.front = front;
    this.connections = connections;
    server.setServerCnxnFactory(connections);
    server.startup();
    connections.setZooKeeperServer(server);
    znodes.seal();
  }

  /**
   * Takes the port. Clients wait until {@link #serve}. With a context, they may speak TLS; but need
   * not, since HBase's TLS settings leave ZooKeeper out, and the znodes are no secret.
   */
  public static EmbeddedZooKeeper bind(InetSocketAddress address, Optional<SSLContext> tls)
      throws IOException {
    NIOServerCnxnFactory connections =
        new NIOServerCnxnFactory() {
          @Override
          public void registerConnection(ServerCnxn connection) {
            // The inherited method only adds a JMX bean.
          }
        };
    try {
      connections.configure(
          tls.isEmpty() ? address : new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
          MAX_CONNECTIONS_PER_HOST);
      return new EmbeddedZooKeeper(
          connections,
          tls.isEmpty()
              ? Optional.empty()
              : Optional.of(new TlsFront(address, tls.get(), connections.getLocalAddress())));
    } catch (IOException e) {
      connections.shutdown();
      throw new IOException(
          "Cannot listen for ZooKeeper clients on %s:%d: %s"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
  }

  public int port() {
    return front.map(TlsFront::port).orElseGet(connections::getLocalPort);
  }

  /** Creates the znodes that name the master, and lets clients in. */
  public void serve(String clusterId, ServerName master) {
    Znodes.of(clusterId, master).forEach(znodes::put);
    znodes.put(Znodes.pathOf(master), Bytes.EMPTY);
    connections.start();
  }

  public void announceTables(Map<TableName, Boolean> tables) {
    tableZnodes.announce(tables);
  }

  @Override
  public void close() {
    front.ifPresent(TlsFront::close);
    server.shutdown(true); // Fully: otherwise it looks for a transaction log.
    connections.shutdown();
  }

  private static final class InMemoryServer extends ZooKeeperServer {
    @SuppressWarnings("NullAway") // Null is ZooKeeper's way to say that there is no log.
    InMemoryServer() {
      setTickTime(TICK_MILLIS);
      setMinSessionTimeout(-1);
      setMaxSessionTimeout(-1);
      setZKDatabase(new ZKDatabase(null));
    }

    /** The usual chain, without the step between these two that logs and takes snapshots. */
    @Override
    protected void setupRequestProcessors() {
      PrepRequestProcessor first = new PrepRequestProcessor(this, new FinalRequestProcessor(this));
      first.start();
      firstProcessor = first;
    }

    /** A client that outlived an earlier run has seen later transactions, and would be refused. */
    @Override
    public void processConnectRequest(ServerCnxn connection, ConnectRequest request)
        throws IOException, ClientCnxnLimitException {
      request.setLastZxidSeen(0);
      super.processConnectRequest(connection, request);
    }

    @Override
    protected void registerJMX() {}

    @Override
    protected void unregisterJMX() {}

    @Override
    protected void registerMetrics() {}
  }
}
