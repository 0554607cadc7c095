package basalt.server.data;

import basalt.api.ErrorCode;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Lets only as many calls merge a salted table's buckets at once as the heap has room for. What a
 * merge holds is known only once its pages have come. Safe for many threads.
 */
final class MergeTurns {
  private static final long HEAP_BYTES_PER_TURN = 128 << 20;
  private static final long MAX_WAIT_SECONDS = 20;

  private final Semaphore turns =
      new Semaphore(
          (int) Math.max(2, Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_TURN), true);

  <T> T run(Supplier<T> merge) {
    Wait wait = new Wait();
    try {
      // So that an ElasticPool goes on with other calls meanwhile.
      ForkJoinPool.managedBlock(wait);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    if (!wait.hasTurn) {
      throw ErrorCode.OVERLOADED.exception(
          "Other scans of salted tables hold the memory for them. Try again.");
    }
    try {
      return merge.get();
    } finally {
      turns.release();
    }
  }

  private final class Wait implements ForkJoinPool.ManagedBlocker {
    boolean hasTurn;

    @Override
    public boolean isReleasable() {
      hasTurn = hasTurn || (!turns.hasQueuedThreads() && turns.tryAcquire());
      return hasTurn;
    }

    @Override
    public boolean block() throws InterruptedException {
      hasTurn = turns.tryAcquire(MAX_WAIT_SECONDS, TimeUnit.SECONDS);
      return true;
    }
  }
}
