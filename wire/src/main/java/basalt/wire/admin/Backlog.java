package basalt.wire.admin;

import java.util.List;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.ReplicationLoadSource;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;

/**
 * What HBase's servers last told their master about their shipping to a peer.
 *
 * @param logs how many they have yet to finish, the open ones included
 * @param ageMillis how old the last change was that the slowest has shipped
 * @param isRecovering whether some of the logs are those of a server that has gone
 */
public record Backlog(long logs, long ageMillis, boolean isRecovering) {
  public static Backlog of(MasterCalls calls, String peer) {
    List<ReplicationLoadSource> sources =
        calls
            .ask(
                "GetClusterStatus",
                MasterProtos.GetClusterStatusRequest.newBuilder()
                    .addOptions(ClusterStatusProtos.Option.LIVE_SERVERS),
                MasterProtos.GetClusterStatusResponse.parser())
            .getClusterStatus()
            .getLiveServersList()
            .stream()
            .flatMap(server -> server.getServerLoad().getReplLoadSourceList().stream())
            .filter(source -> source.getPeerID().equals(peer))
            .toList();
    return new Backlog(
        sources.stream().mapToLong(ReplicationLoadSource::getSizeOfLogQueue).sum(),
        sources.stream().mapToLong(ReplicationLoadSource::getAgeOfLastShippedOp).max().orElse(0),
        sources.stream().anyMatch(ReplicationLoadSource::getRecovered));
  }
}
