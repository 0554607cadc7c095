package basalt.gateway.console;

import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.ServerName;
import basalt.api.admin.TableStatus;
import basalt.api.index.IndexStatus;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Json;
import basalt.gateway.rows.TableViews;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tables and their regions, as the console's script takes them. */
final class TablePages {
  private TablePages() {}

  /** The figures take a call to every node, so they come only if asked for. */
  static void tables(GatewayRequest request, GatewayReply reply) throws IOException {
    Map<TableName, List<RegionUse>> uses =
        request.target().flag("figures").orElse(false)
            ? RegionUse.of(request.admin().status()).values().stream()
                .collect(Collectors.groupingBy(use -> use.region().table()))
            : Map.of();
    reply.json(
        Json.array(
            TableViews.ofUsers(request.admin()),
            table -> summary(table, uses.getOrDefault(table.name(), List.of()))));
  }

  private static Json summary(TableStatus table, List<RegionUse> uses) {
    Json.Fields summary =
        RegionUse.figures(uses)
            .put("name", table.name().toString())
            .put("enabled", table.enabled());
    return uses.isEmpty() ? summary : summary.put("regions", uses.size());
  }

  static void regions(GatewayRequest request, GatewayReply reply) throws IOException {
    TableStatus table = request.admin().table(request.tableName());
    List<RegionLocation> regions = request.admin().regions(table.name());
    List<NodeStatus> nodes = request.admin().status();
    Map<Long, RegionUse> all = RegionUse.of(nodes);
    Set<ServerName> silent =
        nodes.stream()
            .filter(node -> node.figures().isEmpty())
            .map(NodeStatus::name)
            .collect(Collectors.toSet());
    List<RegionUse> own =
        regions.stream().flatMap(one -> Stream.ofNullable(all.get(one.region().id()))).toList();
    reply.json(
        RegionUse.figures(own)
            .put("enabled", table.enabled())
            .put(
                "families",
                Json.array(
                    table.schema().families(),
                    family ->
                        RegionUse.figures(own, family.name())
                            .put("name", DisplayText.whole(family.name()))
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
                    regions,
                    one -> region(one, Optional.ofNullable(all.get(one.region().id())), silent))));
  }

  private static Json region(
      RegionLocation location, Optional<RegionUse> use, Set<ServerName> silent) {
    RegionInfo info = location.region();
    boolean isOpen = use.filter(RegionUse::isOpen).isPresent();
    String unopened =
        silent.contains(location.server()) ? "no answer" : location.online() ? "opening" : "closed";
    return RegionUse.figures(use.stream().toList())
        .put("name", info.encodedName())
        .put("bucket", info.bucket().isSalted() ? Json.of(info.bucket().index()) : Json.NULL)
        .put("start", DisplayText.whole(info.range().start()))
        .put("end", DisplayText.whole(info.range().end()))
        .put("node", use.map(RegionUse::node).orElse(location.server()).address())
        .put("state", isOpen ? "open" : unopened);
  }
}
