package basalt.wire.admin;

import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.Admin;
import basalt.api.admin.BalanceResult;
import basalt.wire.rpc.MessageService;
import java.util.Optional;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** The methods of MasterService that choose the nodes of regions. */
record PlacementCalls(Admin admin) {
  void register(MessageService service) {
    service.on("MoveRegion", MasterProtos.MoveRegionRequest.parser(), this::move);
    service.on("Balance", MasterProtos.BalanceRequest.parser(), this::balance);
    service.on(
        "DecommissionRegionServers",
        MasterProtos.DecommissionRegionServersRequest.parser(),
        this::decommission);
    service.on(
        "RecommissionRegionServer",
        MasterProtos.RecommissionRegionServerRequest.parser(),
        this::recommission);
    service.on(
        "ListDecommissionedRegionServers",
        MasterProtos.ListDecommissionedRegionServersRequest.parser(),
        request ->
            MasterProtos.ListDecommissionedRegionServersResponse.newBuilder()
                .addAllServerName(
                    admin.decommissioned().stream().map(LocationMessages::encode).toList())
                .build());
  }

  private Message move(MasterProtos.MoveRegionRequest request) {
    admin.move(
        region(request.getRegion()),
        request.hasDestServerName()
            ? Optional.of(LocationMessages.decode(request.getDestServerName()))
            : Optional.empty());
    return MasterProtos.MoveRegionResponse.getDefaultInstance();
  }

  private Message balance(MasterProtos.BalanceRequest request) {
    BalanceResult result = admin.balance(request.getDryRun());
    return MasterProtos.BalanceResponse.newBuilder()
        .setBalancerRan(result.ran())
        .setMovesCalculated(result.movesPlanned())
        .setMovesExecuted(result.movesMade())
        .build();
  }

  private Message decommission(MasterProtos.DecommissionRegionServersRequest request) {
    admin.decommission(
        request.getServerNameList().stream().map(LocationMessages::decode).toList(),
        request.getOffload());
    return MasterProtos.DecommissionRegionServersResponse.getDefaultInstance();
  }

  private Message recommission(MasterProtos.RecommissionRegionServerRequest request) {
    admin.recommission(
        LocationMessages.decode(request.getServerName()),
        request.getRegionList().stream().map(this::region).toList());
    return MasterProtos.RecommissionRegionServerResponse.getDefaultInstance();
  }

  private RegionInfo region(HBaseProtos.RegionSpecifier specifier) {
    return LocationMessages.resolve(admin, specifier, ErrorCode.REGION_NOT_FOUND);
  }
}
