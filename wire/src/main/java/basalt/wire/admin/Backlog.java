package basalt.wire.admin;

import basalt.api.admin.ServerName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.LiveServerInfo;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.ReplicationLoadSource;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ProcedureProtos.ProcedureState;

/**
 * What HBase's servers last told their master about their shipping to a peer.
 *
 * @param logs how many they have yet to finish, the open ones included
 * @param ageMillis how old the last change was that the slowest has shipped
 * @param isRecovering whether a server has gone whose logs are not yet handed over, or not shipped
 * @param reportMillis when each server told it, by its own clock
 */
public record Backlog(
    long logs, long ageMillis, boolean isRecovering, Map<ServerName, Long> reportMillis) {
  private static final Set<ProcedureState> ENDED =
      Set.of(ProcedureState.SUCCESS, ProcedureState.ROLLEDBACK);

  public static Backlog of(MasterCalls calls, String peer) {
    // First, so that a report which follows this backlog also follows the handing over.
    boolean isHandingOver = isHandingOver(calls);
    List<LiveServerInfo> servers =
        calls
            .ask(
                "GetClusterStatus",
                MasterProtos.GetClusterStatusRequest.newBuilder()
                    .addOptions(ClusterStatusProtos.Option.LIVE_SERVERS),
                MasterProtos.GetClusterStatusResponse.parser())
            .getClusterStatus()
            .getLiveServersList();
    List<ReplicationLoadSource> sources =
        servers.stream()
            .flatMap(server -> server.getServerLoad().getReplLoadSourceList().stream())
            .filter(source -> source.getPeerID().equals(peer))
            .toList();
    return new Backlog(
        sources.stream().mapToLong(ReplicationLoadSource::getSizeOfLogQueue).sum(),
        sources.stream().mapToLong(ReplicationLoadSource::getAgeOfLastShippedOp).max().orElse(0),
        isHandingOver || sources.stream().anyMatch(ReplicationLoadSource::getRecovered),
        servers.stream()
            .filter(server -> server.getServerLoad().hasReportEndTime())
            .collect(
                Collectors.toMap(
                    server -> LocationMessages.decode(server.getServer()),
                    server -> server.getServerLoad().getReportEndTime())));
  }

  private static boolean isHandingOver(MasterCalls calls) {
    return calls
        .ask(
            "GetProcedures",
            MasterProtos.GetProceduresRequest.newBuilder(),
            MasterProtos.GetProceduresResponse.parser())
        .getProcedureList()
        .stream()
        .anyMatch(
            procedure ->
                procedure.getClassName().endsWith("ServerCrashProcedure")
                    && !ENDED.contains(procedure.getState()));
  }

  /** Whether each server has reported since an earlier backlog. */
  public boolean isNewerThan(Backlog earlier) {
    return reportMillis.entrySet().stream().noneMatch(earlier.reportMillis.entrySet()::contains);
  }
}
