package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.transaction.RowWrites;
import basalt.storage.cell.ReadContext;
import basalt.storage.index.EntrySender;
import basalt.storage.io.Encoder;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.transaction.Reservations;
import basalt.storage.view.RegionView;
import basalt.storage.write.CommitRecords;
import basalt.storage.write.LogRecord;
import basalt.storage.write.WriteResolver;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A region's steps in a commit across nodes. Each blocks until it is durable, and is safe to
 * repeat. Safe for many threads.
 */
public final class RegionCommits {
  private static final long MAX_ENDING_NANOS = TimeUnit.SECONDS.toNanos(20);

  final Region region;
  final RegionState state;
  private final Publisher publisher;
  private volatile boolean isPaused;

  RegionCommits(Region region, RegionState state, Publisher publisher) {
    this.region = region;
    this.state = state;
    this.publisher = publisher;
  }

  /** While it is paused, no new commit begins. */
  public void setPaused(boolean paused) {
    state.change(() -> isPaused = paused);
  }

  /** If it is paused, waits until its intents have ended. Those of an offline region stay. */
  public void awaitEndIfPaused() {
    long startNanos = state.resources.clock().nanos();
    while (isPaused && state.online && !state.intents.isEmpty()) {
      if (state.resources.clock().nanos() - startNanos > MAX_ENDING_NANOS) {
        throw ErrorCode.UNAVAILABLE.exception(
            "A transaction in table %s does not end. Try again.", state.info.table());
      }
      state.intents.all().forEach(IntentLocks.Held::awaitAWhile);
    }
  }

  /** Works as {@link Reservations#put} does. */
  public void reserve(long transaction, long firstSnapshot, List<KeyRange> ranges) {
    state.change(() -> state.reservations.put(transaction, firstSnapshot, ranges));
  }

  /** Returns its intents. */
  public List<IntentLocks.Held> held() {
    return state.intents.all();
  }

  /**
   * Locks rows for an intent, unless those of them that were read have changed since the snapshot.
   * Returns the earliest point for the commit, or nothing if the transaction has committed already.
   * It waits for no other transaction, which might be waiting for this one.
   */
  public Optional<CommitPoint> prepare(
      Intent asked, long snapshot, List<KeyRange> reads, EntrySender entries) {
    state.resources.sequences().require(snapshot, true);
    Checked checked = searchFiles(reads, snapshot);
    return LockedStep.of(List.of(this), asked.writes().toWrite().sizeBytes())
        .withoutWaiting()
        .sendingTo(entries)
        .run(
            step -> {
              for (IntentLocks.Held held : state.intents.of(asked.attempt())) {
                if (held.intent.writes().has(asked.writes().firstRow())) {
                  return afterPendingWrites(step, Optional.of(held.intent.earliest()));
                }
              }
              if (asked.isAnchored()
                  && hasCommitted(asked.writes().firstRow(), asked.transaction().id(), step)) {
                return afterPendingWrites(step, Optional.empty());
              }
              requireWritable(asked.writes(), asked.transaction().id());
              requireUnchanged(checked, Long.MAX_VALUE, 0, step);
              // It also takes the numbers that the commit may have, so that the next snapshot is
              // above.
              long sequence = state.sequenceBefore(4) + 1;
              CommitPoint earliest = CommitPoint.after(sequence, nextStamp());
              Intent intent =
                  new Intent(
                      asked.attempt(),
                      asked.transaction(),
                      earliest,
                      asked.isAnchored(),
                      asked.writes());
              if (state.view().layout.hasGlobalIndex()) {
                // For its doubtful entries, which lead a reader of the index to wait at the rows.
                step.recordOf(this, intent, earliest);
              }
              step.log(this, header(sequence, new LogRecord.Step(0, 0, intent.encode())));
              return Optional.of(earliest);
            });
  }

  /** Throws unless the ranges are at a commit's point as they were at its snapshot, for good. */
  public void validate(List<KeyRange> reads, long snapshot, long attempt, CommitPoint point) {
    state.resources.sequences().raise(point.last());
    Checked checked = searchFiles(reads, snapshot);
    LockedStep.of(List.of(this), 0)
        .withoutWaiting()
        .run(
            step -> {
              requireUnchanged(checked, point.last(), attempt, step);
              return true;
            });
  }

  /**
   * Makes or drops the writes of an attempt's intents, and returns how many mutations they had in a
   * range.
   */
  public int resolve(long attempt, CommitPoint point, KeyRange counted, EntrySender entries) {
    return LockedStep.of(List.of(this), 0)
        .sendingTo(entries)
        .run(
            step -> {
              List<IntentLocks.Held> all = state.intents.of(attempt);
              int count =
                  all.stream()
                      .mapToInt(held -> held.intent.writes().within(counted).mutations().size())
                      .sum();
              List<Intent> open =
                  all.stream().filter(held -> !held.isEnding()).map(held -> held.intent).toList();
              if (open.isEmpty()) {
                return afterPendingWrites(step, count);
              }
              // A repeated call can make an intent again after its commit. That one is then too
              // late.
              List<Intent> due =
                  open.stream()
                      .filter(one -> one.earliest().sequence() <= point.sequence())
                      .toList();
              if (due.isEmpty()) {
                step.log(
                    this,
                    header(
                        state.sequenceBefore(1) + 1, new LogRecord.Step(0, attempt, Bytes.EMPTY)));
              } else {
                state.resources.sequences().raise(point.last());
                step.write(this, Intent.joined(due), point);
              }
              return count;
            });
  }

  /** Returns whether the transaction with this anchor has committed. If not, it never will. */
  public boolean settle(Bytes anchor, long transaction) {
    return LockedStep.of(List.of(this), 0)
        .run(
            step -> {
              state.view().layout.checkRow(anchor);
              state.intents.requireFree(anchor);
              if (hasReceipt(anchor, transaction, true, step)) {
                return afterPendingWrites(step, true);
              }
              Encoder out = new Encoder();
              CommitRecords.writeRefusal(
                  out,
                  new LogRecord(state.info.id(), state.sequenceBefore(1) + 1, 1, nextStamp()),
                  anchor,
                  transaction);
              step.log(this, out);
              return false;
            });
  }

  /**
   * What a transaction has read here.
   *
   * @param inFilesUpTo files with no higher number need no search for its ranges of several rows
   * @param changed one of those that has changed, if any
   */
  record Checked(
      List<KeyRange> ranges, long snapshot, long inFilesUpTo, Optional<KeyRange> changed) {}

  /** Searches the files, which may take long, and so is done before the lock is taken. */
  Checked searchFiles(List<KeyRange> reads, long snapshot) {
    List<KeyRange> wide = reads.stream().filter(range -> !range.isOneRow()).toList();
    long flushed = wide.isEmpty() ? 0 : state.locked(publisher::flushedSequence);
    if (flushed <= snapshot) {
      return new Checked(reads, snapshot, snapshot, Optional.empty());
    }
    RegionView view = state.acquireView();
    try {
      return new Checked(
          reads,
          snapshot,
          flushed,
          wide.stream()
              .filter(
                  range ->
                      LaterWrites.exist(
                          view, range, snapshot, flushed, true, new ReadContext(true, false)))
              .findFirst());
    } finally {
      view.release();
    }
  }

  // Call the rest under the region's lock.

  boolean hasCommitted(Bytes anchor, long transaction, LockedStep step) {
    state.view().layout.checkRow(anchor);
    state.intents.requireFree(anchor);
    if (hasReceipt(anchor, transaction, false, step)) {
      throw ErrorCode.CONFLICT.exception("The transaction has been given up.");
    }
    return hasReceipt(anchor, transaction, true, step);
  }

  private boolean hasReceipt(Bytes anchor, long transaction, boolean ofCommit, LockedStep step) {
    return step.readsOf(state.view())
            .earlierResult(anchor, CommitRecords.receiptOf(transaction, ofCommit))
        != null;
  }

  void requireWritable(RowWrites writes, long transaction) {
    if (writes.isEmpty()) {
      return;
    }
    if (isPaused) {
      throw ErrorCode.OVERLOADED.exception(
          "A snapshot of table %s is being taken. Try again.", state.info.table());
    }
    writes.mutations().forEach(mutation -> state.view().layout.checkRow(mutation.row()));
    WriteResolver.validate(writes.toWrite(), state.view().layout);
    state.reservations.requireFree(writes.mutations(), transaction);
    if (!state.intents.isEmpty()) {
      writes.mutations().forEach(mutation -> state.intents.requireFree(mutation.row()));
    }
  }

  void requireUnchanged(Checked reads, long upTo, long ownAttempt, LockedStep step) {
    long snapshot = reads.snapshot;
    if (reads.changed.isPresent()) {
      throw conflictIn(reads.changed.get());
    }
    if (!reads.ranges.isEmpty()) {
      SnapshotViews.requireKept(state, publisher, snapshot);
    }
    for (KeyRange range : reads.ranges) {
      if (!state.info.range().intersect(range).equals(range)) {
        throw ErrorCode.WRONG_REGION.exception("Region %s lacks rows that were read.", state.info);
      }
      if (!range.isOneRow() && publisher.flushedSequence() > reads.inFilesUpTo) {
        throw ErrorCode.OVERLOADED.exception(
            "Table %s has just been flushed. Try again.", state.info.table());
      }
      boolean searchesFiles = range.isOneRow() && publisher.flushedSequence() > snapshot;
      if (state.lastSequence > snapshot
          && LaterWrites.exist(
              state.view(), range, snapshot, upTo, searchesFiles, step.newContext())) {
        throw conflictIn(range);
      }
      state.intents.requireFree(range, upTo, ownAttempt);
    }
  }

  private BasaltException conflictIn(KeyRange range) {
    return ErrorCode.CONFLICT.exception(
        "The transaction read %s of table %s, which another write has changed since. Run it again.",
        range.isOneRow()
            ? "row '" + range.start().brief() + "'"
            : "the rows from '" + range.start().brief() + "'",
        state.info.table());
  }

  long nextStamp() {
    return Math.max(state.resources.clock().millis(), state.lastStamp);
  }

  <T> T afterPendingWrites(LockedStep step, T result) {
    step.awaitPendingWrites(this);
    return result;
  }

  private Encoder header(long sequence, LogRecord.Step step) {
    Encoder out = new Encoder();
    new LogRecord(state.info.id(), sequence, 1, nextStamp(), step).writeHeader(out);
    return out;
  }
}
