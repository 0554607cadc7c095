package basalt.gateway.console;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.TableStatus;
import basalt.api.index.IndexStatus;
import basalt.api.replication.Feed;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Json;
import basalt.gateway.rows.TableViews;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Nodes, tables and regions, as the console's script takes them. */
final class StatusPages {
  private record Served(NodeStatus node, NodeStatus.Region region) {}

  private StatusPages() {}

  static void status(GatewayRequest request, GatewayReply reply) throws IOException {
    reply.json(Json.array(request.admin().status(), StatusPages::node));
  }

  private static Json node(NodeStatus node) {
    Json.Fields figures = Json.object();
    node.figures()
        .forEach((figure, value) -> figures.put(DisplayText.name(figure), value.longValue()));
    Json.Fields latencies = Json.object();
    node.latencies()
        .forEach(
            latency ->
                latencies.put(
                    DisplayText.name(latency.operation()), Json.array(latency.counts(), Json::of)));
    return Json.object()
        .put("address", node.name().address())
        .put("started", node.name().startCode())
        .put("master", node.isMaster())
        .put("regions", node.regions().size())
        .put("figures", figures)
        .put("latencies", latencies)
        .put("problems", Json.array(node.problems(), Json::of))
        .put("feeds", Json.array(node.feeds(), StatusPages::feed))
        .put(
            "tasks",
            Json.array(
                node.tasks(),
                task ->
                    Json.object()
                        .put("kind", DisplayText.name(task.kind()))
                        .put("subject", task.subject())
                        .put("age", task.ageMillis())
                        .put("progress", task.progress())))
        .put(
            "slow",
            Json.array(
                node.slowRequests(),
                slow ->
                    Json.object()
                        .put("operation", DisplayText.name(slow.operation()))
                        .put("table", slow.table().toString())
                        .put("row", DisplayText.brief(slow.row()))
                        .put("actions", slow.actions())
                        .put("age", slow.ageMillis())
                        .put("took", slow.tookMillis())));
  }

  private static Json feed(Feed feed) {
    return Json.object()
        .put("peer", feed.peer())
        .put("table", feed.table().toString())
        .put("lag", feed.lagMillis())
        .put("rows", feed.rows())
        .put("copying", feed.copying())
        .put("problem", feed.problem());
  }

  static void tables(GatewayRequest request, GatewayReply reply) throws IOException {
    reply.json(
        Json.array(
            TableViews.ofUsers(request.admin()),
            table ->
                Json.object()
                    .put("name", table.name().toString())
                    .put("enabled", table.enabled())));
  }

  static void regions(GatewayRequest request, GatewayReply reply) throws IOException {
    TableStatus table = request.admin().table(request.tableName());
    Map<Long, Served> served = new HashMap<>();
    for (NodeStatus node : request.admin().status()) {
      node.regions().stream()
          .filter(region -> region.table().equals(table.name()))
          .forEach(region -> served.put(region.id(), new Served(node, region)));
    }
    Map<Bytes, NodeStatus.Family> families =
        NodeStatus.families(served.values().stream().map(Served::region))
            .getOrDefault(table.name(), new TreeMap<>());
    reply.json(
        Json.object()
            .put(
                "families",
                Json.array(
                    table.schema().families(),
                    family ->
                        sizes(families.getOrDefault(family.name(), empty()))
                            .put("name", DisplayText.brief(family.name()))
                            .put("versions", family.versions())
                            .put("compression", family.compression().name())))
            .put(
                "indexes",
                Json.array(
                    IndexStatus.of(table.schema()),
                    index ->
                        Json.object()
                            .put("name", index.schema().name())
                            .put("ready", index.ready())
                            .put("progress", index.progress())))
            .put(
                "regions",
                Json.array(
                    request.admin().regions(table.name()),
                    location -> region(location, served.get(location.region().id())))));
  }

  private static Json region(RegionLocation location, @Nullable Served served) {
    RegionInfo info = location.region();
    NodeStatus.Region region =
        served == null
            ? new NodeStatus.Region(info.table(), info.id(), 0, 0, List.of())
            : served.region();
    return sizes(region.families().stream().reduce(empty(), NodeStatus.Family::plus))
        .put("name", info.encodedName())
        .put("bucket", info.bucket().isSalted() ? Json.of(info.bucket().index()) : Json.NULL)
        .put("start", DisplayText.brief(info.range().start()))
        .put("end", DisplayText.brief(info.range().end()))
        .put("node", (served == null ? location.server() : served.node().name()).address())
        .put("state", served != null ? "open" : location.online() ? "opening" : "closed")
        .put("reads", region.reads())
        .put("writes", region.writes());
  }

  private static NodeStatus.Family empty() {
    return new NodeStatus.Family(Bytes.EMPTY, 0, 0, 0);
  }

  private static Json.Fields sizes(NodeStatus.Family family) {
    return Json.object()
        .put("files", family.files())
        .put("disk", family.fileBytes())
        .put("memory", family.memtableBytes());
  }
}
