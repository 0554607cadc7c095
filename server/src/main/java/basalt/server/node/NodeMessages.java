package basalt.server.node;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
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
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The values in calls between nodes, to and from their messages. */
final class NodeMessages {
  private NodeMessages() {}

  static NodeProtos.Call.Regions encode(List<RegionInfo> regions) {
    return NodeProtos.Call.Regions.newBuilder()
        .addAllRegions(regions.stream().map(CatalogCodec::encode).toList())
        .build();
  }

  static NodeProtos.Orders encode(Orders orders) {
    NodeProtos.Orders.Builder message =
        NodeProtos.Orders.newBuilder()
            .setNode(CatalogCodec.encode(orders.node()))
            .setMasterEpoch(orders.masterEpoch())
            .setVersion(orders.version())
            .setSequenceFloor(orders.sequenceFloor())
            .addAllPeers(orders.peers().stream().map(CatalogCodec::encode).toList())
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
              .setShape(
                  CatalogCodec.encode(new TableShape(first.schema(), first.familyIds(), regions)));
      for (Assignment one : ofTable) {
        table
            .addHoldingsBuilder()
            .setEpoch(one.epoch())
            .addAllLogs(one.placement().logs().stream().map(CatalogCodec::encode).toList())
            .setOnline(one.online())
            .setCommits(one.commits());
      }
    }
    return message.build();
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
        .setRegion(CatalogCodec.encode(metrics.region()))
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

  static List<RegionInfo> decode(NodeProtos.Call.Regions regions) {
    return regions.getRegionsList().stream().map(CatalogCodec::decode).toList();
  }

  static Orders decode(NodeProtos.Orders orders) {
    ServerName node = CatalogCodec.decode(orders.getNode());
    List<Assignment> assignments = new ArrayList<>();
    for (NodeProtos.Orders.Table table : orders.getTablesList()) {
      TableShape layout = CatalogCodec.decode(table.getShape());
      for (int i = 0; i < layout.regions().size(); i++) {
        NodeProtos.Orders.Holding holding = table.getHoldings(i);
        List<ServerName> logs = holding.getLogsList().stream().map(CatalogCodec::decode).toList();
        Placement placement =
            new Placement(layout.regions().get(i), node, holding.getEpoch(), logs);
        assignments.add(
            new Assignment(
                placement,
                layout.schema(),
                layout.familyIds(),
                holding.getOnline(),
                holding.getCommits()));
      }
    }
    Policy policy = PolicyCodec.decodePolicy(ProtoBytes.of(orders.getPolicy()));
    return new Orders(
        node,
        orders.getMasterEpoch(),
        orders.getVersion(),
        assignments,
        policy,
        orders.getPeersList().stream().map(CatalogCodec::decode).toList(),
        orders.getSequenceFloor());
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
        CatalogCodec.decode(metrics.getRegion()),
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
}
