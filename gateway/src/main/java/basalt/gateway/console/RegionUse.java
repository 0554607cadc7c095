package basalt.gateway.console;

import basalt.api.Bytes;
import basalt.api.admin.Activity;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.ServerName;
import basalt.gateway.http.Json;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one region takes and serves, as the node that holds it says. */
record RegionUse(
    ServerName node, NodeStatus.Region region, boolean isOpen, Optional<Activity.Rate> rate) {
  /** Returns those of all nodes by id. A region that is moving counts where it is open. */
  static Map<Long, RegionUse> of(List<NodeStatus> nodes) {
    Map<Long, RegionUse> uses = new HashMap<>();
    for (NodeStatus node : nodes) {
      Map<Long, Activity.Rate> rates =
          node.activity().rates().stream()
              .collect(Collectors.toMap(Activity.Rate::region, rate -> rate));
      for (NodeStatus.Region open : node.regions()) {
        uses.put(
            open.id(),
            new RegionUse(node.name(), open, true, Optional.ofNullable(rates.get(open.id()))));
      }
      for (NodeStatus.Region closed : node.activity().closedRegions()) {
        uses.putIfAbsent(closed.id(), new RegionUse(node.name(), closed, false, Optional.empty()));
      }
    }
    return uses;
  }

  /** Returns the sums of some regions' sizes and rates. With no region, nothing is known. */
  static Json.Fields figures(Collection<RegionUse> uses) {
    if (uses.isEmpty()) {
      return Json.object();
    }
    List<Activity.Rate> rates = uses.stream().flatMap(use -> use.rate.stream()).toList();
    return sizes(uses.stream().flatMap(use -> use.region.families().stream()))
        .put("readRate", rates.stream().mapToDouble(Activity.Rate::readsPerSecond).sum())
        .put("writeRate", rates.stream().mapToDouble(Activity.Rate::writesPerSecond).sum());
  }

  /** Returns the sizes of one family in some regions. */
  static Json.Fields figures(Collection<RegionUse> uses, Bytes family) {
    return uses.isEmpty()
        ? Json.object()
        : sizes(
            uses.stream()
                .flatMap(use -> use.region.families().stream())
                .filter(part -> part.name().equals(family)));
  }

  private static Json.Fields sizes(Stream<NodeStatus.Family> parts) {
    NodeStatus.Family sum =
        parts.reduce(new NodeStatus.Family(Bytes.EMPTY, 0, 0, 0), NodeStatus.Family::plus);
    return Json.object()
        .put("files", sum.files())
        .put("disk", sum.fileBytes())
        .put("memory", sum.memtableBytes());
  }
}
