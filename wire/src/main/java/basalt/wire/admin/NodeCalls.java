package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.CompactionState;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionMetrics;
import basalt.wire.Protos;
import basalt.wire.rpc.MessageService;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ClearSlowLogResponseRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ClearSlowLogResponses;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.CompactRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.CompactRegionResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.CompactionSwitchRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.CompactionSwitchResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.FlushRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.FlushRegionResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetOnlineRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetOnlineRegionResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetRegionInfoRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetRegionInfoResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetRegionLoadRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetRegionLoadResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetServerInfoRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.GetServerInfoResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.RollWALWriterRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.RollWALWriterResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.AdminProtos.ServerInfo;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/**
 * The methods of AdminService, which clients send to the node that holds a region. The master also
 * answers for meta and for whole tables.
 */
record NodeCalls(
    Supplier<Admin> master,
    HeldRegions held,
    Function<TableName, List<RegionLocation>> virtualRegions,
    ClusterMembers members) {
  /** The name of the made-up region by which clients compact a table's large cells. */
  private static final Pattern MOB_REGION =
      Pattern.compile("([^,]+),\\.mob,0\\.\\p{XDigit}{32}\\.");

  void register(MessageService service) {
    service.on("GetRegionInfo", GetRegionInfoRequest.parser(), this::regionInfo);
    service.on("FlushRegion", FlushRegionRequest.parser(), this::flush);
    service.on("CompactRegion", CompactRegionRequest.parser(), this::compact);
    service.on("GetRegionLoad", GetRegionLoadRequest.parser(), this::load);
    service.on(
        "GetOnlineRegion",
        GetOnlineRegionRequest.parser(),
        request ->
            GetOnlineRegionResponse.newBuilder()
                .addAllRegionInfo(
                    localRegions()
                        .map(metrics -> LocationMessages.encode(metrics.region()))
                        .toList())
                .build());
    service.on(
        "GetServerInfo",
        GetServerInfoRequest.parser(),
        request ->
            GetServerInfoResponse.newBuilder()
                .setServerInfo(
                    ServerInfo.newBuilder().setServerName(LocationMessages.encode(members.self())))
                .build());
    service.on(
        "CompactionSwitch",
        CompactionSwitchRequest.parser(),
        request ->
            CompactionSwitchResponse.newBuilder()
                .setPrevState(held.setCompactionsEnabled(request.getEnabled()))
                .build());
    service.on("RollWALWriter", RollWALWriterRequest.parser(), request -> rollLog());
    service.on("GetLogEntries", HBaseProtos.LogRequest.parser(), MetricsMessages::emptyLog);
    service.on(
        "ClearSlowLogsResponses",
        ClearSlowLogResponseRequest.parser(),
        request -> ClearSlowLogResponses.newBuilder().setIsCleaned(true).build());
  }

  private Message regionInfo(GetRegionInfoRequest request) {
    List<RegionInfo> regions = regions(request.getRegion());
    CompactionState state =
        regions.stream()
            .map(
                region ->
                    isHeld(region) ? held.metrics(region) : master.get().regionMetrics(region))
            .map(RegionMetrics::compaction)
            .reduce(CompactionState.NONE, CompactionState::and);
    return GetRegionInfoResponse.newBuilder()
        .setRegionInfo(
            LocationMessages.encode(
                RegionInfo.isVirtual(Protos.bytes(request.getRegion().getValue()))
                    ? RegionInfo.virtual(regions.get(0).table())
                    : regions.get(0)))
        .setCompactionState(GetRegionInfoResponse.CompactionState.valueOf(state.name()))
        .build();
  }

  private Message flush(FlushRegionRequest request) {
    List<RegionInfo> regions = regions(request.getRegion());
    RegionInfo first = regions.get(0);
    if (request.hasFamily()) {
      (isHeld(first) ? held.schema(first) : master.get().table(first.table()).schema())
          .requireFamily(Protos.bytes(request.getFamily()));
    }
    if (regions.stream().allMatch(this::isHeld)) {
      held.flush(regions);
    } else {
      master.get().flush(regions);
    }
    return FlushRegionResponse.newBuilder().setLastFlushTime(0).setFlushed(true).build();
  }

  private Message compact(CompactRegionRequest request) {
    Optional<Bytes> family =
        Optional.of(Protos.bytes(request.getFamily())).filter(name -> !name.isEmpty());
    for (RegionInfo region : regions(request.getRegion())) {
      if (isHeld(region)) {
        held.compact(region, family, request.getMajor());
      } else {
        master.get().compact(region, family, request.getMajor());
      }
    }
    return CompactRegionResponse.getDefaultInstance();
  }

  /** The log rolls by itself. What an operator wants of this call is that old segments can go. */
  private Message rollLog() {
    held.flushAll();
    return RollWALWriterResponse.getDefaultInstance();
  }

  private Message load(GetRegionLoadRequest request) {
    Stream<RegionMetrics> regions = localRegions();
    if (request.hasTableName()) {
      TableName table = SchemaMessages.decode(request.getTableName());
      regions =
          withVirtual(regions.filter(metrics -> metrics.region().table().equals(table)).toList());
    }
    return GetRegionLoadResponse.newBuilder()
        .addAllRegionLoads(regions.map(MetricsMessages::encode).toList())
        .build();
  }

  /**
   * Adds this node's virtual regions to its real ones of a table, each with the mean size of those.
   * Spark leaves out a region that has no size.
   */
  private Stream<RegionMetrics> withVirtual(List<RegionMetrics> real) {
    if (real.isEmpty() || !real.get(0).region().bucket().isSalted()) {
      return real.stream();
    }
    long bytes = real.stream().mapToLong(one -> one.storeFileBytes() + one.memtableBytes()).sum();
    return Stream.concat(
        real.stream(),
        virtualRegions.apply(real.get(0).region().table()).stream()
            .filter(location -> location.server().equals(members.self()))
            .map(
                location ->
                    new RegionMetrics(
                        location.region(),
                        0,
                        0,
                        Math.max(1, bytes / real.size()),
                        0,
                        0,
                        0,
                        CompactionState.NONE,
                        0,
                        1)));
  }

  private Stream<RegionMetrics> localRegions() {
    return Stream.concat(
        isMaster() ? Stream.of(master.get().regionMetrics(RegionInfo.META)) : Stream.empty(),
        held.metrics().stream());
  }

  private boolean isHeld(RegionInfo region) {
    return held.find(region.name()).isPresent();
  }

  private boolean isMaster() {
    return members.master().equals(members.self());
  }

  /** Large cells are in the ordinary store files here, so their region stands for the table's. */
  private List<RegionInfo> regions(HBaseProtos.RegionSpecifier specifier) {
    Bytes name = Protos.bytes(specifier.getValue());
    Optional<RegionInfo> own = held.find(name);
    if (own.isPresent()) {
      return List.of(own.get());
    }
    if (RegionInfo.isVirtual(name)) {
      return regionsOf(RegionInfo.tableOf(name));
    }
    if (!isMaster()) {
      throw ErrorCode.NOT_SERVING.exception("Region %s is not served here.", name.brief());
    }
    Matcher mob = MOB_REGION.matcher(specifier.getValue().toStringUtf8());
    return mob.matches()
        ? regionsOf(TableName.of(mob.group(1)))
        : List.of(LocationMessages.resolve(master.get(), specifier, ErrorCode.NOT_SERVING));
  }

  private List<RegionInfo> regionsOf(TableName table) {
    return master.get().regions(table).stream().map(RegionLocation::region).toList();
  }
}
