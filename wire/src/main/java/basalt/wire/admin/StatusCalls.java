package basalt.wire.admin;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.admin.Admin;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.Switch;
import basalt.api.admin.TableStatus;
import basalt.wire.rpc.ClientVersion;
import basalt.wire.rpc.MessageService;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterIdProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.ClusterStatus;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.Option;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.RegionStatesCount;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos.TableRegionStatesCount;
import org.apache.hadoop.hbase.shaded.protobuf.generated.FSProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ClearDeadServersRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.ClearDeadServersResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.FlushMasterStoreRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.FlushMasterStoreResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetClusterStatusRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.GetClusterStatusResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsInMaintenanceModeRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsInMaintenanceModeResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsMasterRunningRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsMasterRunningResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SecurityCapabilitiesRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SecurityCapabilitiesResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SecurityCapabilitiesResponse.Capability;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;
import org.apache.hbase.thirdparty.com.google.protobuf.UnknownFieldSet;

/** The methods of MasterService that report on the cluster. */
record StatusCalls(Admin admin, ClusterMembers members, String clusterId) {
  /** Tools choose their calls by this, so it is the release of HBase whose protocol is spoken. */
  private static final String HBASE_VERSION = "2.6.4";

  void register(MessageService service) {
    service.on(
        "IsMasterRunning",
        IsMasterRunningRequest.parser(),
        request -> {
          requireMaster();
          return IsMasterRunningResponse.newBuilder().setIsMasterRunning(true).build();
        });
    service.on(
        "IsMasterInMaintenanceMode",
        IsInMaintenanceModeRequest.parser(),
        request -> IsInMaintenanceModeResponse.newBuilder().setInMaintenanceMode(false).build());
    service.on(
        "getSecurityCapabilities",
        SecurityCapabilitiesRequest.parser(),
        request ->
            SecurityCapabilitiesResponse.newBuilder()
                .addAllCapabilities(
                    admin.access().user().isPresent()
                        ? List.of(Capability.SECURE_AUTHENTICATION, Capability.AUTHORIZATION)
                        : List.of(Capability.SIMPLE_AUTHENTICATION))
                .build());
    service.onByVersion("GetClusterStatus", GetClusterStatusRequest.parser(), this::status);

    // No server is ever listed as dead, so the reply names them all as not cleared.
    service.on(
        "ClearDeadServers",
        ClearDeadServersRequest.parser(),
        request ->
            ClearDeadServersResponse.newBuilder()
                .addAllServerName(request.getServerNameList())
                .build());
    // The catalog is on the disk before any change is answered.
    service.on(
        "FlushMasterStore",
        FlushMasterStoreRequest.parser(),
        request -> FlushMasterStoreResponse.getDefaultInstance());
    service.on("GetLogEntries", HBaseProtos.LogRequest.parser(), MetricsMessages::emptyLog);
  }

  /** Any admin call fails on another node, in a way that makes clients look for the master. */
  private void requireMaster() {
    admin.isOn(Switch.BALANCER);
  }

  private Message status(GetClusterStatusRequest request, ClientVersion client) {
    List<Option> options =
        request.getOptionsCount() == 0 ? List.of(Option.values()) : request.getOptionsList();
    requireMaster();
    ClusterStatus.Builder status = ClusterStatus.newBuilder();
    for (Option option : EnumSet.copyOf(options)) {
      switch (option) {
        case HBASE_VERSION ->
            status.setHbaseVersion(
                FSProtos.HBaseVersionFileContent.newBuilder().setVersion(HBASE_VERSION));
        case CLUSTER_ID ->
            status.setClusterId(ClusterIdProtos.ClusterId.newBuilder().setClusterId(clusterId));
        case MASTER -> status.setMaster(LocationMessages.encode(members.self()));
        case LIVE_SERVERS -> addLiveServers(status);
        case SERVERS_NAME -> {
          if (client.lacksServerNames()) {
            countRegionsInPlaceOfNames(status);
          } else {
            members.nodes().forEach(node -> status.addServersName(LocationMessages.encode(node)));
          }
        }
        case BALANCER_ON -> status.setBalancerOn(admin.isOn(Switch.BALANCER));
        case MASTER_INFO_PORT -> status.setMasterInfoPort(-1);
        case TABLE_TO_REGIONS_COUNT -> countRegions(status);
        default -> {} // The other lists are empty.
      }
    }
    return GetClusterStatusResponse.newBuilder().setClusterStatus(status).build();
  }

  private void addLiveServers(ClusterStatus.Builder status) {
    Map<ServerName, NodeStatus> nodes =
        admin.status().stream().collect(Collectors.toMap(NodeStatus::name, node -> node));
    for (ServerMetrics server : admin.metrics().servers()) {
      status.addLiveServers(
          MetricsMessages.encode(
              server, nodes.getOrDefault(server.name(), NodeStatus.silent(server.name()))));
    }
  }

  private void countRegionsInPlaceOfNames(ClusterStatus.Builder status) {
    ClusterStatus.Builder counts = ClusterStatus.newBuilder();
    countRegions(counts);
    UnknownFieldSet.Builder fields = UnknownFieldSet.newBuilder();
    for (TableRegionStatesCount count : counts.getTableRegionStatesCountList()) {
      fields.mergeLengthDelimitedField(
          ClusterStatus.SERVERS_NAME_FIELD_NUMBER, count.toByteString());
    }
    status.setUnknownFields(fields.build());
  }

  private void countRegions(ClusterStatus.Builder status) {
    for (TableStatus table : admin.tables()) {
      List<RegionLocation> regions;
      try {
        regions = admin.regions(table.name());
      } catch (BasaltException e) {
        if (e.code() != ErrorCode.TABLE_NOT_FOUND) {
          throw e;
        }
        continue; // Deleted since it was listed.
      }
      int open = (int) regions.stream().filter(RegionLocation::online).count();
      status.addTableRegionStatesCount(
          TableRegionStatesCount.newBuilder()
              .setTableName(SchemaMessages.encode(table.name()))
              .setRegionStatesCount(
                  RegionStatesCount.newBuilder()
                      .setOpenRegions(open)
                      .setClosedRegions(regions.size() - open)
                      .setSplitRegions(0)
                      .setRegionsInTransition(0)
                      .setTotalRegions(regions.size())));
    }
  }
}
