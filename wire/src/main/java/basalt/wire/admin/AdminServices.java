package basalt.wire.admin;

import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.wire.request.Shipped;
import basalt.wire.rpc.MessageService;
import basalt.wire.rpc.Service;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetActiveMasterRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetActiveMasterResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetBootstrapNodesRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetBootstrapNodesResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetClusterIdRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetClusterIdResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetMastersRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetMastersResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetMastersResponseEntry;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetMetaRegionLocationsRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.RegistryProtos.GetMetaRegionLocationsResponse;

/** Builds the three services that stock clients use for all but data. */
public final class AdminServices {
  private AdminServices() {}

  /**
   * Returns MasterService, AdminService and ClientMetaService.
   *
   * @param remoteMaster reaches the master when that is another node
   * @param once runs a change, unless this master or an earlier one has made it under that nonce
   * @param executor runs calls that may wait for the disk or for another change
   * @param sinkExecutor runs the calls by which an HBase ships its changes
   */
  public static List<Service> of(
      Admin admin,
      Supplier<Admin> remoteMaster,
      BiConsumer<Nonce, Runnable> once,
      HeldRegions held,
      Function<TableName, List<RegionLocation>> virtualRegions,
      ClusterMembers members,
      String clusterId,
      Executor executor,
      Shipped.Sink sink,
      Executor sinkExecutor) {
    MessageService master = new MessageService("MasterService", executor);
    Procedures procedures = new Procedures(once);
    procedures.register(master);
    new NamespaceCalls(admin, procedures).register(master);
    new TableAdminCalls(admin, procedures).register(master);
    new TrackerCalls(admin, procedures).register(master);
    new IndexAdminCalls(admin, procedures).register(master);
    RegionCalls regions = new RegionCalls(admin, procedures);
    regions.register(master);
    new NamedProcedureCalls(admin, regions).register(master);
    new SnapshotCalls(admin, procedures).register(master);
    new PlacementCalls(admin).register(master);
    TrafficCalls.register(master, admin);
    AccessCalls access = new AccessCalls(admin.access());
    access.register(master);
    RemoteAccess.register(master, access);
    new QuotaCalls(admin.access()).register(master);
    new ReplicationCalls(admin.replication(), procedures).register(master);
    new SwitchCalls(admin).register(master);
    new StatusCalls(admin, members, clusterId).register(master);

    MessageService node = new MessageService("AdminService", executor);
    Supplier<Admin> anyMaster =
        () -> members.master().equals(members.self()) ? admin : remoteMaster.get();
    new NodeCalls(anyMaster, held, virtualRegions, members).register(node);
    WalEntries.register(node, sink, sinkExecutor);
    MessageService registry = registry(members, clusterId);
    new FirstApiCalls(admin, anyMaster, members).register(master, node, registry);
    return List.of(master, node, registry);
  }

  /** Answers from memory on the network thread, so that slow changes never delay a new client. */
  @SuppressWarnings("deprecation") // GetMasters is, but clients with MasterRegistry still call it.
  private static MessageService registry(ClusterMembers members, String clusterId) {
    MessageService service = new MessageService("ClientMetaService", Runnable::run);
    Supplier<HBaseProtos.ServerName> master = () -> LocationMessages.encode(members.master());
    service.on(
        "GetClusterId",
        GetClusterIdRequest.parser(),
        request -> GetClusterIdResponse.newBuilder().setClusterId(clusterId).build());
    service.on(
        "GetActiveMaster",
        GetActiveMasterRequest.parser(),
        request -> GetActiveMasterResponse.newBuilder().setServerName(master.get()).build());
    service.on(
        "GetMasters",
        GetMastersRequest.parser(),
        request ->
            GetMastersResponse.newBuilder()
                .addMasterServers(
                    GetMastersResponseEntry.newBuilder()
                        .setServerName(master.get())
                        .setIsActive(true))
                .build());
    service.on(
        "GetMetaRegionLocations",
        GetMetaRegionLocationsRequest.parser(),
        request ->
            GetMetaRegionLocationsResponse.newBuilder()
                .addMetaLocations(
                    HBaseProtos.RegionLocation.newBuilder()
                        .setRegionInfo(LocationMessages.encode(RegionInfo.META))
                        .setServerName(master.get())
                        .setSeqNum(-1))
                .build());
    service.on(
        "GetBootstrapNodes",
        GetBootstrapNodesRequest.parser(),
        request ->
            GetBootstrapNodesResponse.newBuilder()
                .addAllServerName(members.nodes().stream().map(LocationMessages::encode).toList())
                .build());
    return service;
  }
}
