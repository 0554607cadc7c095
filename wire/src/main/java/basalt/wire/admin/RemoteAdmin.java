package basalt.wire.admin;

import static basalt.wire.Protos.byteString;
import static basalt.wire.admin.SchemaMessages.encode;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.access.AccessControl;
import basalt.api.admin.Admin;
import basalt.api.admin.BalanceResult;
import basalt.api.admin.ClusterMetrics;
import basalt.api.admin.Namespace;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerName;
import basalt.api.admin.Snapshot;
import basalt.api.admin.Switch;
import basalt.api.admin.TableStatus;
import basalt.api.admin.TrafficSample;
import basalt.api.index.IndexSchema;
import basalt.api.replication.Replication;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.wire.Protos;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.SnapshotProtos.SnapshotDescription;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/** {@link Admin} by the calls that HBase's own client makes. */
public final class RemoteAdmin implements Admin {
  private final MasterCalls calls;
  private final RemoteStatus status;

  public RemoteAdmin(MasterCalls calls) {
    this.calls = calls;
    this.status = new RemoteStatus(calls);
  }

  @Override
  public AccessControl access() {
    return new RemoteAccess(calls);
  }

  @Override
  public Replication replication() {
    return new RemoteReplication(calls);
  }

  @Override
  public List<Namespace> namespaces() {
    return calls
        .ask(
            "ListNamespaceDescriptors",
            MasterProtos.ListNamespaceDescriptorsRequest.newBuilder(),
            MasterProtos.ListNamespaceDescriptorsResponse.parser())
        .getNamespaceDescriptorList()
        .stream()
        .map(SchemaMessages::decode)
        .sorted(Comparator.comparing(Namespace::name))
        .toList();
  }

  @Override
  public void createNamespace(Namespace namespace) {
    calls.change(
        "CreateNamespace",
        MasterProtos.CreateNamespaceRequest.newBuilder().setNamespaceDescriptor(encode(namespace)),
        MasterProtos.CreateNamespaceResponse.parser());
  }

  @Override
  public void modifyNamespace(Namespace namespace) {
    calls.change(
        "ModifyNamespace",
        MasterProtos.ModifyNamespaceRequest.newBuilder().setNamespaceDescriptor(encode(namespace)),
        MasterProtos.ModifyNamespaceResponse.parser());
  }

  @Override
  public void deleteNamespace(String name) {
    calls.change(
        "DeleteNamespace",
        MasterProtos.DeleteNamespaceRequest.newBuilder().setNamespaceName(name),
        MasterProtos.DeleteNamespaceResponse.parser());
  }

  @Override
  public List<TableStatus> tables() {
    return describe(
        MasterProtos.GetTableDescriptorsRequest.newBuilder(),
        Scan.ALL.select(Selection.builder().family("table").build()));
  }

  @Override
  public Optional<TableStatus> findTable(TableName name) {
    Bytes key = Bytes.of(name.toString());
    return describe(
            MasterProtos.GetTableDescriptorsRequest.newBuilder().addTableNames(encode(name)),
            Scan.of(new KeyRange(key, key.successor())))
        .stream()
        .findFirst();
  }

  private List<TableStatus> describe(
      MasterProtos.GetTableDescriptorsRequest.Builder request, Scan states) {
    Set<String> disabled =
        calls.scanMeta(states).stream()
            .filter(row -> !MetaReader.isEnabled(row).orElse(true))
            .map(row -> row.key().toText())
            .collect(Collectors.toSet());
    return calls
        .ask(
            "GetTableDescriptors",
            request.setIncludeSysTables(true),
            MasterProtos.GetTableDescriptorsResponse.parser())
        .getTableSchemaList()
        .stream()
        .map(SchemaMessages::decode)
        .map(schema -> new TableStatus(schema, !disabled.contains(schema.name().toString())))
        .sorted(Comparator.comparing(TableStatus::name))
        .toList();
  }

  @Override
  public void createTable(TableSchema schema, List<Bytes> splitKeys) {
    calls.change(
        "CreateTable",
        MasterProtos.CreateTableRequest.newBuilder()
            .setTableSchema(encode(schema))
            .addAllSplitKeys(splitKeys.stream().sorted().map(Protos::byteString).toList()),
        MasterProtos.CreateTableResponse.parser());
  }

  @Override
  public void modifyTable(TableSchema schema) {
    calls.change(
        "ModifyTable",
        MasterProtos.ModifyTableRequest.newBuilder()
            .setTableName(encode(schema.name()))
            .setTableSchema(encode(schema)),
        MasterProtos.ModifyTableResponse.parser());
  }

  @Override
  public void addFamily(TableName table, FamilySchema family) {
    calls.change(
        "AddColumn",
        MasterProtos.AddColumnRequest.newBuilder()
            .setTableName(encode(table))
            .setColumnFamilies(encode(family)),
        MasterProtos.AddColumnResponse.parser());
  }

  @Override
  public void modifyFamily(TableName table, FamilySchema family) {
    calls.change(
        "ModifyColumn",
        MasterProtos.ModifyColumnRequest.newBuilder()
            .setTableName(encode(table))
            .setColumnFamilies(encode(family)),
        MasterProtos.ModifyColumnResponse.parser());
  }

  @Override
  public void deleteFamily(TableName table, Bytes family) {
    calls.change(
        "DeleteColumn",
        MasterProtos.DeleteColumnRequest.newBuilder()
            .setTableName(encode(table))
            .setColumnName(byteString(family)),
        MasterProtos.DeleteColumnResponse.parser());
  }

  @Override
  public void enableTable(TableName table) {
    calls.change(
        "EnableTable",
        MasterProtos.EnableTableRequest.newBuilder().setTableName(encode(table)),
        MasterProtos.EnableTableResponse.parser());
  }

  @Override
  public void disableTable(TableName table) {
    calls.change(
        "DisableTable",
        MasterProtos.DisableTableRequest.newBuilder().setTableName(encode(table)),
        MasterProtos.DisableTableResponse.parser());
  }

  @Override
  public void truncateTable(TableName table, boolean keepSplits) {
    calls.change(
        "truncateTable",
        MasterProtos.TruncateTableRequest.newBuilder()
            .setTableName(encode(table))
            .setPreserveSplits(keepSplits),
        MasterProtos.TruncateTableResponse.parser());
  }

  @Override
  public void deleteTable(TableName table) {
    calls.change(
        "DeleteTable",
        MasterProtos.DeleteTableRequest.newBuilder().setTableName(encode(table)),
        MasterProtos.DeleteTableResponse.parser());
  }

  @Override
  public void createIndex(TableName table, IndexSchema index) {
    IndexAdminCalls.create(calls, table, index);
  }

  @Override
  public void dropIndex(TableName table, String index) {
    IndexAdminCalls.drop(calls, table, index);
  }

  @Override
  public List<RegionLocation> regions(TableName table) {
    if (table.equals(TableName.META)) {
      return List.of(new RegionLocation(RegionInfo.META, metrics().master(), 0, true));
    }
    List<RegionLocation> regions = locations(MetaReader.regionsOf(table)).toList();
    if (regions.isEmpty()) {
      throw table.notFound();
    }
    return regions;
  }

  @Override
  public Optional<RegionLocation> findRegion(Bytes name) {
    boolean isFullName = name.toText().contains(",");
    return locations(isFullName ? new KeyRange(name, name.successor()) : KeyRange.ALL)
        .filter(location -> isFullName || location.region().encodedName().equals(name.toText()))
        .findFirst();
  }

  private Stream<RegionLocation> locations(KeyRange metaKeys) {
    return calls.scanMeta(Scan.of(metaKeys)).stream()
        .flatMap(row -> MetaReader.toLocation(row).stream());
  }

  @Override
  public void split(RegionInfo region, Optional<Bytes> row) {
    MasterProtos.SplitTableRegionRequest.Builder request =
        MasterProtos.SplitTableRegionRequest.newBuilder()
            .setRegionInfo(LocationMessages.encode(region));
    row.ifPresent(key -> request.setSplitRow(byteString(key)));
    calls.change("SplitRegion", request, MasterProtos.SplitTableRegionResponse.parser());
  }

  @Override
  public void merge(List<RegionInfo> regions) {
    calls.change(
        "MergeTableRegions",
        MasterProtos.MergeTableRegionsRequest.newBuilder()
            .addAllRegion(regions.stream().map(RemoteAdmin::encodedSpecifier).toList()),
        MasterProtos.MergeTableRegionsResponse.parser());
  }

  @Override
  public void truncateRegion(RegionInfo region) {
    calls.change(
        "TruncateRegion",
        MasterProtos.TruncateRegionRequest.newBuilder()
            .setRegionInfo(LocationMessages.encode(region)),
        MasterProtos.TruncateRegionResponse.parser());
  }

  @Override
  public void setAssigned(RegionInfo region, boolean assigned) {
    if (assigned) {
      calls.ask(
          "AssignRegion",
          MasterProtos.AssignRegionRequest.newBuilder().setRegion(specifier(region)),
          MasterProtos.AssignRegionResponse.parser());
    } else {
      calls.ask(
          "UnassignRegion",
          MasterProtos.UnassignRegionRequest.newBuilder().setRegion(specifier(region)),
          MasterProtos.UnassignRegionResponse.parser());
    }
  }

  @Override
  public void move(RegionInfo region, Optional<ServerName> destination) {
    MasterProtos.MoveRegionRequest.Builder request =
        MasterProtos.MoveRegionRequest.newBuilder().setRegion(encodedSpecifier(region));
    destination.ifPresent(server -> request.setDestServerName(LocationMessages.encode(server)));
    calls.ask("MoveRegion", request, MasterProtos.MoveRegionResponse.parser());
  }

  @Override
  public BalanceResult balance(boolean dryRun) {
    MasterProtos.BalanceResponse response =
        calls.ask(
            "Balance",
            MasterProtos.BalanceRequest.newBuilder().setDryRun(dryRun),
            MasterProtos.BalanceResponse.parser());
    return new BalanceResult(
        response.getBalancerRan(), response.getMovesCalculated(), response.getMovesExecuted());
  }

  @Override
  public void decommission(List<ServerName> servers, boolean offload) {
    calls.ask(
        "DecommissionRegionServers",
        MasterProtos.DecommissionRegionServersRequest.newBuilder()
            .addAllServerName(servers.stream().map(LocationMessages::encode).toList())
            .setOffload(offload),
        MasterProtos.DecommissionRegionServersResponse.parser());
  }

  @Override
  public void recommission(ServerName server, List<RegionInfo> regions) {
    calls.ask(
        "RecommissionRegionServer",
        MasterProtos.RecommissionRegionServerRequest.newBuilder()
            .setServerName(LocationMessages.encode(server))
            .addAllRegion(regions.stream().map(RemoteAdmin::encodedSpecifier).toList()),
        MasterProtos.RecommissionRegionServerResponse.parser());
  }

  @Override
  public List<ServerName> decommissioned() {
    return calls
        .ask(
            "ListDecommissionedRegionServers",
            MasterProtos.ListDecommissionedRegionServersRequest.newBuilder(),
            MasterProtos.ListDecommissionedRegionServersResponse.parser())
        .getServerNameList()
        .stream()
        .map(LocationMessages::decode)
        .toList();
  }

  @Override
  public void flush(List<RegionInfo> regions) {
    regions.forEach(
        region ->
            calls.askServerOf(
                region,
                "FlushRegion",
                AdminProtos.FlushRegionRequest.newBuilder().setRegion(specifier(region)),
                AdminProtos.FlushRegionResponse.parser()));
  }

  @Override
  public void compact(RegionInfo region, Optional<Bytes> family, boolean major) {
    AdminProtos.CompactRegionRequest.Builder request =
        AdminProtos.CompactRegionRequest.newBuilder().setRegion(specifier(region)).setMajor(major);
    family.ifPresent(name -> request.setFamily(byteString(name)));
    calls.askServerOf(region, "CompactRegion", request, AdminProtos.CompactRegionResponse.parser());
  }

  @Override
  public List<Snapshot> snapshots() {
    return calls
        .ask(
            "GetCompletedSnapshots",
            MasterProtos.GetCompletedSnapshotsRequest.newBuilder(),
            MasterProtos.GetCompletedSnapshotsResponse.parser())
        .getSnapshotsList()
        .stream()
        .map(SnapshotCalls::decode)
        .sorted(Comparator.comparing(Snapshot::name))
        .toList();
  }

  @Override
  public void takeSnapshot(Snapshot snapshot) {
    calls.change(
        "Snapshot",
        MasterProtos.SnapshotRequest.newBuilder().setSnapshot(SnapshotCalls.encode(snapshot)),
        MasterProtos.SnapshotResponse.parser());
  }

  @Override
  public void cloneSnapshot(String snapshot, TableName table) {
    // The one call for both would restore over a table that exists.
    if (findTable(table).isPresent()) {
      throw ErrorCode.TABLE_EXISTS.exception("Table %s already exists.", table);
    }
    restoreInto(snapshot, table);
  }

  @Override
  public void restoreSnapshot(String snapshot) {
    restoreInto(snapshot, table(snapshot(snapshot).table()).name());
  }

  private void restoreInto(String snapshot, TableName table) {
    calls.change(
        "RestoreSnapshot",
        MasterProtos.RestoreSnapshotRequest.newBuilder()
            .setSnapshot(
                SnapshotDescription.newBuilder().setName(snapshot).setTable(table.toString())),
        MasterProtos.RestoreSnapshotResponse.parser());
  }

  @Override
  public void deleteSnapshot(String snapshot) {
    calls.ask(
        "DeleteSnapshot",
        MasterProtos.DeleteSnapshotRequest.newBuilder()
            .setSnapshot(SnapshotDescription.newBuilder().setName(snapshot)),
        MasterProtos.DeleteSnapshotResponse.parser());
  }

  @Override
  public void sweep() {
    calls.ask(
        "RunCleanerChore",
        MasterProtos.RunCleanerChoreRequest.newBuilder(),
        MasterProtos.RunCleanerChoreResponse.parser());
  }

  @Override
  public boolean isOn(Switch which) {
    return status.isOn(which);
  }

  @Override
  public boolean setSwitch(Switch which, boolean on) {
    return status.setSwitch(which, on);
  }

  @Override
  public ClusterMetrics metrics() {
    return status.metrics(locations(KeyRange.ALL).map(RegionLocation::region).toList());
  }

  @Override
  public List<TrafficSample> traffic(Duration period) {
    return TrafficCalls.ask(calls, period);
  }

  @Override
  public List<NodeStatus> status() {
    return TrafficCalls.askStatus(calls);
  }

  @Override
  public boolean cancelQuery(long id) {
    return TrafficCalls.cancelQuery(calls, id);
  }

  @Override
  public List<Bytes> cutPoints(RegionInfo region, int parts) {
    return TrafficCalls.askCutPoints(calls, region, parts);
  }

  @Override
  public RegionMetrics regionMetrics(RegionInfo region) {
    return calls
        .askServerOf(
            region,
            "GetRegionLoad",
            AdminProtos.GetRegionLoadRequest.newBuilder().setTableName(encode(region.table())),
            AdminProtos.GetRegionLoadResponse.parser())
        .getRegionLoadsList()
        .stream()
        .filter(load -> load.getRegionSpecifier().getValue().equals(byteString(region.name())))
        .map(load -> RemoteStatus.decode(region, load))
        .findFirst()
        .orElseThrow(() -> ErrorCode.NOT_SERVING.exception("Region %s is not online.", region));
  }

  private static HBaseProtos.RegionSpecifier specifier(RegionInfo region) {
    return Protos.region(region.name());
  }

  private static HBaseProtos.RegionSpecifier encodedSpecifier(RegionInfo region) {
    return HBaseProtos.RegionSpecifier.newBuilder()
        .setType(HBaseProtos.RegionSpecifier.RegionSpecifierType.ENCODED_REGION_NAME)
        .setValue(ByteString.copyFromUtf8(region.encodedName()))
        .build();
  }
}
