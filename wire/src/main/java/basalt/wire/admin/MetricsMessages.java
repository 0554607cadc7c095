package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatus.Figure;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.replication.Feed;
import basalt.wire.Protos;
import java.util.Map;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.SlowLogResponses;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.LiveServerInfo;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.RegionLoad;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.ReplicationLoadSink;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.ReplicationLoadSource;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.ServerLoad;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.BalancerDecisionsResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.BalancerRejectionsResponse;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** Metrics as messages. */
final class MetricsMessages {
  private static final Map<String, Message> EMPTY_LOGS =
      Map.of(
          "SlowLogResponseRequest", SlowLogResponses.getDefaultInstance(),
          "BalancerDecisionsRequest", BalancerDecisionsResponse.getDefaultInstance(),
          "BalancerRejectionsRequest", BalancerRejectionsResponse.getDefaultInstance());

  private MetricsMessages() {}

  static LiveServerInfo encode(ServerMetrics server, NodeStatus status) {
    return LiveServerInfo.newBuilder()
        .setServer(LocationMessages.encode(server.name()))
        .setServerLoad(
            ServerLoad.newBuilder()
                .setTotalNumberOfRequests(
                    server.regions().stream()
                        .mapToLong(region -> region.reads() + region.writes())
                        .sum())
                .addAllReplLoadSource(
                    Feed.byPeer(status.feeds()).stream().map(MetricsMessages::encode).toList())
                .setReplLoadSink(sinkOf(status))
                .setUsedHeapMB(megabytes(server.usedHeapBytes()))
                .setMaxHeapMB(megabytes(server.maxHeapBytes()))
                .addAllRegionLoads(server.regions().stream().map(MetricsMessages::encode).toList()))
        .build();
  }

  private static ReplicationLoadSource encode(Feed feed) {
    return ReplicationLoadSource.newBuilder()
        .setPeerID(feed.peer())
        .setQueueId(feed.peer())
        .setRunning(true)
        .setSizeOfLogQueue(0)
        .setReplicationLag(feed.lagMillis())
        .setAgeOfLastShippedOp(feed.lagMillis())
        .setTimeStampOfLastShippedOp(feed.sentMillis())
        .setEditsRead(feed.rows())
        .setOPsShipped(feed.rows())
        .build();
  }

  /** HBase's shell takes a last change at the time of the start for none. */
  private static ReplicationLoadSink sinkOf(NodeStatus node) {
    long rows = node.figure(Figure.RECEIVED_ROWS);
    long startMillis = node.name().startCode();
    return ReplicationLoadSink.newBuilder()
        .setTimestampStarted(startMillis)
        .setTotalOpsProcessed(rows)
        .setAgeOfLastAppliedOp(node.figure(Figure.LAST_RECEIVED_AGE_MILLIS))
        .setTimeStampsOfLastAppliedOp(
            rows == 0 ? startMillis : node.figure(Figure.LAST_RECEIVED_MILLIS))
        .build();
  }

  static RegionLoad encode(RegionMetrics metrics) {
    return RegionLoad.newBuilder()
        .setRegionSpecifier(Protos.region(metrics.region().name()))
        .setStores(metrics.families())
        .setStorefiles(metrics.storeFiles())
        // Spark skips a region of size 0, and HBase's older input formats count only its files.
        .setStorefileSizeMB(
            megabytes(Math.max(metrics.storeFileBytes(), Math.min(1, metrics.memtableBytes()))))
        .setRegionSizeMB(megabytes(metrics.storeFileBytes()))
        .setMemStoreSizeMB(megabytes(metrics.memtableBytes()))
        .setReadRequestsCount(metrics.reads())
        .setWriteRequestsCount(metrics.writes())
        .setLastMajorCompactionTs(metrics.lastMajorCompactionMillis())
        .setCompactionState(RegionLoad.CompactionState.valueOf(metrics.compaction().name()))
        .setDataLocality((float) metrics.locality())
        .build();
  }

  /** Basalt keeps none of these logs. Nor does HBase by default, and it then answers the same. */
  static Message emptyLog(HBaseProtos.LogRequest request) {
    String className = request.getLogClassName();
    Message log = EMPTY_LOGS.get(className.substring(className.lastIndexOf('$') + 1));
    if (log == null) {
      throw ErrorCode.UNSUPPORTED.exception("Basalt has no log '%s'.", Bytes.of(className).brief());
    }
    return HBaseProtos.LogEntry.newBuilder()
        .setLogClassName(log.getClass().getName())
        .setLogMessage(log.toByteString())
        .build();
  }

  /** Anything above nothing is at least 1, since MapReduce takes 0 for an empty region. */
  private static int megabytes(long bytes) {
    return bytes == 0 ? 0 : (int) Math.max(1, bytes >> 20);
  }
}
