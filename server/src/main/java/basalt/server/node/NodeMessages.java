package basalt.server.node;

import basalt.api.BasaltException;
import basalt.api.Bucket;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.access.Policy;
import basalt.api.access.PolicyCodec;
import basalt.api.admin.CompactionState;
import basalt.api.admin.RegionMetrics;
import basalt.api.admin.ServerMetrics;
import basalt.api.admin.ServerName;
import basalt.master.TableShape;
import basalt.master.placement.Assignment;
import basalt.master.placement.Orders;
import basalt.master.placement.Placement;
import basalt.master.placement.Report;
import basalt.server.catalog.CatalogCodec;
import basalt.server.proto.NodeProtos;
import basalt.server.proto.ProtoBytes;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hbase.thirdparty.com.google.protobuf.ByteString;

/** The values in calls between nodes, to and from their messages. */
final class NodeMessages {
  private NodeMessages() {}

  static NodeProtos.Node encode(ServerName node) {
    return NodeProtos.Node.newBuilder()
        .setHost(node.host())
        .setPort(node.port())
        .setStartCode(node.startCode())
        .build();
  }

  static NodeProtos.Region encode(RegionInfo region) {
    return NodeProtos.Region.newBuilder()
        .setTable(region.table().toString())
        .setStart(ProtoBytes.wrap(region.range().start()))
        .setEnd(ProtoBytes.wrap(region.range().end()))
        .setId(region.id())
        .setBucket(region.bucket().index())
        .setBuckets(region.bucket().count())
        .build();
  }

  static NodeProtos.Call.Regions encode(List<RegionInfo> regions) {
    return NodeProtos.Call.Regions.newBuilder()
        .addAllRegions(regions.stream().map(NodeMessages::encode).toList())
        .build();
  }

  static NodeProtos.Orders encode(Orders orders) {
    NodeProtos.Orders.Builder message =
        NodeProtos.Orders.newBuilder()
            .setNode(encode(orders.node()))
            .setMasterEpoch(orders.masterEpoch())
            .setVersion(orders.version())
            .setPolicy(ProtoBytes.wrap(PolicyCodec.encode(orders.policy())));
    for (List<Assignment> ofTable :
        orders.assignments().stream()
            .collect(Collectors.groupingBy(one -> one.region().table()))
            .values()) {
      Assignment first = ofTable.get(0);
      List<RegionInfo> regions = ofTable.stream().map(Assignment::region).toList();
      NodeProtos.Orders.Table.Builder table =
          message
              .addTablesBuilder()
              .setLayout(encode(new TableShape(first.schema(), first.familyIds(), regions)));
      for (Assignment one : ofTable) {
        table
            .addHoldingsBuilder()
            .setEpoch(one.epoch())
            .addAllLogs(one.placement().logs().stream().map(NodeMessages::encode).toList())
            .setOnline(one.online());
      }
    }
    return message.build();
  }

  static ByteString encode(TableShape layout) {
    return ProtoBytes.wrap(Encoder.encode(out -> CatalogCodec.writeLayout(out, layout)));
  }

  static NodeProtos.Report encode(Report report) {
    NodeProtos.Report.Builder message =
        NodeProtos.Report.newBuilder().putAllRecovered(report.recovered());
    report
        .failures()
        .forEach(
            (id, failure) ->
                message.putFailures(
                    id,
                    NodeProtos.Report.Failure.newBuilder()
                        .setCode(failure.code().name())
                        .setMessage(failure.getMessage())
                        .build()));
    return message.build();
  }

  static NodeProtos.RegionMetrics encode(RegionMetrics metrics) {
    return NodeProtos.RegionMetrics.newBuilder()
        .setRegion(encode(metrics.region()))
        .setFamilies(metrics.families())
        .setStoreFiles(metrics.storeFiles())
        .setStoreFileBytes(metrics.storeFileBytes())
        .setMemtableBytes(metrics.memtableBytes())
        .setReads(metrics.reads())
        .setWrites(metrics.writes())
        .setCompaction(metrics.compaction().name())
        .setLastMajorCompactionMillis(metrics.lastMajorCompactionMillis())
        .setLocality(metrics.locality())
        .build();
  }

  static NodeProtos.NodeMetrics encode(ServerMetrics metrics) {
    return NodeProtos.NodeMetrics.newBuilder()
        .setUsedHeapBytes(metrics.usedHeapBytes())
        .setMaxHeapBytes(metrics.maxHeapBytes())
        .addAllRegions(metrics.regions().stream().map(NodeMessages::encode).toList())
        .build();
  }

  static ServerName decode(NodeProtos.Node node) {
    return new ServerName(node.getHost(), node.getPort(), node.getStartCode());
  }

  static RegionInfo decode(NodeProtos.Region region) {
    return new RegionInfo(
        TableName.of(region.getTable()),
        new KeyRange(ProtoBytes.of(region.getStart()), ProtoBytes.of(region.getEnd())),
        region.getId(),
        new Bucket(region.getBucket(), region.getBuckets()));
  }

  static List<RegionInfo> decode(NodeProtos.Call.Regions regions) {
    return regions.getRegionsList().stream().map(NodeMessages::decode).toList();
  }

  static Orders decode(NodeProtos.Orders orders) {
    ServerName node = decode(orders.getNode());
    List<Assignment> assignments = new ArrayList<>();
    for (NodeProtos.Orders.Table table : orders.getTablesList()) {
      TableShape layout = decodeLayout(table.getLayout());
      for (int i = 0; i < layout.regions().size(); i++) {
        NodeProtos.Orders.Holding holding = table.getHoldings(i);
        List<ServerName> logs = holding.getLogsList().stream().map(NodeMessages::decode).toList();
        Placement placement =
            new Placement(layout.regions().get(i), node, holding.getEpoch(), logs);
        assignments.add(
            new Assignment(placement, layout.schema(), layout.familyIds(), holding.getOnline()));
      }
    }
    Policy policy = PolicyCodec.decodePolicy(ProtoBytes.of(orders.getPolicy()));
    return new Orders(node, orders.getMasterEpoch(), orders.getVersion(), assignments, policy);
  }

  static Report decode(NodeProtos.Report report) {
    Map<Long, BasaltException> failures = new HashMap<>();
    report
        .getFailuresMap()
        .forEach(
            (id, failure) ->
                failures.put(
                    id,
                    new BasaltException(
                        ErrorCode.valueOf(failure.getCode()), failure.getMessage(), null)));
    return new Report(Map.copyOf(report.getRecoveredMap()), failures);
  }

  static RegionMetrics decode(NodeProtos.RegionMetrics metrics) {
    return new RegionMetrics(
        decode(metrics.getRegion()),
        metrics.getFamilies(),
        metrics.getStoreFiles(),
        metrics.getStoreFileBytes(),
        metrics.getMemtableBytes(),
        metrics.getReads(),
        metrics.getWrites(),
        CompactionState.valueOf(metrics.getCompaction()),
        metrics.getLastMajorCompactionMillis(),
        metrics.getLocality());
  }

  static ServerMetrics decode(ServerName node, NodeProtos.NodeMetrics metrics) {
    return new ServerMetrics(
        node,
        metrics.getUsedHeapBytes(),
        metrics.getMaxHeapBytes(),
        metrics.getRegionsList().stream().map(NodeMessages::decode).toList());
  }

  static TableShape decodeLayout(ByteString layout) {
    return CatalogCodec.readLayout(new Decoder(layout.toByteArray()));
  }
}
