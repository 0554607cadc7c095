package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.admin.ServerName;
import java.util.Map;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterIdProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ZooKeeperProtos;

/** What clients read from ZooKeeper to find a cluster. */
public final class Znodes {
  public static final String PARENT = "/hbase";

  public static final String CLUSTER_ID = PARENT + "/hbaseid";

  /** Clients of HBase 1 read whether a table is enabled from its child here. None lists them. */
  public static final String TABLES = PARENT + "/table";

  private Znodes() {}

  /** Returns the content of a child of {@link #TABLES}. */
  public static Bytes tableState(boolean enabled) {
    return LocationMessages.withMagic(LocationMessages.tableState(enabled));
  }

  /**
   * Returns the content of {@link #CLUSTER_ID}. It gives the id twice, and a reader takes the last.
   * Nodes that state no version compare it with the plain form, and so stay out.
   */
  public static Bytes clusterId(String id) {
    ClusterIdProtos.ClusterId message = clusterIdMessage(id);
    return LocationMessages.withMagic(message).concat(Bytes.wrap(message.toByteArray()));
  }

  public static boolean isClusterId(byte[] content, String id) {
    return Bytes.wrap(content).startsWith(LocationMessages.withMagic(clusterIdMessage(id)));
  }

  private static ClusterIdProtos.ClusterId clusterIdMessage(String id) {
    return ClusterIdProtos.ClusterId.newBuilder().setClusterId(id).build();
  }

  /** Returns the content of each znode by its path. The master also serves meta. */
  public static Map<String, Bytes> of(String clusterId, ServerName master) {
    HBaseProtos.ServerName server = LocationMessages.encode(master);
    return Map.of(
        CLUSTER_ID,
        clusterId(clusterId),
        PARENT + "/master",
        LocationMessages.withMagic(
            ZooKeeperProtos.Master.newBuilder().setMaster(server).setRpcVersion(0).build()),
        PARENT + "/meta-region-server",
        LocationMessages.withMagic(
            ZooKeeperProtos.MetaRegionServer.newBuilder()
                .setServer(server)
                .setRpcVersion(0)
                .setState(ClusterStatusProtos.RegionState.State.OPEN)
                .build()));
  }
}
