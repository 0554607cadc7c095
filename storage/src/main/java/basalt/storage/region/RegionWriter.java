package basalt.storage.region;

import basalt.api.Condition;
import basalt.api.Durability;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.runtime.WouldBlock;
import basalt.storage.cell.LockedReads;
import basalt.storage.index.EntryChange;
import basalt.storage.index.Preparation;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.layout.Nonces;
import basalt.storage.layout.RegionLayout;
import basalt.storage.log.Commit;
import basalt.storage.memtable.Memtable;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.Intent;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.view.RegionView;
import basalt.storage.view.Store;
import basalt.storage.write.Arrivals;
import basalt.storage.write.ChangeRecords;
import basalt.storage.write.EntryRecords;
import basalt.storage.write.LargeWrites;
import basalt.storage.write.LogRecord;
import basalt.storage.write.PendingReads;
import basalt.storage.write.WriteResolver;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The write path of a region. The lock is held while a write is logged in memory, never for a sync,
 * and seldom for a read: see {@link LockedReads}.
 */
final class RegionWriter {
  private static final int LOCK_SPINS = 500;
  private static final int KEPT_SCRATCH_BYTES = 256 << 10;
  private static final ThreadLocal<Encoder> SCRATCH = ThreadLocal.withInitial(Encoder::new);

  private final RegionState state;
  private final Resources resources;

  private final IndexKeeper indexes;

  RegionWriter(RegionState state, IndexKeeper indexes) {
    this.indexes = indexes;
    this.state = state;
    this.resources = state.resources;
  }

  /** Returns null if the write must wait for what the preparation wants. */
  @Nullable WriteResult write(
      Write write,
      Nonce nonce,
      Commit commit,
      LargeWrites.Turn turn,
      LockedReads locked,
      @Nullable Preparation preparation) {
    lock(locked.mayBlock());
    try {
      state.requireOnline();

      return writeLocked(write, nonce, commit, turn, locked, preparation);
    } finally {
      state.lock.unlock();
    }
  }

  /**
   * Logs a write of no cells, which takes a sequence number and a stamp. Call it under the lock.
   */
  void reserve(Commit commit) {
    state.requireOnline();
    logEntries(List.of(), change -> 0, Durability.SYNC_WAL, commit);
  }

  /** Stores changes in the table of an index. Returns false if the region is not online. */
  boolean storeEntries(
      List<EntryChange> changes, Durability durability, Commit commit, boolean mayBlock) {
    lock(mayBlock);
    try {
      if (!state.online) {
        return false;
      }
      long familyId = state.view().layout.families().get(0).id();
      logEntries(changes, change -> familyId, durability, commit);
      return true;
    } finally {
      state.lock.unlock();
    }
  }

  /** Logs changes of entries, or with none an empty record. Call it under the lock. */
  void logEntries(
      List<EntryChange> changes,
      ToLongFunction<EntryChange> familyId,
      Durability durability,
      Commit commit) {
    long nowMillis = resources.clock().millis();
    int parts = Math.max(1, changes.size());
    LogRecord record =
        new LogRecord(
            state.info.id(),
            state.sequenceBefore(parts) + parts,
            parts,
            Math.max(nowMillis, state.lastStamp));
    Encoder out = new Encoder();
    record.writeHeader(out);
    for (EntryChange change : changes) {
      EntryRecords.write(record, out, familyId.applyAsLong(change), change, nowMillis);
    }
    prefetch(record, out);
    logAndApply(record, out, durability, commit, nowMillis);
    indexes.countDoubts(changes);
  }

  private void prefetch(LogRecord record, Encoder encoded) {
    if (record.parts() > 1) {
      Decoder in = new Decoder(encoded.array(), 0, encoded.size());
      LogRecord.readHeader(in).prefetch(in, state.view());
    }
  }

  void lock(boolean mayBlock) {
    if (mayBlock) {
      state.lock.lock();
      return;
    }
    // The holder may be judging a slow filter.
    for (int spins = 0; !state.lock.tryLock(); spins++) {
      if (spins == LOCK_SPINS) {
        throw WouldBlock.SIGNAL;
      }
      Thread.onSpinWait();
    }
  }

  private @Nullable WriteResult writeLocked(
      Write write,
      Nonce nonce,
      Commit commit,
      LargeWrites.Turn turn,
      LockedReads locked,
      @Nullable Preparation preparation) {
    state.reservations.requireFree(write.mutations(), 0);
    if (!state.intents.isEmpty()) {
      write
          .mutations()
          .forEach(mutation -> state.intents.requireFree(mutation.row(), Attempts.NONE));
      write
          .conditions()
          .forEach(condition -> state.intents.requireFree(condition.row(), Attempts.NONE));
    }
    RegionView view = state.view();
    long nowMillis = resources.clock().millis();
    PendingReads reads =
        new PendingReads(
            view, turn, locked, resources.clock(), nowMillis, resources.settings().maxRowBytes());
    boolean hasNonce = nonce.id() != 0 && !write.mutations().isEmpty() && !write.isSafeToRepeat();
    WriteResult earlier =
        hasNonce ? reads.earlierResult(write.mutations().get(0).row(), nonce) : null;
    if (earlier != null) {
      return afterPendingWrites(earlier, commit);
    }
    long checkedTimestamp = 0;
    for (Condition condition : write.conditions()) {
      long checked = reads.check(condition);
      if (checked < 0) {
        return afterPendingWrites(WriteResult.NOT_APPLIED, commit);
      }
      checkedTimestamp = Math.max(checkedTimestamp, checked);
    }
    Arrivals arrivals = Arrivals.of(write, view, reads);
    Write left = arrivals == null ? write : arrivals.write();
    if (left.mutations().isEmpty()) {
      return afterPendingWrites(WriteResult.APPLIED, commit);
    }
    WriteResolver resolver = new WriteResolver(left, arrivals, view.layout, reads, state.lastStamp);
    WriteResult result = resolver.computeDeltas();
    Encoder out = SCRATCH.get();
    out.truncate(0);
    try {
      LogRecord record =
          resolver.encode(
              out,
              state.sequenceBefore(left.mutations().size()),
              checkedTimestamp,
              hasNonce ? Nonces.toCell(left.mutations().get(0).row(), nonce, result) : null);
      prefetch(record, out);
      commit.noteStamp(Math.max(record.stamp(), checkedTimestamp));
      if (!view.layout.indexes().isEmpty()) {
        record = indexes.admit(out, preparation, commit, locked, nowMillis);
      }
      if (record == null || (preparation != null && preparation.isRehearsal())) {
        return null;
      }
      logAndApply(record, out, durabilityOf(write, view.layout), commit, nowMillis);
      if (arrivals != null) {
        resources.intake().add(arrivals, nowMillis);
      }
    } finally {
      if (out.array().length > KEPT_SCRATCH_BYTES) {
        SCRATCH.remove();
      }
    }
    return result;
  }

  /**
   * The memtables come first: once the log has the write, it can make it visible at any moment. If
   * either step throws, the cells already added are voided.
   */
  private void logAndApply(
      LogRecord record, Encoder encoded, Durability durability, Commit commit, long nowMillis) {
    resources.log().checkWritable();
    long previousSequence = state.lastSequence;
    boolean isLogged = false;
    try {
      stage(encoded, durability != Durability.SKIP_WAL, nowMillis);
      resources
          .log()
          .append(
              durability == Durability.SKIP_WAL ? null : encoded,
              durability.compareTo(Durability.SYNC_WAL) >= 0,
              state.visible,
              record.lastSequence(),
              commit);
      isLogged = true;
      if (durability == Durability.SKIP_WAL) {
        indexes.noteUnloggedWrite(record.lastSequence());
      }
    } finally {
      if (!isLogged) {
        voidAfter(previousSequence);
      }
    }
  }

  /** Applies a record, unseen. Then add it to the log, or else void it. */
  void stage(Encoder encoded, boolean isLogged, long nowMillis) {
    Decoder in = new Decoder(encoded.array(), 0, encoded.size());
    LogRecord record = LogRecord.readHeader(in);
    apply(record, in, resources.log().currentSegment(), nowMillis);
    if (isLogged && !state.active().isAnnounced) {
      resources.log().announce(record.regionId(), record.lastSequence());
      state.active().isAnnounced = true;
    }
  }

  /** Applies a record from a former owner's log, unless a file has it already. */
  void replay(LogRecord record, Decoder in) {
    if (record.lastSequence() > state.lastSequence) {
      apply(record, in, resources.log().currentSegment(), resources.clock().millis());
      state.visible.set(record.lastSequence());
      resources.sequences().raise(record.lastSequence());
      if (record.step() != null) {
        state.intents.release(record.lastSequence());
      }
    }
  }

  private void apply(LogRecord record, Decoder in, long segment, long nowMillis) {
    Generation active = state.active();
    if (active.isEmpty()) {
      active.firstSegment = segment;
      active.firstWriteMillis = nowMillis;
    }
    state.lastSequence = record.lastSequence();
    state.lastStamp = Math.max(state.lastStamp, record.stamp());
    LogRecord.Step step = record.step();
    if (step != null) {
      state.intents.end(step.endedAttempt(), record.lastSequence());
      if (!step.intent().isEmpty()) {
        state.intents.add(Intent.decode(step.intent()), record.lastSequence());
      }
    }
    RegionView view = state.view();
    Store changes = view.changes();
    long growth = 0;
    if (changes != null) {
      Memtable memtable = changes.memtables().get(0);
      long cellsBefore = memtable.cellCount();
      growth = ChangeRecords.apply(record, in.copy(), memtable);
      if (memtable.cellCount() > cellsBefore) {
        state.lastChangeSequence = record.lastSequence();
      }
    }
    growth += record.apply(in, view);
    if (growth != 0) {
      long total = state.activeBytes + growth;
      state.activeBytes = total;
    }
  }

  /** Hides for good the writes above a sequence number, which will never be answered as done. */
  void voidAfter(long sequence) {
    if (sequence < state.lastSequence) {
      state.isStampLogged = false;
      List<IntentLocks.Held> reopened = state.intents.voidAfter(sequence);
      state.freeze();
      for (Generation frozen : state.generations.stream().skip(1).toList()) {
        frozen.memtables.values().forEach(memtable -> memtable.voidAfter(sequence));
        if (frozen.lastSequence > sequence) {
          frozen.intents = state.intents.open();
          if (!reopened.isEmpty()) {
            frozen
                .memtables
                .values()
                .forEach(memtable -> memtable.voidAfter(IntentLocks.sequencesBeforeEnds(reopened)));
          }
        }
      }
    }
  }

  /** An answer that rests on pending writes must wait for them, and fail with them. */
  WriteResult afterPendingWrites(WriteResult result, Commit commit) {
    if (state.visible.get() < state.lastSequence) {
      resources.log().append(null, false, state.visible, state.lastSequence, commit);
    }
    return result;
  }

  private static Durability durabilityOf(Write write, RegionLayout layout) {
    // No entry or reader of changes may rest on a write that a crash loses while it spares later
    // ones.
    Durability strongest =
        layout.indexes().isEmpty() && layout.stream() == null
            ? Durability.SKIP_WAL
            : Durability.ASYNC_WAL;
    for (Mutation mutation : write.mutations()) {
      Durability own =
          mutation.durability() == Durability.USE_DEFAULT
              ? layout.durability()
              : mutation.durability();
      strongest = own.compareTo(strongest) > 0 ? own : strongest;
    }
    return strongest;
  }
}
