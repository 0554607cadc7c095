package basalt.storage.log;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.runtime.Clock;
import basalt.runtime.Heap;
import basalt.runtime.Randomness;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Group commit. Writers add records to the open batch and move on. One task takes the batch, writes
 * and syncs it, makes its writes visible in order, and answers them.
 *
 * <p>Invariant: acknowledged &lt;= visible &lt;= synced, for every write that asked for a sync. A
 * write that did not is answered in its turn, and its record stays in the open batch for the next
 * sync. So the only unsynced bytes in a file are those of the batch in flight.
 *
 * <p>A failed write or sync is never retried in the same file. All unanswered writes fail, and the
 * log refuses more until it has started a new segment, which disowns the failed batch.
 *
 * <p>If its task dies, the log is {@link #stop stopped}, and its files stay as a crash leaves them.
 */
public final class Log {
  private static final Logger LOG = LoggerFactory.getLogger(Log.class);
  private static final int EAGER_BYTES = 1 << 20;

  /** A batch is one array, and a small heap may have no room for a long one in one piece. */
  private static final int CONGESTED_BYTES =
      (int) Math.max(EAGER_BYTES, Math.min(8 << 20, Heap.MAX_BYTES / 256));

  private static final int TICKS_BETWEEN_RESTARTS = 3;

  private record Entry(Watermark visible, long sequence, Commit commit) {}

  private final Segments segments;
  private final SyncSharing sharing;
  private final Executor executor;
  private final Runnable voidPendingWrites;
  private final AtomicLong appendedBytes = new AtomicLong();
  private final Object stopping = new Object();

  // Guarded by this.
  private Encoder open = emptyBatch();
  private ArrayList<Entry> entries = new ArrayList<>();

  /** How much of the open batch belongs to writes that have been answered. */
  private int answeredBytes = Batch.HEADER_BYTES;

  private boolean syncWanted;
  private boolean draining;

  /** Whether the task has a thread, and so may still answer writes. */
  private boolean isRunning;

  private volatile boolean isStopped;

  /** False while requests are still adding their writes, which then need not be synced in parts. */
  private boolean isAwaited;

  private boolean sealed = true;

  /** Whether the open batch has writes to several regions that must appear at once. */
  private boolean hasJointWrites;

  private int ticksSinceWrite;
  private volatile @Nullable BasaltException failure;
  private volatile boolean congested;
  private volatile boolean isRaising;
  private final Object raising = new Object();

  /** The batch before the open one, kept for its memory. Only the log's task touches it. */
  private Encoder spare = emptyBatch();

  /** The writes of the batch in flight, of which so many have been answered. Likewise. */
  private List<Entry> taken = List.of();

  private int answeredWrites;

  /**
   * Creates a log in a folder that has never held one.
   *
   * @param executor runs the log's task, and nothing that could delay it
   * @param voidPendingWrites called after a failure, while writes are refused: must see to it that
   *     no write above a watermark ever becomes visible
   */
  public Log(
      Disk disk,
      String folder,
      long segmentBytes,
      Clock clock,
      Randomness random,
      Executor executor,
      Executor background,
      Runnable voidPendingWrites) {
    this.segments = new Segments(disk, folder, segmentBytes, random, background);
    this.sharing = new SyncSharing(clock);
    this.executor = executor;
    this.voidPendingWrites = voidPendingWrites;
  }

  /**
   * Queues a write, after which the watermark will be raised to its sequence number. Calls for one
   * watermark must come in sequence order.
   *
   * @param record what to log, starting with its region's id; null for a write that only waits for
   *     its turn
   */
  public void append(
      @Nullable Encoder record, boolean sync, Watermark visible, long sequence, Commit commit) {
    Entry entry = new Entry(visible, sequence, commit);
    boolean isLarge;
    synchronized (this) {
      checkWritable();
      // So that a full heap cannot part a record from its entry.
      entries.ensureCapacity(entries.size() + 1);
      if (record != null) {
        Batch.add(open, record);
        appendedBytes.lazySet(appendedBytes.get() + record.size());
      }
      entries.add(entry);
      commit.join();
      syncWanted |= sync;
      isLarge = open.size() >= EAGER_BYTES;
      if (open.size() >= CONGESTED_BYTES) {
        congested = true;
      }
    }
    if (isLarge) {
      wake();
    }
  }

  /** One region's share of a write to several. */
  public record Share(Encoder record, Watermark visible, long sequence) {}

  /**
   * Queues synced writes that survive or fail together. A reader that sees one will see the rest.
   */
  public synchronized void appendJointly(List<Share> shares, Commit commit) {
    shares.forEach(share -> append(share.record, true, share.visible, share.sequence, commit));
    hasJointWrites |= shares.size() > 1;
  }

  /** Call it before reading a watermark, so that none of a joint write is still to be raised. */
  public void awaitRaising() {
    if (isRaising) {
      synchronized (raising) {
        isRaising = false;
      }
    }
  }

  /**
   * Calls back once all writes that joined the commit are done. They share as few syncs as can be.
   */
  public void finish(Commit commit, Commit.Callback callback) {
    if (commit.arm(callback)) {
      sharing.arrive();
      wake();
    }
  }

  /** The same, as a future. */
  public CompletableFuture<Boolean> finish(Commit commit) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    finish(
        commit,
        cause -> {
          if (cause == null) {
            done.complete(true);
          } else {
            done.completeExceptionally(cause);
          }
        });
    return done;
  }

  /** Calls back once every write so far is visible and synced, whatever it asked for. */
  public void sync(Commit.Callback callback) {
    Commit commit = new Commit();
    try {
      append(null, true, new Watermark(), 0, commit);
    } catch (BasaltException e) {
      callback.onDone(e);
      return;
    }
    finish(commit, callback);
  }

  /** Call before appending the first record of a region's new memtables. Never blocks. */
  public void announce(long regionId, long sequence) {
    segments.mark().announce(regionId, sequence);
  }

  /** Returns the size of all records so far. */
  public long appendedBytes() {
    return appendedBytes.get();
  }

  /** Says whether the disk has room for spare segments. If not, they are deleted. */
  public void keepSpares(boolean hasRoom) throws IOException {
    segments.spares().setWanted(hasRoom);
  }

  /** Returns why the log refuses writes, if it does. */
  public Optional<BasaltException> failure() {
    return Optional.ofNullable(failure);
  }

  /** Throws why the log refuses writes, if it does. */
  public void checkWritable() {
    BasaltException cause = failure;
    if (cause != null) {
      throw new BasaltException(cause.code(), cause.getMessage(), cause);
    }
  }

  /** Whether writers are ahead of the disk, and should wait before they add more. */
  public boolean isCongested() {
    return congested;
  }

  /** Called at intervals: syncs what is waiting, seals an idle segment, restarts a failed log. */
  public void tick() {
    synchronized (this) {
      ticksSinceWrite++;
      syncWanted |= open.size() > Batch.HEADER_BYTES;
      if (!hasWork()) {
        return;
      }
    }
    wake();
  }

  /** Returns a segment that no record appended from now on will precede. */
  public long currentSegment() {
    return segments.current();
  }

  /**
   * Returns the oldest segment that regions may go on needing, if the log is to stay this small.
   */
  public long oldestSegmentWithin(long maxBytes) {
    return segments.oldestWithin(maxBytes);
  }

  public void retireBelow(long segment) throws IOException {
    segments.retireBelow(segment);
  }

  /** Fails all unanswered writes, and all later ones. It may be called again if it throws. */
  public void stop(Throwable cause) {
    BasaltException refusal = BasaltException.stoppedBy(cause);
    synchronized (this) {
      failure = refusal;
      isStopped = true;
    }
    failUnansweredIfStopped();
  }

  private void failUnansweredIfStopped() {
    if (!isStopped) {
      return;
    }
    synchronized (stopping) {
      List<Entry> unanswered = unansweredOnceIdle();
      // An entry is dropped only after its answer, which may find no memory.
      for (int last = unanswered.size() - 1; last >= 0; last--) {
        answer(unanswered.get(last), failure);
        unanswered.remove(last);
      }
    }
  }

  private synchronized List<Entry> unansweredOnceIdle() {
    if (isRunning) {
      return List.of();
    }
    entries.addAll(taken.subList(answeredWrites, taken.size()));
    taken = List.of();
    answeredWrites = 0;
    return entries;
  }

  /** Ends the log, once its executor has stopped. If no region needs it, it leaves no file. */
  public void close(boolean isNeeded) throws IOException {
    boolean isSound;
    synchronized (this) {
      isSound = !isStopped;
      if (isSound) {
        failure = ErrorCode.NOT_SERVING.exception("The server is stopping.");
      }
    }
    if (!isSound) {
      failUnansweredIfStopped();
      segments.closeFile();
      return;
    }
    if (!isNeeded) {
      segments.deleteAll();
      return;
    }
    try {
      open.truncate(answeredBytes);
      segments.write(open);
      segments.write(emptyBatch());
    } finally {
      segments.closeFile();
    }
  }

  private void wake() {
    synchronized (this) {
      isAwaited = true;
      if (draining) {
        return;
      }
      draining = true;
    }
    executor.execute(this::drain);
  }

  private boolean hasWork() {
    if (failure != null) {
      return !isStopped && ticksSinceWrite >= TICKS_BETWEEN_RESTARTS;
    }
    return !entries.isEmpty() || syncWanted || isSealDue();
  }

  private boolean isSealDue() {
    return (!sealed && ticksSinceWrite > 1) || segments.lacksReplicas();
  }

  private void drain() {
    try {
      while (takeTurn()) {
        if (failure == null) {
          commitOpenBatch();
        } else {
          restart();
        }
      }
    } catch (RuntimeException | Error e) {
      // It stays "draining", so no task follows one that left the files in an unknown state.
      synchronized (this) {
        isRunning = false;
      }
      throw e;
    } finally {
      failUnansweredIfStopped();
    }
  }

  private synchronized boolean takeTurn() {
    isRunning = isAwaited && hasWork();
    draining = isRunning;
    isAwaited &= !isRunning;
    return isRunning;
  }

  private void commitOpenBatch() {
    sharing.awaitWriters();
    ArrayList<Entry> next = new ArrayList<>();
    Encoder batch = null;
    int answeredInBatch;
    boolean isJoint;
    synchronized (this) {
      isJoint = hasJointWrites;
      hasJointWrites = false;
      taken = entries;
      entries = next;
      answeredInBatch = answeredBytes;
      boolean hasRecords = open.size() > Batch.HEADER_BYTES;
      if (hasRecords ? syncWanted || open.size() >= EAGER_BYTES : isSealDue()) {
        batch = open;
        open = spare;
        sealed = !hasRecords;
        ticksSinceWrite = 0;
        congested = false;
      }
      answeredBytes = open.size();
      syncWanted = false;
    }
    if (batch != null) {
      try {
        segments.write(batch);
      } catch (IOException | RuntimeException e) {
        batch.truncate(answeredInBatch);
        fail(e, batch);
        return;
      }
      sharing.onSynced();
      spare = batch.array().length > CONGESTED_BYTES ? emptyBatch() : Batch.clear(batch);
    }
    if (isJoint) {
      synchronized (raising) {
        isRaising = true;
        taken.forEach(entry -> entry.visible().set(entry.sequence()));
        isRaising = false;
      }
    }
    answerTaken(null);
  }

  private void answerTaken(@Nullable BasaltException cause) {
    for (; answeredWrites < taken.size(); answeredWrites++) {
      Entry entry = taken.get(answeredWrites);
      if (cause == null && entry.visible().get() < entry.sequence()) {
        entry.visible().set(entry.sequence());
      }
      answer(entry, cause);
    }
    taken = List.of();
    answeredWrites = 0;
  }

  /** A fault in one caller's code must not keep the others waiting. */
  private static void answer(Entry entry, @Nullable BasaltException cause) {
    try {
      entry.commit().leave(cause);
    } catch (RuntimeException e) {
      LOG.error("Cannot answer a write", e);
    }
  }

  /** Fails all unanswered writes, and keeps the answered records for the next segment. */
  private void fail(Exception cause, Encoder answered) {
    BasaltException refusal =
        new BasaltException(
            ErrorCode.UNAVAILABLE,
            "Writes are refused because the log cannot be written: "
                + cause.getMessage()
                + ". They resume by themselves once the disk has room and works.",
            cause);
    LOG.error("{}", refusal.getMessage());
    synchronized (this) {
      failure = isStopped ? failure : refusal;
      taken.addAll(entries);
      entries = new ArrayList<>();
      open = answered;
      answeredBytes = answered.size();
      congested = false;
    }
    spare = emptyBatch();
    voidPendingWrites.run();
    answerTaken(refusal);
  }

  private void restart() {
    synchronized (this) {
      ticksSinceWrite = 0;
    }
    try {
      segments.roll();
    } catch (IOException | RuntimeException e) {
      LOG.debug("The log still cannot be written", e);
      return;
    }
    LOG.info("The log takes writes again.");
    synchronized (this) {
      sealed = true;
      failure = isStopped ? failure : null;
    }
  }

  private static Encoder emptyBatch() {
    return Batch.clear(new Encoder());
  }
}
