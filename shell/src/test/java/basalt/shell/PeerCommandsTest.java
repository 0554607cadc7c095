package basalt.shell;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.client.Basalt;
import basalt.server.Server;
import basalt.server.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeerCommandsTest {
  private static final String AWAY = "CLUSTER_KEY => 'localhost:1:/hbase', STATE => 'DISABLED'";

  @TempDir private Path folder;
  private Database database;
  private Scripts scripts;

  @BeforeEach
  void open() {
    database = Basalt.open(folder.resolve("here"));
    scripts = new Scripts(database);
  }

  @AfterEach
  void close() {
    database.close();
  }

  @Test
  void aTableIsCreatedAtItsPeerAndSent() throws IOException {
    try (Server server =
            Server.start(
                Settings.of(
                    Map.of(
                        "data",
                        "" + folder.resolve("there"),
                        "port",
                        "0",
                        "zookeeper.port",
                        "0")));
        Database peer = Basalt.connect(server.name().address())) {
      Scripts there = new Scripts(peer);
      scripts.succeed(
          """
          create_namespace 'n'; create 'n:t', 'f', SPLITS => ['m']; create_index 'n:t', 'i', 'f:q'
          put 'n:t', 'a', 'f:q', 'before'
          add_peer 'p', CLUSTER_KEY => 'localhost:%d:/hbase', CONFIG => {'copy' => 'true'}
          enable_table_replication 'n:t'
          put 'n:t', 'z', 'f:q', 'after'
          """
              .formatted(server.zooKeeperPort()));
      Awaitility.await()
          .untilAsserted(
              () ->
                  assertThat(scripts.succeed("status 'replication', 'source'"))
                      .contains(
                          "PeerID=p, Table=n:t, OpsShippedToTarget=2, RegionsToCopy=0, Replication"
                              + " Lag=0")
                      .doesNotContain("SINK"));
      assertThat(there.succeed("scan_index 'n:t', 'i'"))
          .containsSubsequence("after", "before", "2 row(s)");
      assertThat(there.succeed("status 'replication', 'sink'")).contains("AppliedOps=2");
      assertThat(peer.admin().splitKeys(TableName.of("n:t"))).containsExactly(Bytes.of("m"));
      assertThat(scripts.succeed("list_replicated_tables"))
          .containsSubsequence("n:t:f", "GLOBAL", "1 row(s)");
      assertThat(
              scripts.succeed(
                  "disable_table_replication 'n:t'; alter 'n:t', 'g'; list_replicated_tables"))
          .contains("0 row(s)");
      assertThat(scripts.fail("enable_table_replication 'n:t'"))
          .containsSubsequence("Peer p is not ready", "g");
    }
  }

  @Test
  void whatAPeerGetsIsEditedAndListed() {
    assertThat(
            scripts.succeed(
                """
                add_peer 'a', %s, NAMESPACES => ['x'], TABLE_CFS => {'t' => ['f'], 'u' => ['f'], 'n:v' => []}
                append_peer_namespaces 'a', ['y', 'z']; remove_peer_namespaces 'a', ['x']
                append_peer_tableCFs 'a', {'t' => ['g', 'h'], 'u' => [], 'n:v' => ['f']}
                remove_peer_tableCFs 'a', {'t' => ['f']}
                set_peer_bandwidth 'a', 9
                add_peer 'b', %1$s, SERIAL => true
                set_peer_exclude_namespaces 'b', ['x']; append_peer_exclude_tableCFs 'b', {'t' => []}
                update_peer_config 'b', CONFIG => {'retention' => '60'}
                list_peers; list_peer_configs
                """
                    .formatted(AWAY)))
        .containsSubsequence(
            " a localhost:1:/hbase  DISABLED false y;z n.v;default.t:g,h;default.u 9 false",
            " b localhost:1:/hbase  DISABLED true !x !default.t 0 true",
            "retention",
            "60");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          add_peer 'q'                                          | needs a CLUSTER_KEY
          add_peer 'q', CLUSTER_KEY => 'zk'                     | Invalid cluster key
          add_peer 'q', ENDPOINT_CLASSNAME => 'a.B'             | change stream instead
          add_peer 'q', CLUSTER_KEY => 'zk:1:/', STATE => 'OFF' | 'ENABLED' or 'DISABLED'
          enable_peer 'q'                                       | Peer q does not exist
          set_peer_exclude_namespaces 'p', ['x']                | set_peer_replicate_all 'p', true
          set_peer_replicate_all 'p', true                      | Remove them first
          remove_peer_tableCFs 'p', {'t' => ['f']}              | names all of table t
          remove_peer_tableCFs 'p', {'u' => []}                 | does not name table u
          create 't', 'f'; enable_table_replication 't'         | Peer p is not ready
          status 'replication', 'peer'                          | 'source' or 'sink'
          """)
  void mistakesAreNamed(String script, String message) {
    scripts.succeed(
        "add_peer 'p', CLUSTER_KEY => 'hbase+rpc://localhost:1', TABLE_CFS => {'t' => []}");
    assertThat(scripts.fail(script)).contains(message);
  }
}
