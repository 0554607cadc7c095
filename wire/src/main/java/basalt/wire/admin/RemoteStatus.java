package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.ClusterMetrics;
import basalt.api.admin.CompactionState;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.Switch;
import basalt.wire.Protos;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClusterStatusProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;

/** The switches and metrics of {@link RemoteAdmin}. Sizes come in whole megabytes. */
record RemoteStatus(MasterCalls calls) {
  private static final long MEGABYTE = 1 << 20;

  boolean isOn(Switch which) {
    return switch (which) {
      case BALANCER ->
          calls
              .ask(
                  "IsBalancerEnabled",
                  MasterProtos.IsBalancerEnabledRequest.newBuilder(),
                  MasterProtos.IsBalancerEnabledResponse.parser())
              .getEnabled();
      case SPLIT, MERGE ->
          calls
              .ask(
                  "IsSplitOrMergeEnabled",
                  MasterProtos.IsSplitOrMergeEnabledRequest.newBuilder()
                      .setSwitchType(MasterProtos.MasterSwitchType.valueOf(which.name())),
                  MasterProtos.IsSplitOrMergeEnabledResponse.parser())
              .getEnabled();
      case SNAPSHOT_CLEANUP ->
          calls
              .ask(
                  "IsSnapshotCleanupEnabled",
                  MasterProtos.IsSnapshotCleanupEnabledRequest.newBuilder(),
                  MasterProtos.IsSnapshotCleanupEnabledResponse.parser())
              .getEnabled();
      case NORMALIZER ->
          calls
              .ask(
                  "IsNormalizerEnabled",
                  MasterProtos.IsNormalizerEnabledRequest.newBuilder(),
                  MasterProtos.IsNormalizerEnabledResponse.parser())
              .getEnabled();
      case CATALOG_JANITOR ->
          calls
              .ask(
                  "IsCatalogJanitorEnabled",
                  MasterProtos.IsCatalogJanitorEnabledRequest.newBuilder(),
                  MasterProtos.IsCatalogJanitorEnabledResponse.parser())
              .getValue();
      case CLEANER ->
          calls
              .ask(
                  "IsCleanerChoreEnabled",
                  MasterProtos.IsCleanerChoreEnabledRequest.newBuilder(),
                  MasterProtos.IsCleanerChoreEnabledResponse.parser())
              .getValue();
      case COMPACTION ->
          throw ErrorCode.UNSUPPORTED.exception(
              "The protocol has no call that reads the compaction switch. Setting it returns what"
                  + " it was.");
    };
  }

  boolean setSwitch(Switch which, boolean on) {
    return switch (which) {
      case BALANCER ->
          calls
              .ask(
                  "SetBalancerRunning",
                  MasterProtos.SetBalancerRunningRequest.newBuilder().setOn(on),
                  MasterProtos.SetBalancerRunningResponse.parser())
              .getPrevBalanceValue();
      case SPLIT, MERGE ->
          calls
              .ask(
                  "SetSplitOrMergeEnabled",
                  MasterProtos.SetSplitOrMergeEnabledRequest.newBuilder()
                      .setEnabled(on)
                      .addSwitchTypes(MasterProtos.MasterSwitchType.valueOf(which.name())),
                  MasterProtos.SetSplitOrMergeEnabledResponse.parser())
              .getPrevValue(0);
      case SNAPSHOT_CLEANUP ->
          calls
              .ask(
                  "SwitchSnapshotCleanup",
                  MasterProtos.SetSnapshotCleanupRequest.newBuilder().setEnabled(on),
                  MasterProtos.SetSnapshotCleanupResponse.parser())
              .getPrevSnapshotCleanup();
      case NORMALIZER ->
          calls
              .ask(
                  "SetNormalizerRunning",
                  MasterProtos.SetNormalizerRunningRequest.newBuilder().setOn(on),
                  MasterProtos.SetNormalizerRunningResponse.parser())
              .getPrevNormalizerValue();
      case CATALOG_JANITOR ->
          calls
              .ask(
                  "EnableCatalogJanitor",
                  MasterProtos.EnableCatalogJanitorRequest.newBuilder().setEnable(on),
                  MasterProtos.EnableCatalogJanitorResponse.parser())
              .getPrevValue();
      case CLEANER ->
          calls
              .ask(
                  "SetCleanerChoreRunning",
                  MasterProtos.SetCleanerChoreRunningRequest.newBuilder().setOn(on),
                  MasterProtos.SetCleanerChoreRunningResponse.parser())
              .getPrevValue();
      case COMPACTION ->
          calls
              .askEveryNode(
                  "CompactionSwitch",
                  AdminProtos.CompactionSwitchRequest.newBuilder().setEnabled(on),
                  AdminProtos.CompactionSwitchResponse.parser())
              .stream()
              .allMatch(AdminProtos.CompactionSwitchResponse::getPrevState);
    };
  }

  /** Takes all regions, since the reply has only their names. */
  ClusterMetrics metrics(List<RegionInfo> regions) {
    Map<Bytes, RegionInfo> byName =
        Stream.concat(Stream.of(RegionInfo.META), regions.stream())
            .distinct()
            .collect(Collectors.toMap(RegionInfo::name, region -> region));
    ClusterStatusProtos.ClusterStatus status =
        calls
            .ask(
                "GetClusterStatus",
                MasterProtos.GetClusterStatusRequest.newBuilder(),
                MasterProtos.GetClusterStatusResponse.parser())
            .getClusterStatus();
    List<ServerMetrics> servers = new ArrayList<>();
    for (ClusterStatusProtos.LiveServerInfo server : status.getLiveServersList()) {
      ClusterStatusProtos.ServerLoad load = server.getServerLoad();
      servers.add(
          new ServerMetrics(
              LocationMessages.decode(server.getServer()),
              load.getUsedHeapMB() * MEGABYTE,
              load.getMaxHeapMB() * MEGABYTE,
              load.getRegionLoadsList().stream()
                  .flatMap(
                      one ->
                          Stream.ofNullable(
                                  byName.get(Protos.bytes(one.getRegionSpecifier().getValue())))
                              .map(region -> decode(region, one)))
                  .toList()));
    }
    return new ClusterMetrics(
        status.getClusterId().getClusterId(), LocationMessages.decode(status.getMaster()), servers);
  }

  static RegionMetrics decode(RegionInfo region, ClusterStatusProtos.RegionLoad load) {
    return new RegionMetrics(
        region,
        load.getStores(),
        load.getStorefiles(),
        load.getStorefileSizeMB() * MEGABYTE,
        load.getMemStoreSizeMB() * MEGABYTE,
        load.getReadRequestsCount(),
        load.getWriteRequestsCount(),
        CompactionState.valueOf(load.getCompactionState().name()),
        load.getLastMajorCompactionTs(),
        load.getDataLocality());
  }
}
