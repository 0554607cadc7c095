package basalt.wire.admin;

import basalt.api.admin.Admin;
import basalt.api.admin.Switch;
import basalt.wire.rpc.MessageService;
import java.util.Map;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsBalancerEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsBalancerEnabledResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.IsSplitOrMergeEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.MasterSwitchType;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RunCatalogScanRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RunCatalogScanResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RunCleanerChoreRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.RunCleanerChoreResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetBalancerRunningRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetSplitOrMergeEnabledRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SetSplitOrMergeEnabledResponse;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** The methods of MasterService that set switches, and run the work that they govern. */
record SwitchCalls(Admin admin) {
  /** The names of the methods that read and set a switch. */
  record Methods(String get, String set) {}

  /**
   * The switches whose messages have only other names than the balancer's: no field, or the state
   * as field 1. So both ends use the balancer's for all.
   */
  static final Map<Switch, Methods> PLAIN =
      Map.of(
          Switch.BALANCER, new Methods("IsBalancerEnabled", "SetBalancerRunning"),
          Switch.NORMALIZER, new Methods("IsNormalizerEnabled", "SetNormalizerRunning"),
          Switch.CATALOG_JANITOR, new Methods("IsCatalogJanitorEnabled", "EnableCatalogJanitor"),
          Switch.CLEANER, new Methods("IsCleanerChoreEnabled", "SetCleanerChoreRunning"),
          Switch.SNAPSHOT_CLEANUP,
              new Methods("IsSnapshotCleanupEnabled", "SwitchSnapshotCleanup"));

  void register(MessageService service) {
    PLAIN.forEach(
        (which, methods) -> {
          service.on(
              methods.get(),
              IsBalancerEnabledRequest.parser(),
              request -> state(admin.isOn(which)));
          service.on(
              methods.set(),
              SetBalancerRunningRequest.parser(),
              request -> state(admin.setSwitch(which, request.getOn())));
        });
    service.on(
        "IsSplitOrMergeEnabled",
        IsSplitOrMergeEnabledRequest.parser(),
        request -> state(admin.isOn(decode(request.getSwitchType()))));
    service.on(
        "SetSplitOrMergeEnabled", SetSplitOrMergeEnabledRequest.parser(), this::setSplitOrMerge);
    // The catalog never holds a split parent.
    service.on(
        "RunCatalogScan",
        RunCatalogScanRequest.parser(),
        request -> RunCatalogScanResponse.newBuilder().setScanResult(0).build());
    service.on("RunCleanerChore", RunCleanerChoreRequest.parser(), request -> sweep());
  }

  private static Message state(boolean isOn) {
    return IsBalancerEnabledResponse.newBuilder().setEnabled(isOn).build();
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
