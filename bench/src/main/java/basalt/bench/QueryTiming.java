package basalt.bench;

import basalt.bench.tpc.Answer;
import basalt.bench.tpc.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A query's answers in its first and last run.
 *
 * @param millis the median of the runs after the first, or its own time if there are none
 */
record QueryTiming(List<Answer> first, List<Answer> last, double millis) {
  /** A quick query is repeated for this long, which also warms the server's compiler. */
  private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private static final int GRACE_SECONDS = 3;

  static QueryTiming of(
      Query query, Connection connection, int repeats, int limitSeconds, Runnable afterEachRun)
      throws SQLException {
    query.define(connection);
    long start = System.nanoTime();
    List<Answer> first = query.run(connection, limitSeconds);
    long warm = System.nanoTime();
    List<Answer> last = first;
    List<Long> nanos = new ArrayList<>();
    while (nanos.size() < repeats || (repeats > 0 && System.nanoTime() - warm < LEAST_NANOS)) {
      afterEachRun.run();
      long called = System.nanoTime();
      last = query.run(connection, limitSeconds);
      nanos.add(System.nanoTime() - called);
    }
    nanos.sort(null);
    return new QueryTiming(
        first, last, (nanos.isEmpty() ? warm - start : nanos.get((nanos.size() - 1) / 2)) / 1e6);
  }

  /** Times it on Basalt, and gives up on a run that does not even heed its limit. */
  static QueryTiming guarded(Query query, TpcServers servers, TpcOptions options)
      throws InterruptedException, ExecutionException, TimeoutException {
    Semaphore progress = new Semaphore(0);
    FutureTask<QueryTiming> runs =
        new FutureTask<>(
            () -> {
              try (Connection basalt = servers.connect()) {
                return of(query, basalt, options.repeats, options.limitSeconds, progress::release);
              }
            }) {
          @Override
          protected void done() {
            progress.release();
          }
        };
    Thread thread = new Thread(runs, "query " + query.number());
    thread.setDaemon(true);
    thread.start();
    long patience = (long) options.limitSeconds * query.selects().size() + GRACE_SECONDS;
    while (!runs.isDone()) {
      if (!progress.tryAcquire(patience, TimeUnit.SECONDS)) {
        runs.cancel(true);
        throw new TimeoutException();
      }
    }
    return runs.get();
  }
}
