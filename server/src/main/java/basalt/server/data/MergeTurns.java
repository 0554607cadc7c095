package basalt.server.data;

import basalt.api.ErrorCode;
import basalt.runtime.Claims;
import basalt.runtime.Heap;
import basalt.runtime.Memory;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Lets only as many calls merge a salted table's buckets at once as the heap has room for. What a
 * merge holds is known only once its pages have come. Safe for many threads.
 */
final class MergeTurns {
  private static final long HEAP_BYTES_PER_TURN = 128 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  /** What a merge usually holds: its pages, and those that it has asked for. */
  private static final long TURN_BYTES = Math.min(16 << 20, Heap.MAX_BYTES / 64);

  private final Claims turns;

  MergeTurns(Memory memory) {
    turns =
        new Claims(memory.own(TURN_BYTES * Math.max(2, Heap.MAX_BYTES / HEAP_BYTES_PER_TURN)), 0);
  }

  <T> T run(Supplier<T> merge) {
    try (Claims.Claim turn = turns.open()) {
      if (!turn.grow(TURN_BYTES, PATIENCE, () -> {})) {
        throw ErrorCode.OVERLOADED.exception(
            "Other scans of salted tables hold the memory for them. Try again.");
      }
      return merge.get();
    }
  }
}
