package basalt.runtime;

import java.time.Duration;

/**
 * The replies that a port's clients have yet to read. They lie off the heap, so they are in no tree
 * of {@link Memory}. Work that would add a large one first waits for room. Safe for many threads.
 */
public final class UnsentReplies {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Budget budget;
  private final Claims turns;

  public UnsentReplies(long limitBytes) {
    budget = Budget.alone(limitBytes);
    turns = new Claims(budget, 0);
  }

  public void add(long bytes) {
    budget.add(bytes);
  }

  public void release(long bytes) {
    budget.release(bytes);
  }

  public long bytes() {
    return budget.usedBytes();
  }

  public boolean isFull() {
    return bytes() >= budget.limitBytes();
  }

  /** Returns false if it stays full for long. */
  public boolean awaitRoom() {
    if (!isFull()) {
      return true;
    }
    try (Claims.Claim turn = turns.open()) {
      return turn.grow(1, PATIENCE, () -> {});
    }
  }
}
