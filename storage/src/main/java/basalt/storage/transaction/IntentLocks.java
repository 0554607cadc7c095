package basalt.storage.transaction;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.transaction.RowWrites;
import basalt.runtime.Clock;
import basalt.runtime.WouldBlock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The intents that a region has. They change under the region's lock, except that one is let go
 * once its outcome is visible. Readers take no lock.
 */
public final class IntentLocks {
  /**
   * One that is older has met trouble. Its callers are told to retry, which frees their threads.
   */
  private static final long USUAL_LIFE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final long NOT_COMMITTING = Long.MAX_VALUE;

  /** One intent's hold on its rows. */
  public final class Held {
    public final Intent intent;
    public final long sinceNanos;
    private final long preparedAt;
    private final CountDownLatch released = new CountDownLatch(1);

    /** The sequence number of the record that ends it, or 0. */
    private volatile long endedAt;

    /** The lowest sequence number that its cells may take. A batch has that of its seal. */
    private volatile long earliest;

    private volatile RowWrites writes;

    private Held(Intent intent, long preparedAt, long sinceNanos) {
      this.intent = intent;
      this.preparedAt = preparedAt;
      this.sinceNanos = sinceNanos;
      earliest = intent.isBatch() ? NOT_COMMITTING : intent.earliest().sequence();
      writes = intent.writes();
    }

    /** Until then it holds up only writers. */
    public boolean isCommitting() {
      return earliest != NOT_COMMITTING;
    }

    public long lastSequenceBefore() {
      return earliest - 1;
    }

    /** Tells a batch what it is about to write, in case the log fails. */
    public void noteWrites(RowWrites loaded) {
      writes = loaded;
    }

    public boolean isEnding() {
      return endedAt != 0;
    }

    /** Waits a while for its end, and then throws. Call it without the region's lock. */
    public void await(boolean mayBlock) {
      if (!mayBlock) {
        throw WouldBlock.SIGNAL;
      }
      if (!awaitFor(sinceNanos + USUAL_LIFE_NANOS - clock.nanos())) {
        throw refusal();
      }
    }

    public void awaitAWhile() {
      awaitFor(USUAL_LIFE_NANOS);
    }

    private boolean awaitFor(long nanos) {
      try {
        return released.await(nanos, TimeUnit.NANOSECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw refusal();
      }
    }

    public BasaltException refusal() {
      return ErrorCode.OVERLOADED.exception(
          "Another transaction is committing these rows. Try again.");
    }
  }

  /** Leaves a step that holds the region's lock, so that it can wait for an intent without it. */
  public static final class Met extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final transient Held held;

    private Met(Held held) {
      super(null, null, false, false);
      this.held = held;
    }
  }

  private final Clock clock;
  private volatile List<Held> all = List.of();

  public IntentLocks(List<Intent> found, Clock clock) {
    this.clock = clock;
    found.forEach(intent -> add(intent, 0));
  }

  public List<Held> all() {
    return all;
  }

  public boolean isEmpty() {
    return all.isEmpty();
  }

  /** Returns those of one attempt. A merge or a repeated call makes more than one. */
  public List<Held> of(long attempt) {
    return all.stream().filter(held -> held.intent.attempt() == attempt).toList();
  }

  /** Returns those with a row in the range that may commit at a sequence number, or before. */
  public List<Held> within(KeyRange range, long sequence) {
    return all.stream()
        .filter(
            held -> held.isCommitting() && held.earliest <= sequence && held.intent.overlaps(range))
        .toList();
  }

  /** Returns those that lock a row. */
  public List<Held> at(Bytes row) {
    return all.stream().filter(held -> held.intent.locks(row)).toList();
  }

  /** Throws {@link Met} if another attempt has locked a row. */
  public void requireFree(Bytes row, long ownAttempt) {
    for (Held held : all) {
      if (held.intent.locks(row)
          && Attempts.whole(held.intent.attempt()) != Attempts.whole(ownAttempt)) {
        throw new Met(held);
      }
    }
  }

  /** The same for a range, as far as another attempt may commit at a sequence number or before. */
  public void requireFree(KeyRange range, long sequence, long ownAttempt) {
    for (Held held : within(range, sequence)) {
      if (Attempts.whole(held.intent.attempt()) != Attempts.whole(ownAttempt)) {
        throw new Met(held);
      }
    }
  }

  /** Returns for each row the last sequence number before those that its intent may take. */
  public static ToLongFunction<CellView> readPointsBefore(List<Held> some) {
    return lastSequences(some, held -> held.intent::locks);
  }

  /** The same for only the rows that their ends have written. */
  public static ToLongFunction<CellView> sequencesBeforeEnds(List<Held> some) {
    return lastSequences(some, held -> held.writes::has);
  }

  private static ToLongFunction<CellView> lastSequences(
      List<Held> some, Function<Held, Predicate<Bytes>> rowsOf) {
    List<Map.Entry<Predicate<Bytes>, Long>> limits =
        some.stream()
            .map(held -> Map.entry(rowsOf.apply(held), held.lastSequenceBefore()))
            .toList();
    return cell -> {
      Bytes row = cell.copyRow();
      return limits.stream()
          .filter(limit -> limit.getKey().test(row))
          .mapToLong(Map.Entry::getValue)
          .min()
          .orElse(Long.MAX_VALUE);
    };
  }

  public synchronized void add(Intent intent, long sequence) {
    all =
        Stream.concat(all.stream(), Stream.of(new Held(intent, sequence, clock.nanos()))).toList();
    followSeals(intent);
  }

  private void followSeals(Intent changed) {
    if (Attempts.isLarge(changed.attempt())) {
      long whole = Attempts.whole(changed.attempt());
      long earliest =
          of(whole).stream().mapToLong(seal -> seal.earliest).min().orElse(NOT_COMMITTING);
      batchesOf(whole).forEach(batch -> batch.earliest = earliest);
    }
  }

  /** Returns the batches of a large transaction, in the order in which they came. */
  public List<Held> batchesOf(long attempt) {
    return all.stream()
        .filter(held -> held.intent.isBatch() && Attempts.whole(held.intent.attempt()) == attempt)
        .toList();
  }

  /** Notes the record that ends an attempt. Its rows stay locked until {@link #release}. */
  public void end(long attempt, long sequence) {
    of(attempt).forEach(held -> held.endedAt = sequence);
  }

  /** Lets go of those whose ends are at or before a sequence number. */
  public void release(long visibleSequence) {
    remove(held -> held.isEnding() && held.endedAt <= visibleSequence);
  }

  /** Takes back the records above a sequence number, and returns those whose end was among them. */
  public synchronized List<Held> voidAfter(long sequence) {
    List<Held> reopened = all.stream().filter(held -> held.endedAt > sequence).toList();
    reopened.forEach(held -> held.endedAt = 0);
    remove(held -> held.preparedAt > sequence);
    return reopened;
  }

  /** Returns the intents that the log so far leaves open. */
  public List<Intent> open() {
    return all.stream().filter(held -> !held.isEnding()).map(held -> held.intent).toList();
  }

  private synchronized void remove(Predicate<Held> isGone) {
    List<Held> gone = all.stream().filter(isGone).toList();
    all = all.stream().filter(held -> !gone.contains(held)).toList();
    for (Held held : gone) {
      followSeals(held.intent);
      held.released.countDown();
    }
  }
}
