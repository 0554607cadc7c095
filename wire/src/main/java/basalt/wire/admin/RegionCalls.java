package basalt.wire.admin;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.TableStatus;
import basalt.wire.Protos;
import basalt.wire.rpc.MessageService;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.shaded.protobuf.generated.HBaseProtos;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.AssignRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.AssignRegionResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.FlushTableRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.FlushTableResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.MajorCompactionTimestampForRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.MajorCompactionTimestampRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.MajorCompactionTimestampResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.MergeTableRegionsRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.MergeTableRegionsResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.OfflineRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.OfflineRegionResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SplitTableRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.SplitTableRegionResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.TruncateRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.TruncateRegionResponse;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.UnassignRegionRequest;
import org.apache.hadoop.hbase.shaded.protobuf.generated.MasterProtos.UnassignRegionResponse;
import org.apache.hbase.thirdparty.com.google.protobuf.Message;

/** The methods of MasterService that split, merge, assign and flush regions. */
record RegionCalls(Admin admin, Procedures procedures) {
  void register(MessageService service) {
    procedures.add(
        service,
        "SplitRegion",
        SplitTableRegionRequest.parser(),
        SplitTableRegionResponse.getDefaultInstance(),
        request ->
            admin.split(
                LocationMessages.decodeReal(request.getRegionInfo()),
                Optional.of(Protos.bytes(request.getSplitRow())).filter(row -> !row.isEmpty())));
    procedures.add(
        service,
        "MergeTableRegions",
        MergeTableRegionsRequest.parser(),
        MergeTableRegionsResponse.getDefaultInstance(),
        request -> admin.merge(request.getRegionList().stream().map(this::region).toList()));
    procedures.add(
        service,
        "TruncateRegion",
        TruncateRegionRequest.parser(),
        TruncateRegionResponse.getDefaultInstance(),
        request -> admin.truncateRegion(LocationMessages.decodeReal(request.getRegionInfo())));
    procedures.add(
        service,
        "FlushTable",
        FlushTableRequest.parser(),
        FlushTableResponse.getDefaultInstance(),
        request ->
            flush(
                SchemaMessages.decode(request.getTableName()),
                request.getColumnFamilyList().stream().map(Protos::bytes).toList()));

    service.on(
        "AssignRegion",
        AssignRegionRequest.parser(),
        request ->
            setAssigned(request.getRegion(), true, AssignRegionResponse.getDefaultInstance()));
    service.on(
        "UnassignRegion",
        UnassignRegionRequest.parser(),
        request ->
            setAssigned(request.getRegion(), false, UnassignRegionResponse.getDefaultInstance()));
    service.on(
        "OfflineRegion",
        OfflineRegionRequest.parser(),
        request ->
            setAssigned(request.getRegion(), false, OfflineRegionResponse.getDefaultInstance()));
    service.on(
        "getLastMajorCompactionTimestamp",
        MajorCompactionTimestampRequest.parser(),
        request ->
            lastMajorCompaction(
                admin.regions(SchemaMessages.decode(request.getTableName())).stream()
                    .filter(RegionLocation::online)
                    .map(RegionLocation::region)));
    service.on(
        "getLastMajorCompactionTimestampForRegion",
        MajorCompactionTimestampForRegionRequest.parser(),
        request -> lastMajorCompaction(Stream.of(region(request.getRegion()))));
  }

  void flush(TableName name, List<Bytes> families) {
    TableStatus table = admin.table(name);
    table.requireEnabled();
    families.forEach(table.schema()::requireFamily); // A region's families always flush together.
    admin.flush(admin.regions(name).stream().map(RegionLocation::region).toList());
  }

  private Message setAssigned(
      HBaseProtos.RegionSpecifier region, boolean assigned, Message response) {
    admin.setAssigned(region(region), assigned);
    return response;
  }

  private Message lastMajorCompaction(Stream<RegionInfo> regions) {
    long oldest =
        regions
            .mapToLong(region -> admin.regionMetrics(region).lastMajorCompactionMillis())
            .min()
            .orElse(0);
    return MajorCompactionTimestampResponse.newBuilder().setCompactionTimestamp(oldest).build();
  }

  private RegionInfo region(HBaseProtos.RegionSpecifier specifier) {
    return LocationMessages.resolve(admin, specifier, ErrorCode.REGION_NOT_FOUND);
  }
}
