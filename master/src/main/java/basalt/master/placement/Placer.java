package basalt.master.placement;

import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.ServerName;
import basalt.master.Catalog;
import basalt.master.CatalogChange;
import basalt.master.TableEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses nodes for regions that need one. Made for one decision, from the state at its start. */
final class Placer {
  private final ClusterState state;
  private final NodeOrders roster;
  private final List<ServerName> candidates;
  private final Map<ServerName, Integer> totals = new HashMap<>();

  Placer(ClusterState state, NodeOrders roster, List<ServerName> live) {
    this.state = state;
    this.roster = roster;
    candidates = live.stream().filter(node -> !state.decommissioned().contains(node)).toList();
    candidates.forEach(node -> totals.put(node, roster.placementsOn(node).size()));
  }

  /**
   * Returns new placements for the regions of dead nodes. A node that is back at its address takes
   * its own again, since their blocks are there. With no node to take them, they wait.
   */
  List<Placement> rehome(Collection<ServerName> dead) {
    if (candidates.isEmpty()) {
      return List.of();
    }
    List<Placement> placed = new ArrayList<>();
    List<RegionInfo> orphans = new ArrayList<>();
    for (ServerName node : dead) {
      Optional<ServerName> reborn =
          candidates.stream().filter(other -> other.address().equals(node.address())).findFirst();
      for (Placement placement : roster.placementsOn(node)) {
        reborn.ifPresentOrElse(
            heir -> placed.add(placement.inheritedBy(heir)), () -> orphans.add(placement.region()));
      }
    }
    placed.forEach(placement -> totals.merge(placement.node(), 1, Integer::sum));
    spread(orphans)
        .forEach((region, heir) -> placed.add(state.placements().of(region).inheritedBy(heir)));
    return placed;
  }

  /** Returns placements for a change's new regions. Those of a split or merge stay where it was. */
  List<Placement> place(CatalogChange change, List<Placement> retired) {
    List<RegionInfo> regions =
        change.targets().stream().filter(change.catalog()::contains).toList();
    if (change.flush() && !retired.isEmpty()) {
      return regions.stream()
          .map(region -> Placement.first(region, retired.get(0).node()))
          .toList();
    }
    retired.forEach(
        placement -> totals.computeIfPresent(placement.node(), (node, total) -> total - 1));
    List<Placement> placed = new ArrayList<>();
    spread(regions, change.catalog())
        .forEach((region, node) -> placed.add(Placement.first(region, node)));
    return placed;
  }

  Map<RegionInfo, ServerName> spread(List<RegionInfo> regions) {
    return spread(regions, state.catalog());
  }

  /**
   * Gives each region to the node with the fewest of its table, and among those the fewest in all.
   */
  private Map<RegionInfo, ServerName> spread(List<RegionInfo> regions, Catalog catalog) {
    if (candidates.isEmpty() && !regions.isEmpty()) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "No server can take a region: all are decommissioned or stopping.");
    }
    Map<RegionInfo, ServerName> chosen = new LinkedHashMap<>();
    regions.stream()
        .collect(Collectors.groupingBy(RegionInfo::table, TreeMap::new, Collectors.toList()))
        .forEach((table, ofTable) -> spreadWithin(catalog.table(table), ofTable, chosen));
    return chosen;
  }

  private void spreadWithin(
      TableEntry table, List<RegionInfo> regions, Map<RegionInfo, ServerName> chosen) {
    Map<ServerName, Integer> counts = new HashMap<>();
    table.regions().stream()
        .flatMap(region -> Stream.ofNullable(state.placements().find(region.id())))
        .forEach(placement -> counts.merge(placement.node(), 1, Integer::sum));
    PriorityQueue<ServerName> emptiest =
        new PriorityQueue<>(
            Comparator.<ServerName>comparingInt(node -> counts.getOrDefault(node, 0))
                .thenComparingInt(node -> totals.getOrDefault(node, 0)));
    emptiest.addAll(candidates);
    for (RegionInfo region : regions) {
      ServerName node = emptiest.remove();
      chosen.put(region, node);
      counts.merge(node, 1, Integer::sum);
      totals.merge(node, 1, Integer::sum);
      emptiest.add(node);
    }
  }
}
