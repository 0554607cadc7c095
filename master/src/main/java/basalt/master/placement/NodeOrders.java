package basalt.master.placement;

import basalt.api.RegionInfo;
import basalt.api.admin.ServerName;
import basalt.master.TableEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** What each node is to hold, and what became of telling it. One thread at a time. */
final class NodeOrders {
  private static final class Post {
    final Map<Long, Placement> placements = new HashMap<>();

    /** A new node is told its orders even if it has no region, so that it knows it has a master. */
    boolean isOutdated = true;

    boolean wasGivenLogs;
    CompletableFuture<Report> answer =
        CompletableFuture.completedFuture(new Report(Map.of(), Map.of()));

    Optional<Report> report() {
      return answer.isDone() && !answer.isCompletedExceptionally()
          ? Optional.of(answer.join())
          : Optional.empty();
    }

    /** Repeating orders both retries what failed and asks how recovery is going. */
    boolean needsOrders() {
      return isOutdated
          || (answer.isDone()
              && (wasGivenLogs
                  || !report().map(report -> report.failures().isEmpty()).orElse(false)));
    }
  }

  private final Map<ServerName, Post> posts = new LinkedHashMap<>();
  private final Function<Orders, CompletableFuture<Report>> sender;
  private ClusterState state;
  private Set<Long> paused = Set.of();
  private Set<Long> withoutCommits = Set.of();
  private long version;

  NodeOrders(ClusterState initial, Function<Orders, CompletableFuture<Report>> sender) {
    this.sender = sender;
    state = ClusterState.empty(initial.catalog().clusterId());
    update(initial);
  }

  /** Follows a new state, and returns the nodes whose orders it changes. */
  Set<ServerName> update(ClusterState next) {
    Set<ServerName> affected = new LinkedHashSet<>();
    Placements.Difference difference = next.placements().since(state.placements());
    Stream.concat(
            difference.removed().stream(),
            difference.changed().stream().map(one -> one.region().id()))
        .flatMap(id -> Stream.ofNullable(state.placements().find(id)))
        .forEach(
            old -> {
              post(old.node()).placements.remove(old.region().id());
              affected.add(old.node());
            });
    for (Placement placement : difference.changed()) {
      post(placement.node()).placements.put(placement.region().id(), placement);
      affected.add(placement.node());
    }
    for (TableEntry table : next.tablesUnlike(state)) {
      TableEntry old = state.catalog().tables().get(table.name());
      if (old != null && !isHeldAlike(old, table)) {
        table.regions().forEach(region -> affected.add(next.placements().of(region).node()));
      }
    }
    if (!next.catalog().policy().equals(state.catalog().policy())
        || !next.catalog().peers().equals(state.catalog().peers())) {
      affected.addAll(posts.keySet());
    }
    state = next;
    affected.forEach(node -> post(node).isOutdated = true);
    return affected;
  }

  private static boolean isHeldAlike(TableEntry old, TableEntry table) {
    return old.schema().equals(table.schema())
        && old.enabled() == table.enabled()
        && old.unassigned().equals(table.unassigned())
        && old.layout().familyIds().equals(table.layout().familyIds());
  }

  /** Keeps these regions offline, whatever the state says, and no longer those paused before. */
  void pause(Set<Long> regionIds) {
    outdate(Stream.concat(paused.stream(), regionIds.stream()));
    paused = regionIds;
    pauseCommits(Set.of());
  }

  /** Keeps transactions from committing in these regions, until the next call of either kind. */
  void pauseCommits(Set<Long> regionIds) {
    outdate(Stream.concat(withoutCommits.stream(), regionIds.stream()));
    withoutCommits = regionIds;
  }

  private void outdate(Stream<Long> regionIds) {
    regionIds
        .flatMap(id -> Stream.ofNullable(state.placements().find(id)))
        .forEach(placement -> post(placement.node()).isOutdated = true);
  }

  /** Returns the nodes that this master has dealt with, and that are not forgotten. */
  Set<ServerName> nodes() {
    return Collections.unmodifiableSet(posts.keySet());
  }

  Collection<Placement> placementsOn(ServerName node) {
    Post post = posts.get(node);
    return post == null ? List.of() : post.placements.values();
  }

  void forget(ServerName node) {
    posts.remove(node);
  }

  /** Returns the placements whose owners have reported that they need their logs no longer. */
  List<Placement> recovered() {
    List<Placement> recovered = new ArrayList<>();
    for (Post post : posts.values()) {
      post.report()
          .map(Report::recovered)
          .orElse(Map.of())
          .forEach(
              (id, epoch) -> {
                Placement placement = post.placements.get(id);
                if (placement != null
                    && placement.epoch() == epoch
                    && !placement.logs().isEmpty()) {
                  recovered.add(placement);
                }
              });
    }
    return recovered;
  }

  /** Sends a node its orders if need be, and returns its answer to them. */
  CompletableFuture<Report> tell(ServerName node) {
    Post post = post(node);
    if (post.needsOrders()) {
      List<Assignment> assignments =
          post.placements.values().stream().map(this::assignment).toList();
      post.isOutdated = false;
      post.wasGivenLogs = assignments.stream().anyMatch(one -> !one.placement().logs().isEmpty());
      post.answer =
          sender.apply(
              new Orders(
                  node,
                  state.catalog().epoch(),
                  ++version,
                  assignments,
                  state.catalog().policy(),
                  List.copyOf(state.catalog().peers().values()),
                  0));
    }
    return post.answer;
  }

  private Assignment assignment(Placement placement) {
    RegionInfo region = placement.region();
    TableEntry table = state.catalog().table(region.table());
    return new Assignment(
        placement,
        table.schema(),
        table.layout().familyIds(),
        table.isOnline(region) && !paused.contains(region.id()),
        !withoutCommits.contains(region.id()));
  }

  private Post post(ServerName node) {
    return posts.computeIfAbsent(node, absent -> new Post());
  }
}
