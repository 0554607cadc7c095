package basalt.master.placement;

import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.admin.ServerName;
import basalt.master.Catalog;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Holds the committed state, and keeps the nodes in line with it. It remembers no step of anything,
 * so after any failure the remedy is to {@link #reconcile} again, on this master or the next. Safe
 * for many threads. It never waits for a node, so a hung one cannot delay a failover.
 */
final class Reconciler {
  private final MasterEnvironment surroundings;
  private final NodeOrders roster;
  private volatile ClusterState state;
  private Map<Long, Placement> arriving = Map.of();

  /**
   * Whether a commit failed, so that the disk may hold either state. Until another succeeds, no
   * paused region may serve again and no file may be deleted: a crash could bring the change back.
   */
  private boolean inDoubt = true;

  private boolean isPauseOver;

  /** Commits the next epoch, after which no former master's commit counts. */
  Reconciler(ClusterState found, MasterEnvironment surroundings) {
    this.surroundings = surroundings;
    state = found.with(found.catalog().nextEpoch());
    roster = new NodeOrders(state, surroundings::send);
    heal();
  }

  ClusterState state() {
    return state;
  }

  /** Heals, and sends orders to each node that may not have carried out its present ones. */
  synchronized Map<ServerName, CompletableFuture<Report>> reconcile() {
    heal();
    return tell(surroundings.liveNodes());
  }

  /** Ends any doubt, finds owners for the regions of dead nodes, and lets go of replayed logs. */
  synchronized void heal() {
    List<ServerName> live = surroundings.liveNodes();
    Set<ServerName> alive = Set.copyOf(live);
    List<ServerName> dead = roster.nodes().stream().filter(node -> !alive.contains(node)).toList();
    List<Placement> changed =
        new ArrayList<>(
            roster.recovered().stream()
                .filter(one -> alive.contains(one.node()))
                .map(Placement::withoutLogs)
                .toList());
    changed.addAll(new Placer(state, roster, live).rehome(dead));
    if (inDoubt || !changed.isEmpty() || !alive.containsAll(state.decommissioned())) {
      commit(
          state
              .with(state.placements().with(changed, List.of()))
              .withDecommissioned(
                  state.decommissioned().stream()
                      .filter(alive::contains)
                      .collect(Collectors.toSet())));
    }
    dead.stream().filter(node -> roster.placementsOn(node).isEmpty()).forEach(roster::forget);

    if (isPauseOver) {
      pause(List.of(), List.of());
    }
  }

  synchronized Map<ServerName, CompletableFuture<Report>> tell(Collection<ServerName> nodes) {
    Map<ServerName, CompletableFuture<Report>> answers = new LinkedHashMap<>();
    nodes.forEach(node -> answers.put(node, roster.tell(node)));
    return answers;
  }

  /** Keeps regions offline from the next orders on, and shows clients where some are going. */
  synchronized void pause(List<Placement> regions, List<Placement> destinations) {
    isPauseOver = false;
    roster.pause(regions.stream().map(one -> one.region().id()).collect(Collectors.toSet()));
    if (!arriving.isEmpty() || !destinations.isEmpty()) {
      arriving =
          destinations.stream().collect(Collectors.toMap(one -> one.region().id(), one -> one));
      surroundings.publish(state, arriving);
    }
  }

  /** It ends as a pause does. */
  synchronized void pauseCommits(List<Placement> regions) {
    isPauseOver = false;
    roster.pauseCommits(regions.stream().map(one -> one.region().id()).collect(Collectors.toSet()));
  }

  /** After a change has failed: its ids are spent, and its regions resume once that is safe. */
  synchronized void abandon(UnaryOperator<Catalog> spendIds) {
    state = state.with(spendIds.apply(state.catalog()));
    isPauseOver = true;
  }

  /**
   * Commits a transition and ends the pause, unless a region that it relies on has a new owner.
   * Returns the nodes that must be told.
   */
  synchronized Set<ServerName> commit(
      List<Placement> reliedOn, BiFunction<ClusterState, Placer, ClusterState> transition) {
    for (Placement expected : reliedOn) {
      if (state.placements().of(expected.region()).epoch() != expected.epoch()) {
        throw ErrorCode.UNAVAILABLE.exception(
            "Node %s died during the change. Try again.", expected.node());
      }
    }
    Set<ServerName> affected = commit(transition.apply(state, placer()));
    pause(List.of(), List.of());
    return affected;
  }

  private Set<ServerName> commit(ClusterState next) {
    inDoubt = true;
    surroundings.commit(next);
    inDoubt = false;
    state = next;
    surroundings.publish(next, arriving);
    return roster.update(next);
  }

  /** Returns where each region of a node should go. */
  synchronized Map<RegionInfo, ServerName> evacuation(ServerName node) {
    return placer().spread(roster.placementsOn(node).stream().map(Placement::region).toList());
  }

  private Placer placer() {
    return new Placer(state, roster, surroundings.liveNodes());
  }
}
