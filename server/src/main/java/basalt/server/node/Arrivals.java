package basalt.server.node;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.storage.cell.WouldBlock;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * The regions that are about to open here. A request for one waits a moment, since a client that is
 * refused sleeps far longer than the opening takes. Safe for many threads.
 */
final class Arrivals {
  /** Waiting requests take up workers, so this also bounds how long others can be held up. */
  private static final long WAIT_MILLIS = 1000;

  private final Map<Bytes, CompletableFuture<Boolean>> byName = new ConcurrentHashMap<>();

  /** Returns what to complete when the region is open, or will not be. */
  @SuppressWarnings("FutureReturnValueIgnored") // They only tidy up.
  CompletableFuture<Boolean> expect(RegionInfo region) {
    Bytes name = region.name();
    CompletableFuture<Boolean> arrival =
        byName.computeIfAbsent(name, absent -> new CompletableFuture<>());
    arrival
        .completeOnTimeout(false, WAIT_MILLIS, TimeUnit.MILLISECONDS)
        .thenRun(() -> byName.remove(name, arrival));
    return arrival;
  }

  void await(Bytes name, boolean mayBlock) {
    CompletableFuture<Boolean> arrival = byName.get(name);
    if (arrival != null) {
      if (!mayBlock) {
        throw WouldBlock.SIGNAL;
      }
      arrival.join();
    }
  }
}
