package basalt.master.placement;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import basalt.master.Catalog;
import basalt.master.CatalogChange;
import basalt.master.TableEntry;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The active master. It carries out changes one at a time, and each goes the same way:
 *
 * <ol>
 *   <li>Flush the sources. The regions that the change retires or moves then stop serving and flush
 *       again, which is quick, as only the writes since the first flush are left.
 *   <li>Write the manifests of the new regions.
 *   <li>Commit. Before this step a crash leaves only garbage.
 *   <li>Give the nodes their new orders.
 * </ol>
 *
 * So a key's old region has stopped before its new one exists. The only other way for a region to
 * change hands is the death of its node, which {@link #reconcile} deals with beside any change.
 */
public final class Committer {
  private final MasterEnvironment surroundings;
  private final Reconciler reconciler;
  private final Object changing = new Object();

  /** Takes over from the state that the last master left. */
  public Committer(ClusterState found, MasterEnvironment surroundings) {
    this.surroundings = surroundings;
    reconciler = new Reconciler(found, surroundings);
  }

  public ClusterState state() {
    return reconciler.state();
  }

  /** Recovers from whatever has failed, and returns the nodes' answers without waiting for them. */
  public Collection<CompletableFuture<Report>> reconcile() {
    return reconciler.reconcile().values();
  }

  /**
   * Makes a change, unless one with this nonce has been made, and waits until it is in force.
   * Returns the catalog as it was before.
   */
  public Catalog apply(Nonce nonce, Function<Catalog, CatalogChange> transition) {
    ClusterState before;
    Collection<ServerName> affected;
    synchronized (changing) {
      reconciler.heal();
      before = state();
      if (before.recentChanges().contains(nonce)) {
        affected = surroundings.liveNodes();
      } else {
        CatalogChange change = transition.apply(before.catalog());
        affected = change.catalog().equals(before.catalog()) ? List.of() : carryOut(change, nonce);
      }
    }
    Set<TableName> changed =
        state().tablesUnlike(before).stream().map(TableEntry::name).collect(Collectors.toSet());
    // A region that cannot be opened must not keep its table from being disabled and replaced.
    Map<TableName, TableEntry> tables = state().catalog().tables();
    confirm(
        affected,
        region -> {
          TableEntry table = tables.get(region.table());
          return changed.contains(region.table()) && table != null && table.isOnline(region);
        });
    return before.catalog();
  }

  private Set<ServerName> carryOut(CatalogChange change, Nonce nonce) {
    ClusterState before = state();
    List<Placement> sources =
        change.flush()
            ? change.sources().stream().map(before.placements()::of).toList()
            : List.of();
    List<Placement> retired =
        before.tablesUnlike(before.with(change.catalog())).stream()
            .flatMap(table -> table.regions().stream())
            .filter(region -> !change.catalog().contains(region))
            .map(before.placements()::of)
            .toList();
    boolean isSnapshot =
        retired.isEmpty() && !sources.isEmpty() && before.catalog().snapshotBound() > 0;
    List<Placement> paused = isSnapshot ? sources : retired;
    try {
      flush(sources);
      stop(retired, List.of());
      flush(change.flush() ? retired : List.of());
      if (isSnapshot) {
        // The owners now finish the commits that have begun, before they flush once more.
        reconciler.pauseCommits(sources);
        flush(sources);
      }
      if (!change.targets().isEmpty()) {
        surroundings.createRegions(change.targets(), change.sources(), change.inheritance());
      }
      Set<ServerName> affected =
          reconciler.commit(
              Stream.concat(sources.stream(), retired.stream()).toList(),
              (state, placer) ->
                  state
                      .with(change.catalog())
                      .with(
                          state
                              .placements()
                              .with(
                                  placer.place(change, retired),
                                  retired.stream().map(one -> one.region().id()).toList()))
                      .remembering(nonce));
      return Stream.concat(affected.stream(), byOwner(paused).keySet().stream())
          .collect(Collectors.toCollection(LinkedHashSet::new));
    } catch (RuntimeException failure) {
      throw undo(failure, paused, catalog -> catalog.afterFailed(change));
    }
  }

  /** Moves regions together, and waits until they are served again. */
  public void move(Map<RegionInfo, ServerName> destinations) {
    Set<ServerName> affected;
    synchronized (changing) {
      reconciler.heal();
      List<Placement> leaving = new ArrayList<>();
      List<Placement> arriving = new ArrayList<>();
      destinations.forEach(
          (region, node) -> {
            Placement placement = state().placements().of(region);
            if (!placement.node().equals(node)) {
              requireCandidate(region, node);
              leaving.add(placement);
              arriving.add(placement.handedTo(node));
            }
          });
      affected = leaving.isEmpty() ? Set.of() : handOver(leaving, arriving);
    }
    confirm(affected, destinations::containsKey);
  }

  private Set<ServerName> handOver(List<Placement> leaving, List<Placement> arriving) {
    try {
      flush(leaving);
      askOwners(arriving, surroundings::announce);
      stop(leaving, arriving);
      flush(leaving);
      return reconciler.commit(
          leaving, (state, placer) -> state.with(state.placements().with(arriving, List.of())));
    } catch (RuntimeException failure) {
      throw undo(failure, leaving, catalog -> catalog);
    }
  }

  private void requireCandidate(RegionInfo region, ServerName node) {
    List<ServerName> candidates = candidates();
    if (!candidates.contains(node)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Region %s cannot move to %s. The servers that take regions are %s.",
          region, node, candidates);
    }
  }

  /** Returns the nodes that may be given regions. */
  public List<ServerName> candidates() {
    Set<ServerName> decommissioned = state().decommissioned();
    return surroundings.liveNodes().stream()
        .filter(node -> !decommissioned.contains(node))
        .toList();
  }

  /** Stops giving regions to live nodes, or starts again. It moves none. */
  public void setDecommissioned(Collection<ServerName> nodes, boolean decommissioned) {
    synchronized (changing) {
      reconciler.heal();
      List<ServerName> live = surroundings.liveNodes();
      Set<ServerName> next = new HashSet<>(state().decommissioned());
      for (ServerName node : nodes) {
        if (!decommissioned) {
          next.remove(node);
        } else if (live.contains(node)) {
          next.add(node);
        } else {
          throw ErrorCode.INVALID_ARGUMENT.exception(
              "Server %s is not live. The live servers are %s.", node, live);
        }
      }
      reconciler.commit(List.of(), (state, placer) -> state.withDecommissioned(next));
    }
  }

  /** Returns where each region of a decommissioned node should go. */
  public Map<RegionInfo, ServerName> evacuation(ServerName node) {
    return reconciler.evacuation(node);
  }

  /** Runs a task while no change is under way or in doubt. Regions may still fail over. */
  public <T> T betweenChanges(Supplier<T> task) {
    synchronized (changing) {
      reconciler.reconcile();
      return task.get();
    }
  }

  /** Returns once all that the owners of these regions have been written is in store files. */
  public void flush(List<Placement> regions) {
    Set<RegionInfo> concerned = regions.stream().map(Placement::region).collect(Collectors.toSet());
    confirm(byOwner(regions).keySet(), concerned::contains);
    askOwners(regions, surroundings::flush);
  }

  private void stop(List<Placement> regions, List<Placement> destinations) {
    reconciler.pause(regions, destinations);
    confirm(byOwner(regions).keySet(), region -> false); // One that cannot open is not serving.
  }

  private BasaltException undo(
      RuntimeException failure, List<Placement> paused, UnaryOperator<Catalog> spendIds) {
    reconciler.abandon(spendIds);
    try {
      reconciler.heal();
      confirm(byOwner(paused).keySet(), region -> false);
    } catch (BasaltException alsoFailed) {
      if (!alsoFailed.equals(failure)) {
        failure.addSuppressed(alsoFailed);
      }
    }
    return BasaltException.from(failure);
  }

  /**
   * Waits until the nodes have carried out their orders, and throws if a region that matters
   * failed.
   */
  private void confirm(Collection<ServerName> nodes, Predicate<RegionInfo> matters) {
    // A second try spares the caller a passing fault, after which it could not tell what happened.
    Optional<BasaltException> failure =
        failureOf(nodes, matters).flatMap(first -> failureOf(nodes, matters));
    if (failure.isPresent()) {
      throw failure.get();
    }
  }

  private Optional<BasaltException> failureOf(
      Collection<ServerName> nodes, Predicate<RegionInfo> matters) {
    List<Report> reports =
        reconciler.tell(nodes).values().stream().map(BasaltException::await).toList();
    return reports.stream()
        .flatMap(report -> report.failures().entrySet().stream())
        .filter(
            failure -> {
              Placement placement = state().placements().find(failure.getKey());
              return placement != null && matters.test(placement.region());
            })
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private static void askOwners(
      List<Placement> regions,
      BiFunction<ServerName, List<RegionInfo>, CompletableFuture<?>> call) {
    List<CompletableFuture<?>> answers = new ArrayList<>();
    byOwner(regions).forEach((node, held) -> answers.add(call.apply(node, held)));
    answers.forEach(BasaltException::await);
  }

  private static Map<ServerName, List<RegionInfo>> byOwner(List<Placement> regions) {
    return regions.stream()
        .collect(
            Collectors.groupingBy(
                Placement::node,
                LinkedHashMap::new,
                Collectors.mapping(Placement::region, Collectors.toList())));
  }
}
