package basalt.server.node;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.runtime.Lane;
import basalt.runtime.WouldBlock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The regions that are about to open here. A request for one waits a moment, since a client that is
 * refused sleeps far longer than the opening takes. Safe for many threads.
 */
final class OpeningRegions {
  /** Waiting requests take up workers, so this also bounds how long others can be held up. */
  private static final Duration MAX_WAIT = Duration.ofSeconds(1);

  private final Map<Bytes, CompletableFuture<Boolean>> byName = new ConcurrentHashMap<>();
  private final Lane upkeep;

  OpeningRegions(Lane upkeep) {
    this.upkeep = upkeep;
  }

  /** Returns what to complete when the region is open, or will not be. */
  @SuppressWarnings("FutureReturnValueIgnored") // They only tidy up.
  CompletableFuture<Boolean> expect(RegionInfo region) {
    Bytes name = region.name();
    CompletableFuture<Boolean> arrival =
        byName.computeIfAbsent(name, absent -> new CompletableFuture<>());
    upkeep.after(MAX_WAIT, () -> arrival.complete(false));
    arrival.thenRun(() -> byName.remove(name, arrival));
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

  /** Ends all waiting. */
  void clear() {
    byName.values().forEach(arrival -> arrival.complete(false));
  }
}
