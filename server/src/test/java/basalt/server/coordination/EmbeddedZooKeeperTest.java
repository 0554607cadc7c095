package basalt.server.coordination;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import basalt.wire.admin.Znodes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class EmbeddedZooKeeperTest {
  private static final ServerName MASTER = new ServerName("127.0.0.1", 16020, 7);

  private final BlockingQueue<Watcher.Event.KeeperState> states = new LinkedBlockingQueue<>();

  @Test
  void clientsCanReadButNotWrite() throws Exception {
    try (EmbeddedZooKeeper server = start(0);
        ZooKeeper client = connect(server.port())) {
      assertThat(client.getChildren("/hbase", false))
          .containsExactlyInAnyOrder("hbaseid", "master", "meta-region-server", "table", "rs");
      for (String name : List.of("hbaseid", "master", "meta-region-server")) {
        assertThat(Bytes.wrap(client.getData("/hbase/" + name, false, null)).toString())
            .startsWith("\\xFF\\x00\\x00\\x00\\x06basaltPBUF");
      }
      assertThat(Bytes.wrap(client.getData("/hbase/hbaseid", false, null)).toString())
          .endsWith("cluster");
      for (String parent :
          List.of("", "/hbase", "/hbase/table", "/zookeeper", "/zookeeper/quota")) {
        assertThatThrownBy(
                () ->
                    client.create(
                        parent + "/x",
                        new byte[0],
                        ZooDefs.Ids.OPEN_ACL_UNSAFE,
                        CreateMode.PERSISTENT))
            .isInstanceOf(KeeperException.NoAuthException.class);
      }
      assertThatThrownBy(() -> client.setData("/hbase/master", new byte[0], -1))
          .isInstanceOf(KeeperException.NoAuthException.class);
      assertThatThrownBy(() -> client.delete("/hbase/master", -1))
          .isInstanceOf(KeeperException.NoAuthException.class);
    }
  }

  @Test
  void aTablesStateCanBeReadByItsNameButTablesCannotBeListed() throws Exception {
    try (EmbeddedZooKeeper server = start(0);
        ZooKeeper client = connect(server.port())) {
      server.announceTables(Map.of(TableName.of("kept"), true, TableName.of("a:gone"), true));
      server.announceTables(Map.of(TableName.of("kept"), false));

      assertThat(client.getData("/hbase/table/kept", false, null))
          .isEqualTo(Znodes.tableState(false).array());
      assertThat(client.exists("/hbase/table/a:gone", false)).isNull();
      assertThatThrownBy(() -> client.getChildren("/hbase/table", false))
          .isInstanceOf(KeeperException.NoAuthException.class);
    }
  }

  @Test
  void aClientOfAnEarlierRunIsToldToStartANewSession() throws Exception {
    EmbeddedZooKeeper first = start(0);
    int port = first.port();
    try (ZooKeeper client = connect(port)) {
      assertThat(client.exists("/hbase", false)).isNotNull();
      first.close();
      try (EmbeddedZooKeeper second = start(port)) {
        assertThat(second.port()).isEqualTo(port);
        assertThat(List.of(states.take(), states.take(), states.take()))
            .endsWith(Watcher.Event.KeeperState.Expired);
      }
    }
  }

  @Test
  void aPortInUseIsNamed() throws IOException {
    try (EmbeddedZooKeeper server = start(0)) {
      assertThatThrownBy(() -> start(server.port()))
          .hasMessageContaining("127.0.0.1:" + server.port());
    }
  }

  private static EmbeddedZooKeeper start(int port) throws IOException {
    EmbeddedZooKeeper server =
        EmbeddedZooKeeper.bind(new InetSocketAddress("127.0.0.1", port), Optional.empty());
    server.serve("cluster", MASTER);
    return server;
  }

  private ZooKeeper connect(int port) throws IOException {
    return new ZooKeeper("127.0.0.1:" + port, 20_000, event -> states.add(event.getState()));
  }
}
