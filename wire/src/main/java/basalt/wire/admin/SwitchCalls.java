package basalt.wire.admin;

import basalt.api.admin.Admin;
import basalt.api.admin.Switch;
import basalt.wire.rpc.MessageService;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.EnableCatalogJanitorRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.EnableCatalogJanitorResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsBalancerEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsBalancerEnabledResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsCatalogJanitorEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsCatalogJanitorEnabledResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsCleanerChoreEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsCleanerChoreEnabledResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsNormalizerEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsNormalizerEnabledResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsSnapshotCleanupEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsSnapshotCleanupEnabledResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsSplitOrMergeEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsSplitOrMergeEnabledResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.MasterSwitchType;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RunCatalogScanRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RunCatalogScanResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RunCleanerChoreRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RunCleanerChoreResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetBalancerRunningRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetBalancerRunningResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetCleanerChoreRunningRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetCleanerChoreRunningResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetNormalizerRunningRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetNormalizerRunningResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetSnapshotCleanupRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetSnapshotCleanupResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetSplitOrMergeEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetSplitOrMergeEnabledResponse;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** The methods of MasterService that set switches, and run the work that they govern. */
record SwitchCalls(Admin admin) {
  void register(MessageService service) {
    registerSetters(service);
    registerGetters(service);
    // The catalog never holds a split parent.
    service.on(
        "RunCatalogScan",
        RunCatalogScanRequest.parser(),
        request -> RunCatalogScanResponse.newBuilder().setScanResult(0).build());
    service.on("RunCleanerChore", RunCleanerChoreRequest.parser(), request -> sweep());
  }

  private void registerSetters(MessageService service) {
    service.on(
        "SetBalancerRunning",
        SetBalancerRunningRequest.parser(),
        request ->
            SetBalancerRunningResponse.newBuilder()
                .setPrevBalanceValue(admin.setSwitch(Switch.BALANCER, request.getOn()))
                .build());
    service.on(
        "SetSplitOrMergeEnabled", SetSplitOrMergeEnabledRequest.parser(), this::setSplitOrMerge);
    service.on(
        "SetNormalizerRunning",
        SetNormalizerRunningRequest.parser(),
        request ->
            SetNormalizerRunningResponse.newBuilder()
                .setPrevNormalizerValue(admin.setSwitch(Switch.NORMALIZER, request.getOn()))
                .build());
    service.on(
        "EnableCatalogJanitor",
        EnableCatalogJanitorRequest.parser(),
        request ->
            EnableCatalogJanitorResponse.newBuilder()
                .setPrevValue(admin.setSwitch(Switch.CATALOG_JANITOR, request.getEnable()))
                .build());
    service.on(
        "SetCleanerChoreRunning",
        SetCleanerChoreRunningRequest.parser(),
        request ->
            SetCleanerChoreRunningResponse.newBuilder()
                .setPrevValue(admin.setSwitch(Switch.CLEANER, request.getOn()))
                .build());
    service.on(
        "SwitchSnapshotCleanup",
        SetSnapshotCleanupRequest.parser(),
        request ->
            SetSnapshotCleanupResponse.newBuilder()
                .setPrevSnapshotCleanup(
                    admin.setSwitch(Switch.SNAPSHOT_CLEANUP, request.getEnabled()))
                .build());
  }

  private void registerGetters(MessageService service) {
    service.on(
        "IsBalancerEnabled",
        IsBalancerEnabledRequest.parser(),
        request ->
            IsBalancerEnabledResponse.newBuilder().setEnabled(admin.isOn(Switch.BALANCER)).build());
    service.on(
        "IsSplitOrMergeEnabled",
        IsSplitOrMergeEnabledRequest.parser(),
        request ->
            IsSplitOrMergeEnabledResponse.newBuilder()
                .setEnabled(admin.isOn(decode(request.getSwitchType())))
                .build());
    service.on(
        "IsNormalizerEnabled",
        IsNormalizerEnabledRequest.parser(),
        request ->
            IsNormalizerEnabledResponse.newBuilder()
                .setEnabled(admin.isOn(Switch.NORMALIZER))
                .build());
    service.on(
        "IsCatalogJanitorEnabled",
        IsCatalogJanitorEnabledRequest.parser(),
        request ->
            IsCatalogJanitorEnabledResponse.newBuilder()
                .setValue(admin.isOn(Switch.CATALOG_JANITOR))
                .build());
    service.on(
        "IsCleanerChoreEnabled",
        IsCleanerChoreEnabledRequest.parser(),
        request ->
            IsCleanerChoreEnabledResponse.newBuilder()
                .setValue(admin.isOn(Switch.CLEANER))
                .build());
    service.on(
        "IsSnapshotCleanupEnabled",
        IsSnapshotCleanupEnabledRequest.parser(),
        request ->
            IsSnapshotCleanupEnabledResponse.newBuilder()
                .setEnabled(admin.isOn(Switch.SNAPSHOT_CLEANUP))
                .build());
  }

  private Message setSplitOrMerge(SetSplitOrMergeEnabledRequest request) {
    SetSplitOrMergeEnabledResponse.Builder response = SetSplitOrMergeEnabledResponse.newBuilder();
    for (MasterSwitchType type : request.getSwitchTypesList()) {
      response.addPrevValue(admin.setSwitch(decode(type), request.getEnabled()));
    }
    return response.build();
  }

  private Message sweep() {
    admin.sweep();
    return RunCleanerChoreResponse.newBuilder().setCleanerChoreRan(true).build();
  }

  private static Switch decode(MasterSwitchType type) {
    return type == MasterSwitchType.SPLIT ? Switch.SPLIT : Switch.MERGE;
  }
}
