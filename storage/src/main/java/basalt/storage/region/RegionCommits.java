package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.storage.cell.ReadContext;
import basalt.storage.io.Encoder;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.transaction.Prepared;
import basalt.storage.transaction.Reservations;
import basalt.storage.view.RegionView;
import basalt.storage.write.CommitRecords;
import basalt.storage.write.LogRecord;
import basalt.storage.write.WriteResolver;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A region's steps in a commit across nodes. Each blocks until it is durable, and is safe to
 * repeat. Safe for many threads.
 */
public final class RegionCommits {
  private static final long MAX_ENDING_NANOS = TimeUnit.SECONDS.toNanos(20);

  final Region region;
  final RegionState state;
  final Publisher publisher;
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
    while (isPaused && state.online && !committing().isEmpty()) {
      if (state.resources.clock().nanos() - startNanos > MAX_ENDING_NANOS) {
        throw ErrorCode.UNAVAILABLE.exception(
            "A transaction in table %s does not end. Try again.", state.info.table());
      }
      committing().forEach(IntentLocks.Held::awaitAWhile);
    }
  }

  private List<IntentLocks.Held> committing() {
    return state.intents.all().stream().filter(IntentLocks.Held::isCommitting).toList();
  }

  /** Works as {@link Reservations#put} does. */
  public void reserve(long transaction, long firstSnapshot, List<KeyRange> ranges) {
    state.change(() -> state.reservations.put(transaction, firstSnapshot, ranges));
  }

  /** Returns its intents. */
  public List<IntentLocks.Held> held() {
    return state.intents.all();
  }

  public StagedBatches batches() {
    return new StagedBatches(this);
  }

  /**
   * Locks rows for an intent, unless those of them that were read have changed since the snapshot.
   * Returns nothing if the transaction has committed already. It waits for no other transaction,
   * which might be waiting for this one.
   */
  public Optional<Prepared> prepare(Intent asked, long snapshot, CommitRequest.Part reads) {
    state.resources.sequences().requireForCommit(snapshot);
    Checked checked = searchFiles(reads, snapshot);
    return LockedStep.of(List.of(this), asked.writes().toWrite().sizeBytes())
        .withoutWaiting()
        .run(
            step -> {
              if (hasCommitted(asked, step)) {
                return afterPendingWrites(step, Optional.empty());
              }
              requireWritable(asked);
              requireUnchanged(checked, Long.MAX_VALUE, asked.attempt(), step);
              // It also takes the numbers that the commit may have, so the next snapshot is above.
              long sequence = state.sequenceBefore(5) + 1;
              CommitPoint earliest = CommitPoint.after(sequence, nextStamp());
              step.rehearse(this, asked, earliest);
              Bytes intent = asked.with(earliest, notYetHeld(asked)).encode();
              step.log(
                  this,
                  header(
                      new LogRecord(
                          state.info.id(),
                          sequence,
                          1,
                          nextStamp(),
                          new LogRecord.Step(0, 0, intent))));
              return Optional.of(new Prepared(earliest, step.claims()));
            });
  }

  private RowWrites notYetHeld(Intent asked) {
    List<IntentLocks.Held> own = state.intents.of(asked.attempt());
    return own.isEmpty()
        ? asked.writes()
        : new RowWrites(
            asked.writes().mutations().stream()
                .filter(one -> own.stream().noneMatch(held -> held.intent.writes().has(one.row())))
                .toList());
  }

  /** Throws unless the ranges are at a commit's point as they were at its snapshot, for good. */
  public void validate(CommitRequest.Part reads, long snapshot, long attempt, CommitPoint point) {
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
   * What one call of {@link #resolve} has done.
   *
   * @param made the writes that this very call has stored
   * @param held the intents that the attempt had, or null if it must be called again
   */
  public record Resolved(RowWrites made, @Nullable List<Intent> held) {}

  /** Makes or drops the writes of an attempt's intents, or if it is large those of one batch. */
  public Resolved resolve(long attempt, CommitPoint point) {
    Optional<RowWrites> ofBatch = batches().resolveNext(attempt, point);
    if (ofBatch.isPresent()) {
      return new Resolved(ofBatch.get(), null);
    }
    return LockedStep.of(List.of(this), 0)
        .run(
            step -> {
              List<IntentLocks.Held> all = state.intents.of(attempt);
              List<Intent> intents = all.stream().map(held -> held.intent).toList();
              List<Intent> open =
                  all.stream().filter(held -> !held.isEnding()).map(held -> held.intent).toList();
              if (open.isEmpty()) {
                return afterPendingWrites(step, new Resolved(RowWrites.NONE, intents));
              }
              // A repeated call can make an intent again after its commit. That one is too late.
              List<Intent> due =
                  open.stream()
                      .filter(one -> one.earliest().sequence() <= point.sequence())
                      .toList();
              if (due.isEmpty()) {
                step.log(this, header(nextRecord(1, new LogRecord.Step(0, attempt, Bytes.EMPTY))));
                return new Resolved(RowWrites.NONE, intents);
              }
              state.resources.sequences().raise(point.last());
              Intent whole = Intent.joined(due);
              step.write(this, whole, point);
              return new Resolved(whole.writes(), intents);
            });
  }

  /** Returns whether the transaction with this anchor has committed. If not, it never will. */
  public boolean settle(Bytes anchor, long transaction) {
    return LockedStep.of(List.of(this), 0)
        .run(
            step -> {
              state.view().layout.checkRow(anchor);
              state.intents.requireFree(anchor, Attempts.NONE);
              if (hasReceipt(anchor, transaction, true, step)) {
                return afterPendingWrites(step, true);
              }
              Encoder out = new Encoder();
              CommitRecords.writeRefusal(out, nextRecord(1, null), anchor, transaction);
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
      CommitRequest.Part part, long snapshot, long inFilesUpTo, Optional<KeyRange> changed) {}

  /** Searches the files, which may take long, and so is done before the lock is taken. */
  Checked searchFiles(CommitRequest.Part reads, long snapshot) {
    List<KeyRange> wide =
        reads.reads().isEmpty()
            ? List.of()
            : reads.reads().stream().filter(range -> !range.isOneRow()).toList();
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
                          view,
                          range,
                          reads.columns(),
                          snapshot,
                          flushed,
                          true,
                          new ReadContext(true, false)))
              .findFirst());
    } finally {
      view.release();
    }
  }

  // Call the rest under the region's lock.

  /** Only the region of the anchor can tell. */
  boolean hasCommitted(Intent asked, LockedStep step) {
    Bytes anchor = asked.anchor();
    if (anchor.isEmpty()) {
      return false;
    }
    long transaction = asked.transaction().id();
    state.view().layout.checkRow(anchor);
    state.intents.requireFree(anchor, asked.attempt());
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

  void requireWritable(Intent asked) {
    RowWrites writes = asked.writes();
    if (isPaused) {
      throw ErrorCode.OVERLOADED.exception(
          "A snapshot of table %s is being taken. Try again.", state.info.table());
    }
    writes.mutations().forEach(mutation -> state.view().layout.checkRow(mutation.row()));
    WriteResolver.validate(writes.toWrite(), state.view().layout);
    state.reservations.requireFree(writes.mutations(), asked.transaction().id());
    if (!state.intents.isEmpty()) {
      writes
          .mutations()
          .forEach(mutation -> state.intents.requireFree(mutation.row(), asked.attempt()));
    }
  }

  void requireUnchanged(Checked reads, long upTo, long ownAttempt, LockedStep step) {
    long snapshot = reads.snapshot;
    if (reads.changed.isPresent()) {
      throw conflictIn(reads.changed.get());
    }
    if (!reads.part.reads().isEmpty()) {
      SnapshotViews.requireKept(state, publisher, snapshot);
    }
    for (KeyRange range : reads.part.reads()) {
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
              state.view(),
              range,
              reads.part.columns(),
              snapshot,
              upTo,
              searchesFiles,
              step.newContext())) {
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

  /** Takes at most how many parts it will have. */
  LogRecord nextRecord(int parts, LogRecord.@Nullable Step step) {
    int numbers = Math.max(1, parts);
    return new LogRecord(
        state.info.id(), state.sequenceBefore(numbers) + numbers, numbers, nextStamp(), step);
  }

  static Encoder header(LogRecord record) {
    Encoder out = new Encoder();
    record.writeHeader(out);
    return out;
  }
}
