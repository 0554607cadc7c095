package basalt.acceptance;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Many callers at once, for a few seconds. */
final class Flood {
  private static final int SECONDS = Integer.getInteger("overload.seconds", 5);

  interface Caller<T> {
    List<T> callUntil(long endNanos, int number) throws Exception;
  }

  private Flood() {}

  /** Returns what all of them got. */
  static <T> List<T> of(int callers, Caller<T> caller) throws Exception {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<List<T>>> calls =
        IntStream.range(0, callers)
            .mapToObj(number -> threads.submit(() -> caller.callUntil(end, number)))
            .toList();
    threads.shutdown();
    List<T> results = new ArrayList<>();
    for (Future<List<T>> call : calls) {
      results.addAll(call.get());
    }
    return results;
  }
}
