package basalt.acceptance;

import static basalt.acceptance.Node.FAMILY;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.ReplicationPeerNotFoundException;
import org.apache.hadoop.hbase.ServerMetrics;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.replication.ReplicationPeerConfig;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Two servers, set up as peers by the stock client. */
class PeersIT {
  @AutoClose private static final Node SOURCE = new Node();
  @AutoClose private static final Node SINK = new Node();

  private static ReplicationPeerConfig sink() {
    return ReplicationPeerConfig.newBuilder()
        .setClusterKey("127.0.0.1:" + SINK.ports().zooKeeper() + ":/hbase")
        .build();
  }

  private static ServerMetrics metricsOf(Node node) throws IOException {
    try (Admin admin = node.connection().getAdmin()) {
      return admin.getClusterMetrics().getLiveServerMetrics().values().iterator().next();
    }
  }

  @Test
  void changesWaitForAPeerThroughACrashAndItsLagIsShown() throws Exception {
    TableName name = SOURCE.createTable("t", "m").getName();
    try (Admin admin = SOURCE.connection().getAdmin();
        Table table = SOURCE.connection().getTable(name)) {
      admin.addReplicationPeer("p", sink());
      admin.enableTableReplication(name);
      assertThat(admin.listReplicatedTableCFs())
          .singleElement()
          .matches(one -> one.getTable().equals(name));
      admin.disableReplicationPeer("p");
      assertThat(admin.isReplicationPeerEnabled("p")).isFalse();
      table.put(new Put(toBytes("r")).addColumn(FAMILY, FAMILY, FAMILY));
    }
    SOURCE.kill();
    SOURCE.start();
    assertThat(metricsOf(SOURCE).getReplicationLoadSourceMap().get("p").get(0).getReplicationLag())
        .isPositive();
    assertThat(SOURCE.succeed("status")).containsPattern("p +t +[1-9]\\d* ms +0");
    try (Admin admin = SOURCE.connection().getAdmin();
        Table copy = SINK.connection().getTable(name)) {
      admin.enableReplicationPeer("p");
      await()
          .until(
              () -> metricsOf(SOURCE).getReplicationLoadSourceList().get(0).getOPsShipped() == 1);
      assertThat(copy.get(new Get(toBytes("r"))).value()).isEqualTo(FAMILY);
      assertThat(copy.getRegionLocator().getStartKeys()).hasNumberOfRows(2);
      assertThat(metricsOf(SINK).getReplicationLoadSink().getTotalOpsProcessed()).isOne();
      // The stock client now finds the table at the peer, and compares the two.
      admin.enableTableReplication(name);
      admin.removeReplicationPeer("p");
    }
  }

  @Test
  void aPeerIsGivenBackAsItWasSet() throws Exception {
    TableName table = TableName.valueOf("n:u");
    try (Admin admin = SOURCE.connection().getAdmin()) {
      admin.addReplicationPeer(
          "q",
          ReplicationPeerConfig.newBuilder(sink())
              .setReplicateAllUserTables(false)
              .setNamespaces(Set.of("x"))
              .setSerial(true)
              .build(),
          false);
      admin.appendReplicationPeerTableCFs("q", Map.of(table, List.of("f", "g")));
      admin.removeReplicationPeerTableCFs("q", Map.of(table, List.of("f")));
      ReplicationPeerConfig kept =
          admin.listReplicationPeers(Pattern.compile("q")).get(0).getPeerConfig();
      assertThat(kept.getTableCFsMap()).isEqualTo(Map.of(table, List.of("g")));
      assertThat(kept.getNamespaces()).containsExactly("x");
      assertThat(kept.isSerial()).isTrue();
      assertThatThrownBy(
              () ->
                  admin.updateReplicationPeerConfig(
                      "q",
                      ReplicationPeerConfig.newBuilder(kept)
                          .setReplicationEndpointImpl("a.B")
                          .build()))
          .isInstanceOf(DoNotRetryIOException.class)
          .hasMessageContaining("change stream");
      admin.removeReplicationPeer("q");
      assertThatThrownBy(() -> admin.getReplicationPeerConfig("q"))
          .isInstanceOf(ReplicationPeerNotFoundException.class);
    }
  }
}
