package basalt.server.control;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.api.index.IndexUpgrade;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.SqlOption;
import basalt.master.IndexChanges;
import basalt.master.TableEntry;
import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import basalt.storage.region.RegionIndexes;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds indexes, as master. It has each table's regions make their entries in order of key, a
 * little of each index in turn, and notes in the catalog how far it has got, so that any master can
 * go on from there.
 */
final class IndexBuilds {
  private static final long RETRY_MILLIS = 500;
  private static final long CHECKPOINT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private final Clock clock;
  private final RepeatedTask chores;

  /** By index id, the progress that is not in the catalog yet. */
  private final Map<Long, Unsaved> unsaved = new HashMap<>();

  /** The ids of the indexes that are known to need no upgrade. */
  private final Set<Long> upToDate = new HashSet<>();

  private record Unsaved(IndexDefinition.Build build, long sinceNanos) {}

  IndexBuilds(NodeRuntime runtime) {
    clock = runtime.clock();
    chores = new RepeatedTask(runtime, "index-builds", RETRY_MILLIS, 0);
  }

  void start(Supplier<Optional<Term>> current) {
    chores.start(() -> current.get().ifPresent(this::run));
  }

  RepeatedTask chores() {
    return chores;
  }

  private void run(Term term) {
    Set<Long> all = new HashSet<>();
    Set<Long> building = new HashSet<>();
    BasaltException failure = null;
    for (TableEntry table : term.catalog().tables().values()) {
      for (IndexDefinition index : IndexDefinition.of(table.schema())) {
        all.add(index.id());
        IndexDefinition.Build saved = index.build();
        if (!upgrade(term, table, index) && saved != null && table.enabled()) {
          building.add(index.id());
          try {
            advance(term, table, index.id(), saved);
          } catch (BasaltException e) {
            failure = e;
          }
        }
      }
    }
    unsaved.keySet().retainAll(building);
    upToDate.retainAll(all);
    if (failure != null && !failure.code().isRetriable()) {
      throw failure;
    }
  }

  /** Brings an index of an earlier release up to date, and returns whether that replaced it. */
  private boolean upgrade(Term term, TableEntry table, IndexDefinition index) {
    IndexSchema stored = index.schema();
    TableEntry entries = term.catalog().tables().get(IndexDefinition.tableOf(index.id()));
    if (entries != null
        && !IndexDefinition.isObserved(entries.schema())
        && !CoprocessorSpec.allOf(table.schema()).isEmpty()) {
      // Any commit of the table brings the options of its indexes' tables up to date.
      term.apply(
          catalog ->
              IndexChanges.advance(
                  catalog, table.name(), index.id(), index.build(), index.firstSnapshot()));
    }
    if (stored.everyRow()
        || upToDate.contains(index.id())
        || SqlOption.of(table.schema()).isEmpty()) {
      return false;
    }
    IndexSchema current =
        ServiceLoader.load(IndexUpgrade.class, IndexUpgrade.class.getClassLoader())
            .findFirst()
            .map(upgrade -> upgrade.current(table.schema(), stored))
            .orElse(stored);
    if (current.equals(stored)) {
      upToDate.add(index.id());
      return false;
    }
    term.apply(catalog -> IndexChanges.replace(catalog, table.name(), index.id(), current));
    chores.request();
    return true;
  }

  private void advance(Term term, TableEntry table, long id, IndexDefinition.Build saved) {
    Unsaved last = unsaved.computeIfAbsent(id, key -> new Unsaved(saved, clock.nanos()));
    IndexDefinition.Build next = step(term, table.regions(), id, last.build());
    if (next == null
        || !next.obstacle().equals(saved.obstacle())
        || clock.nanos() - last.sinceNanos() > CHECKPOINT_NANOS) {
      long firstSnapshot = next == null ? term.snapshots().floor() : 0;
      term.apply(catalog -> IndexChanges.advance(catalog, table.name(), id, next, firstSnapshot));
      unsaved.remove(id);
    } else {
      unsaved.put(id, new Unsaved(next, last.sinceNanos()));
    }
    if (next != null && next.obstacle().isEmpty()) {
      chores.request();
    }
  }

  /** Returns the new state of the build, or null if it has ended. */
  private static IndexDefinition.@Nullable Build step(
      Term term, List<RegionInfo> regions, long id, IndexDefinition.Build build) {
    int position =
        IntStream.range(0, regions.size())
            .filter(
                i ->
                    regions.get(i).bucket().index() == build.bucket()
                        && regions.get(i).range().contains(build.nextRow()))
            .findFirst()
            .orElseThrow();
    RegionInfo region = regions.get(position);
    try {
      RegionIndexes.Step step =
          term.askOwner(region, link -> link.buildIndex(region, id, build.nextRow()));
      boolean endsBucket = step.nextRow().isEmpty();
      return endsBucket && position == regions.size() - 1
          ? null
          : new IndexDefinition.Build(
              build.bucket() + (endsBucket ? 1 : 0),
              step.nextRow(),
              Math.max(build.progress(), 0.99 * (position + step.share()) / regions.size()),
              "");
    } catch (BasaltException e) {
      if (!Set.of(ErrorCode.CONSTRAINT_VIOLATED, ErrorCode.DUPLICATE_KEY, ErrorCode.DAMAGED)
          .contains(e.code())) {
        throw e;
      }
      return new IndexDefinition.Build(
          build.bucket(), build.nextRow(), build.progress(), e.getMessage());
    }
  }
}
