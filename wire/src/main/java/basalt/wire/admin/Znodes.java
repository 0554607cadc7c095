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

  private Znodes() {}

  /** Returns the content of each znode by its path. The master also serves meta. */
  public static Map<String, Bytes> of(String clusterId, ServerName master) {
    HBaseProtos.ServerName server = LocationMessages.encode(master);
    return Map.of(
        PARENT + "/hbaseid",
        LocationMessages.withMagic(
            ClusterIdProtos.ClusterId.newBuilder().setClusterId(clusterId).build()),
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
