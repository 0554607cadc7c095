package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.admin.ServerName;
import java.nio.ByteBuffer;
import java.util.Map;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterIdProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ZooKeeperProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.InvalidProtocolBufferException;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.Parser;

/** What clients read from ZooKeeper to find a cluster. */
public final class Znodes {
  public static final String PARENT = "/hbase";

  public static final String CLUSTER_ID = PARENT + "/hbaseid";

  /** Clients of HBase 1 read whether a table is enabled from its child here. None lists them. */
  public static final String TABLES = PARENT + "/table";

  /** An HBase that has this cluster as a peer ships to the nodes that have a child here. */
  public static final String NODES = PARENT + "/rs";

  private static final byte WRITER_MARK = (byte) 0xFF;
  private static final Bytes WRITER = Bytes.of("basalt");

  /**
   * The mark, then who wrote the znode, after its length. Clients other than HBase's require it.
   */
  private static final Bytes HEADER =
      Bytes.wrap(
              ByteBuffer.allocate(1 + Integer.BYTES)
                  .put(WRITER_MARK)
                  .putInt(WRITER.length())
                  .array())
          .concat(WRITER);

  private Znodes() {}

  private static Bytes contentOf(Message message) {
    return HEADER.concat(LocationMessages.withMagic(message));
  }

  /** Parses the message that follows the header, if there is one. */
  static <M extends Message> M parse(Parser<M> parser, Bytes content)
      throws InvalidProtocolBufferException {
    ByteBuffer in = ByteBuffer.wrap(content.array());
    long headerBytes =
        in.remaining() > Integer.BYTES && in.get() == WRITER_MARK
            ? 1 + Integer.BYTES + Integer.toUnsignedLong(in.getInt())
            : 0;
    int start = (int) Math.min(headerBytes, content.length());
    return LocationMessages.parseWithMagic(
        parser, Bytes.copyOf(content.array(), start, content.length() - start));
  }

  /** Returns the path of a node's child of {@link #NODES}, which is empty. */
  public static String pathOf(ServerName node) {
    return NODES + "/" + node;
  }

  /** Returns the content of a child of {@link #TABLES}. */
  public static Bytes tableState(boolean enabled) {
    return contentOf(LocationMessages.tableState(enabled));
  }

  /**
   * Returns the content of {@link #CLUSTER_ID}. Nodes that state no version expect no header, and
   * so stay out.
   */
  public static Bytes clusterId(String id) {
    return contentOf(clusterIdMessage(id));
  }

  /** It also takes the form with no header, which an earlier release has left. */
  public static boolean isClusterId(byte[] content, String id) {
    Bytes found = Bytes.wrap(content);
    return found.equals(clusterId(id))
        || found.startsWith(LocationMessages.withMagic(clusterIdMessage(id)));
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
        contentOf(ZooKeeperProtos.Master.newBuilder().setMaster(server).setRpcVersion(0).build()),
        PARENT + "/meta-region-server",
        contentOf(
            ZooKeeperProtos.MetaRegionServer.newBuilder()
                .setServer(server)
                .setRpcVersion(0)
                .setState(ClusterStatusProtos.RegionState.State.OPEN)
                .build()));
  }
}
