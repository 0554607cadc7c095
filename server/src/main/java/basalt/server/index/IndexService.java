package basalt.server.index;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.index.EntryPage;
import basalt.runtime.Clock;
import basalt.server.data.ElasticPool;
import basalt.storage.Engine;
import basalt.storage.Threads;
import basalt.storage.log.Commit;
import basalt.storage.region.Region;
import basalt.wire.data.EndpointCall;
import java.nio.BufferUnderflowException;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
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
  private static final long SETTLE_DELAY_MILLIS = 10;

  private static final long SWEEP_MILLIS = 1000;
  private static final int MAX_THREADS = 512;
  private static final int ROW_LOCKS = 1024;

  private final Engine engine;
  private final IndexCalls calls;
  private final EntrySweep sweep;
  private final ElasticPool workers =
      new ElasticPool(
          "index", Math.max(8, 2 * Runtime.getRuntime().availableProcessors()), MAX_THREADS, true);
  private final ScheduledThreadPoolExecutor background =
      new ScheduledThreadPoolExecutor(
          2, Threads.named("index-upkeep"), new ThreadPoolExecutor.DiscardPolicy());
  private final List<Lock> rowLocks =
      Stream.<Lock>generate(ReentrantLock::new).limit(ROW_LOCKS).toList();

  public IndexService(
      Engine engine, Supplier<Database> database, Clock clock, Runnable checkLease) {
    this.engine = engine;
    calls = new IndexCalls(database, clock, checkLease);
    sweep = new EntrySweep(calls, IndexService::report);
    background.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    engine.indexing().connect(calls, this::scheduleSettling);
    Threads.repeat(background, SWEEP_MILLIS, () -> sweep(false));
  }

  /** Runs the calls of {@link #answer}, apart from all threads that may be waiting for them. */
  public Executor workers() {
    return workers;
  }

  /** Answers a call to {@link EntryPage#SERVICE}. It may block. */
  public Bytes answer(Region region, EndpointCall call) {
    try {
      return IndexCalls.answer(region, call);
    } catch (BufferUnderflowException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The request to %s is malformed.", call.service());
    }
  }

  /** Starts the writes of one request to regions with global indexes. */
  public IndexedWrites startWrites(Commit commit) {
    return new IndexedWrites(commit, calls, workers, rowLocks);
  }

  /** Settles now the doubtful entries that this node stores. That also happens unasked. */
  public void sweep() {
    sweep(true);
  }

  private void sweep(boolean isEager) {
    sweep.run(engine.regions(), isEager, () -> !background.isShutdown());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The task reports its own failures.
  private void scheduleSettling() {
    background.schedule(
        () -> {
          try {
            engine.indexing().settle(IndexService::report);
          } catch (RuntimeException e) {
            report(BasaltException.from(e));
          }
        },
        engine.indexing().isBehind() ? 0 : SETTLE_DELAY_MILLIS,
        TimeUnit.MILLISECONDS);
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
    background.shutdown();
    calls.close();
    workers.close();
    try {
      background.awaitTermination(5, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
