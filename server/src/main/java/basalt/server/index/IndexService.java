package basalt.server.index;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.index.IndexDefinition;
import basalt.runtime.Clock;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.storage.Engine;
import basalt.storage.index.EntrySender;
import basalt.storage.log.Commit;
import basalt.storage.region.Region;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node's share of keeping indexes: its calls, its background work, and their threads. */
public final class IndexService implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(IndexService.class);

  /** Entries are settled this long after their write, so that many share two syncs. */
  private static final Duration SETTLE_DELAY = Duration.ofMillis(10);

  private static final Duration SWEEP_INTERVAL = Duration.ofSeconds(1);
  private static final int MAX_THREADS = 512;
  private static final int MAX_WAITING_CALLS = 4096;
  private static final int ROW_LOCKS = 1024;

  private final Engine engine;
  private final IndexClient calls;
  private final EntrySweep sweep;
  private final Clock clock;
  private final Lane workers;
  private final Lane background;
  private final List<Lock> rowLocks =
      Stream.<Lock>generate(ReentrantLock::new).limit(ROW_LOCKS).toList();

  private volatile boolean isClosed;

  public IndexService(
      NodeRuntime runtime, Engine engine, Supplier<Database> database, Runnable checkLease) {
    this.engine = engine;
    clock = runtime.clock();
    workers =
        runtime
            .scheduler()
            .elasticLane(
                "index", Math.max(8, 2 * NodeRuntime.CORES), MAX_THREADS, MAX_WAITING_CALLS, true);
    background = runtime.scheduler().lane("index-upkeep", 2);
    calls = new IndexClient(database, clock, engine.sequences(), checkLease);
    sweep = new EntrySweep(calls, clock, IndexService::report);
    engine.indexing().connect(calls, this::scheduleSettling);
    background.every(SWEEP_INTERVAL, () -> sweep(false));
  }

  /** Runs the calls that keep indexes, apart from all threads that may be waiting for them. */
  public Executor workers() {
    return workers;
  }

  /** Answers a step of the check of a unique index. It may block. */
  public static Bytes check(Region region, String method, IndexMessages.Keys asked) {
    return asked
        .with(
            method.equals(IndexMessages.RIVALS)
                ? region.entries().history().keysStartingWith(asked.keys())
                : region
                    .indexes()
                    .unique()
                    .holding(asked.index(), asked.keys(), asked.ownAttempt()))
        .encode();
  }

  /** Works as {@link RegionEntries#apply} does. */
  public static Bytes apply(Region region, IndexMessages.Apply message) {
    if (!IndexDefinition.tableOf(message.index()).equals(region.info().table())) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s is not that index.", region.info().table());
    }
    return Bytes.of(region.entries().apply(message.changes(), message.issuedMillis()));
  }

  public EntrySender sender() {
    return calls;
  }

  /** Starts the writes of one request to regions with global indexes. */
  public IndexedWrites startWrites(Commit commit) {
    return new IndexedWrites(commit, calls, workers, rowLocks, clock);
  }

  /** Settles now the doubtful entries that this node stores. That also happens unasked. */
  public void sweep() {
    sweep(true);
  }

  private void sweep(boolean isEager) {
    sweep.run(engine.regions(), isEager, () -> !isClosed);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  private void scheduleSettling() {
    background.after(
        engine.indexing().isBehind() ? Duration.ZERO : SETTLE_DELAY,
        () -> {
          try {
            engine.indexing().settle(IndexService::report);
          } catch (RuntimeException e) {
            report(BasaltException.from(e));
          }
        });
  }

  private static void report(BasaltException failure) {
    if (failure.code() == ErrorCode.INTERNAL || failure.code() == ErrorCode.DAMAGED) {
      LOG.error("Cannot settle index entries.", failure);
    } else {
      LOG.debug("Index entries stay doubtful for now. {}", failure.getMessage());
    }
  }

  /** Waits a moment for work in progress. An interrupt would close the file that it was using. */
  @Override
  public void close() {
    isClosed = true;
    background.close();
    calls.close();
    workers.close();
    background.closeWithin(Duration.ofSeconds(5));
  }
}
