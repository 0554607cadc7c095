package basalt.server.extension;

import static java.util.Objects.requireNonNullElse;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.admin.ServerName;
import basalt.api.extension.ObservedRegion;
import basalt.api.index.IndexDefinition;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.TableSchema;
import basalt.runtime.Clock;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.server.compat.Caller;
import basalt.server.compat.HbaseAdapter;
import basalt.server.node.Extensions;
import basalt.storage.region.Region;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The coprocessors of the tables that this node serves. Each is loaded by the first request that
 * needs it, so one that is slow or broken holds up no region's opening. Safe for many threads.
 */
public final class CoprocessorRegistry implements Extensions, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CoprocessorRegistry.class);
  private static final int MAX_THREADS = 512;

  /** One coprocessor of one table. It lasts for as long as the table names it in the same way. */
  private final class Slot {
    final TableSchema schema;
    final CoprocessorSpec spec;
    final CoprocessorRunner guard;

    /** Callers share one attempt at loading, and so each waits for at most one time limit. */
    private @Nullable CompletableFuture<LoadedCoprocessor> loading;

    private boolean isRetired;

    Slot(TableSchema schema, CoprocessorSpec spec) {
      this.schema = schema;
      this.spec = spec;
      guard = newGuard("Coprocessor " + spec.className() + " of table " + schema.name());
    }

    LoadedCoprocessor load() {
      CompletableFuture<LoadedCoprocessor> mine = new CompletableFuture<>();
      CompletableFuture<LoadedCoprocessor> current;
      synchronized (this) {
        if (isRetired) {
          throw ErrorCode.UNAVAILABLE.exception("The table's coprocessors have just changed.");
        }
        current = loading == null || loading.isCompletedExceptionally() ? mine : loading;
        loading = current;
      }
      if (current == mine) {
        try {
          mine.complete(LoadedCoprocessor.start(spec, schema, classes, guard));
        } catch (RuntimeException e) {
          mine.completeExceptionally(e);
        }
      }
      return BasaltException.await(current);
    }

    synchronized CompletableFuture<Boolean> retire() {
      isRetired = true;
      return loading == null
          ? CompletableFuture.completedFuture(true)
          : loading.thenCompose(LoadedCoprocessor::stop).exceptionally(neverStarted -> false);
    }
  }

  /** The coprocessors of one table. */
  private static final class Attached {
    private final List<Slot> slots;
    private volatile @Nullable TableCoprocessors chain;

    private Attached(List<Slot> slots) {
      this.slots = slots;
    }

    /** Throws if any cannot be loaded: a request must not slip past an observer. */
    TableCoprocessors load() {
      TableCoprocessors known = chain;
      if (known == null) {
        known = publish(new TableCoprocessors(slots.stream().map(Slot::load).toList()));
      }
      return known;
    }

    /** All callers must get the same one, since a region's instances and row locks go with it. */
    private synchronized TableCoprocessors publish(TableCoprocessors loaded) {
      TableCoprocessors first = requireNonNullElse(chain, loaded);
      chain = first;
      return first;
    }
  }

  final Clock clock;
  final long maxRowBytes;
  final ObservedMemory memory;
  final CustomFilters filters;
  final HbaseClasses hbase;
  final SqlFunctions functions;
  final Duration limit;
  private final CoprocessorClasses classes;
  private final Lane threads;
  private final Supplier<Database> database;
  private final FileNotices notices;
  private volatile boolean isClosed;
  private volatile Map<TableName, Attached> tables = Map.of();
  private volatile Map<TableName, TableName> observedIndexes = Map.of();

  /** Takes the time that one call to a coprocessor may take. */
  public CoprocessorRegistry(
      NodeRuntime runtime,
      ServerName self,
      JarFolder jars,
      Duration limit,
      long maxRowBytes,
      Supplier<Database> database) {
    this.clock = runtime.clock();
    this.threads = runtime.scheduler().growingLane("coprocessor", MAX_THREADS);
    this.notices = new FileNotices(this, threads);
    this.maxRowBytes = maxRowBytes;
    this.memory = new ObservedMemory(runtime.memory(), maxRowBytes);
    this.database = database;
    this.limit = limit;
    hbase = new HbaseClasses(jars, new HbaseAdapter.Node(self, clock, limit, database));
    classes = new CoprocessorClasses(jars, hbase);
    this.functions = new SqlFunctions(classes, newGuard("A function of SQL"));
    filters = new CustomFilters(hbase, this::newGuard, maxRowBytes);
  }

  /** Takes what its messages start with. */
  CoprocessorRunner newGuard(String subject) {
    return new CoprocessorRunner(subject, threads, () -> isClosed, limit);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failure to stop is logged.
  public synchronized void serve(Collection<TableSchema> schemas) {
    Set<Slot> unused = new HashSet<>();
    tables.values().forEach(attached -> unused.addAll(attached.slots));
    Map<TableName, Attached> updated = new HashMap<>();
    for (TableSchema schema : schemas) {
      Attached old = tables.get(schema.name());
      List<Slot> slots =
          CoprocessorSpec.allOf(schema).stream()
              .map(
                  spec ->
                      Stream.ofNullable(old)
                          .flatMap(attached -> attached.slots.stream())
                          .filter(slot -> slot.spec.equals(spec))
                          .findFirst()
                          .orElseGet(() -> new Slot(schema, spec)))
              .toList();
      slots.forEach(unused::remove);
      if (!slots.isEmpty()) {
        updated.put(
            schema.name(), old != null && old.slots.equals(slots) ? old : new Attached(slots));
      }
    }
    tables = updated;
    observedIndexes =
        schemas.stream()
            .filter(IndexDefinition::isObserved)
            .collect(
                Collectors.toUnmodifiableMap(TableSchema::name, IndexDefinition::indexedTable));
    unused.forEach(Slot::retire);
  }

  /** Whether a table has coprocessors of some kind, or has some that are not loaded yet. */
  boolean mayObserve(TableName table, Predicate<TableCoprocessors> observes) {
    Attached attached = tables.isEmpty() ? null : tables.get(table);
    TableCoprocessors chain = attached == null ? null : attached.chain;
    return attached != null && (chain == null || observes.test(chain));
  }

  /** Returns null unless a table has coprocessors, and they have been loaded. */
  @Nullable TableCoprocessors loadedChainOf(TableName table) {
    Attached attached = tables.get(table);
    return attached == null ? null : attached.chain;
  }

  /** Whether a table's observers see its reads. It may load them. */
  boolean observesReads(TableName table) {
    return mayObserve(table, TableCoprocessors::observesReads) && chainOf(table).observesReads();
  }

  /**
   * Whether a table holds the global index of one whose reads may be observed. Only a node that
   * also serves that table knows what its coprocessors do, and only once it has loaded them.
   */
  boolean isObservedIndex(TableName table, boolean mayLoad) {
    TableName indexed = observedIndexes.isEmpty() ? null : observedIndexes.get(table);
    return indexed != null
        && (!tables.containsKey(indexed)
            || (mayLoad
                ? observesReads(indexed)
                : mayObserve(indexed, TableCoprocessors::observesReads)));
  }

  /** Loads a table's coprocessors if need be. */
  TableCoprocessors chainOf(TableName table) {
    Attached attached = tables.get(table);
    return attached == null ? TableCoprocessors.NONE : attached.load();
  }

  ObservedRegion contextOf(Region region, Caller caller) {
    return new ObservedRegion(region.info(), region.spec().schema(), database.get(), caller.user());
  }

  @Override
  public void filesRewritten(Region region, Region.Rewrite rewrite) {
    notices.post(region, rewrite == Region.Rewrite.FLUSH ? Hook.ON_FLUSH : Hook.ON_COMPACTION);
  }

  /** Starts an instance apart from those that serve. The caller must stop it. */
  LoadedCoprocessor startApart(TableSchema schema, CoprocessorSpec spec) {
    return new Slot(schema, spec).load();
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // A failure to stop is logged.
  public void check(TableSchema schema) {
    CoprocessorSpec.allOf(schema).forEach(spec -> startApart(schema, spec).stop());
  }

  /**
   * The tables keep their coprocessors, so that a late request fails and is not served unobserved.
   */
  @Override
  public synchronized void close() {
    CompletableFuture<?>[] stopping =
        tables.values().stream()
            .flatMap(attached -> attached.slots.stream())
            .map(Slot::retire)
            .toArray(CompletableFuture<?>[]::new);
    isClosed = true;
    threads.close();
    awaitStopped(stopping);
    hbase.close();
  }

  void awaitStopped(CompletableFuture<?>[] stopping) {
    try {
      CompletableFuture.allOf(stopping).get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException | TimeoutException e) {
      LOG.warn("A coprocessor has not stopped within {} ms.", limit.toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whether any observer may see the requests to a table that this node serves. */
  boolean hasObservers(TableName table) {
    return mayObserve(table, chain -> true);
  }
}
