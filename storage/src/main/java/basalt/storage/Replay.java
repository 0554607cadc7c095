package basalt.storage;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Scheduler;
import basalt.storage.io.Decoder;
import basalt.storage.region.Region;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Applies a log's records to their regions, on all cores. It goes in rounds: while the records of
 * one are applied, those of each region in order, the next is read.
 */
final class Replay implements AutoCloseable {
  private static final long MAX_ROUND_BYTES = 4 << 20;

  private final Map<Long, Region> regions;
  private final long roundBytes;
  private final Runnable betweenRounds;
  private final Lane threads;
  private Map<Region, List<Decoder>> round = new HashMap<>();
  private long bytes;
  private CompletableFuture<?> applying = CompletableFuture.completedFuture(true);

  /** Takes what to run on the caller's thread whenever no record is being applied. */
  Replay(Scheduler scheduler, Map<Long, Region> regions, long roundBytes, Runnable betweenRounds) {
    threads = scheduler.lane("replay", NodeRuntime.CORES);
    this.regions = regions;
    this.roundBytes = Math.min(MAX_ROUND_BYTES, roundBytes);
    this.betweenRounds = betweenRounds;
  }

  /** Takes a record, which may be for none of the regions. */
  void add(Decoder record) {
    Region region = regions.get(Region.idOf(record));
    if (region != null) {
      round.computeIfAbsent(region, key -> new ArrayList<>()).add(record);
    }
    // A record that is kept keeps the others of its batch in memory.
    bytes += record.remaining();
    if (bytes >= roundBytes) {
      startRound();
    }
  }

  private void startRound() {
    awaitRound();
    applying =
        CompletableFuture.allOf(
            round.entrySet().stream()
                .map(
                    records ->
                        CompletableFuture.runAsync(
                            () -> apply(records.getKey(), records.getValue()), threads))
                .toArray(CompletableFuture<?>[]::new));
    round = new HashMap<>();
    bytes = 0;
  }

  private static void apply(Region region, List<Decoder> records) {
    try {
      records.forEach(region::replay);
    } catch (IndexOutOfBoundsException e) {
      throw ErrorCode.DAMAGED.exception(
          "A record of region %s in its log cannot be parsed.", region.info());
    }
  }

  private void awaitRound() {
    BasaltException.await(applying);
    betweenRounds.run();
  }

  /** Returns once all records are applied. */
  void finish() {
    startRound();
    awaitRound();
  }

  /** Waits until no thread uses the regions, also after a failure. */
  @Override
  public void close() {
    applying.handle((done, failure) -> true).join();
    threads.close();
  }
}
