package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.WriteResult;
import basalt.runtime.WouldBlock;
import basalt.storage.cell.LockedReads;
import basalt.storage.cell.ReadContext;
import basalt.storage.index.Claim;
import basalt.storage.index.Preparation;
import basalt.storage.io.Encoder;
import basalt.storage.layout.RegionLayout;
import basalt.storage.log.Commit;
import basalt.storage.log.Log;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.view.RegionView;
import basalt.storage.write.CommitRecords;
import basalt.storage.write.EntryReader;
import basalt.storage.write.LargeWrites;
import basalt.storage.write.LogRecord;
import basalt.storage.write.PendingReads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step of a commit under the locks of some regions, and logs its records together. If the
 * step needs a page, an index's entries or another transaction's end, that is awaited without the
 * locks, and the step runs again. For one run, on one thread.
 */
final class LockedStep {
  /** Rows that others keep changing may need new entries, or be locked, again and again. */
  private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(5);

  private final List<RegionCommits> regions;
  private final Resources resources;
  private final int bytes;
  private final LockedReads locked = LockedReads.of(true);
  private final Commit commit = new Commit();
  private final LargeWrites.Turn turn;
  private final Map<RegionCommits, Encoder> records = new LinkedHashMap<>();
  private final Map<RegionCommits, Preparation> preparations = new LinkedHashMap<>();

  private boolean waits = true;
  private boolean wantsEntries;
  private boolean hasDelivered;
  private long startNanos;

  private LockedStep(List<RegionCommits> regions, long bytes) {
    this.regions =
        regions.stream().sorted(Comparator.comparingLong(one -> one.state.info.id())).toList();
    this.bytes = Math.toIntExact(bytes);
    resources = regions.get(0).state.resources;
    turn = resources.largeWrites().turn();
  }

  /** Takes about how much it will write. */
  static LockedStep of(List<RegionCommits> regions, long bytes) {
    return new LockedStep(regions, bytes);
  }

  LockedStep withoutWaiting() {
    waits = false;
    return this;
  }

  /** Returns the step's result once its records are durable. */
  <T> T run(Function<LockedStep, T> step) {
    T result = null;
    try (turn) {
      if (bytes > 0) {
        regions.forEach(
            one -> resources.throttle().admit(one.region, bytes / regions.size(), true));
      }
      for (startNanos = resources.clock().nanos(); result == null; ) {
        if (resources.clock().nanos() - startNanos > MAX_NANOS) {
          throw ErrorCode.OVERLOADED.exception("Other writes keep a commit waiting. Try again.");
        }
        result = turn.await() ? attempt(step) : null;
      }
    } finally {
      preparations.values().forEach(Preparation::close);
      if (result == null) {
        // Entries of indexes may have joined it.
        resources.log().finish(commit, failure -> {});
      }
    }
    CompletableFuture<Boolean> durable = resources.log().finish(commit);
    records.keySet().forEach(one -> one.region.afterWrites(1, true));
    BasaltException.await(durable);
    regions.stream()
        .filter(one -> !one.state.intents.isEmpty())
        .forEach(one -> one.state.intents.release(one.state.visible.get()));
    return result;
  }

  private <T> @Nullable T attempt(Function<LockedStep, T> step) {
    try {
      turn.beforeCopying(bytes);
      T result = underLocks(step);
      if (wantsEntries) {
        Preparation.fulfil(preparations.values(), resources.indexing().sender());
        startNanos = hasDelivered ? startNanos : resources.clock().nanos();
        hasDelivered = true;
        return null;
      }
      return result;
    } catch (IntentLocks.Met met) {
      if (!waits) {
        throw met.held.refusal();
      }
      met.held.await(true);
    } catch (WouldBlock e) {
      if (!locked.readMissingPage()) {
        regions.forEach(one -> one.region.indexes().keeper.publishFiles());
      }
    }
    return null;
  }

  private <T> T underLocks(Function<LockedStep, T> step) {
    records.clear();
    wantsEntries = false;
    regions.forEach(one -> one.state.lock.lock());
    try {
      regions.forEach(one -> one.state.requireOnline());
      T result = step.apply(this);
      if (!wantsEntries && !records.isEmpty()) {
        logRecords();
      }
      return result;
    } finally {
      regions.forEach(one -> one.state.lock.unlock());
    }
  }

  private void logRecords() {
    resources.log().checkWritable();
    commit.checkNotFailed();
    Map<RegionCommits, Long> before = new LinkedHashMap<>();
    try {
      List<Log.Share> shares = new ArrayList<>();
      records.forEach(
          (one, record) -> {
            before.put(one, one.state.lastSequence);
            one.region.indexes().writer().stage(record, true, resources.clock().millis());
            shares.add(new Log.Share(record, one.state.visible, one.state.lastSequence));
          });
      resources.log().appendJointly(shares, commit);
      before.clear();
    } finally {
      before.forEach((one, sequence) -> one.region.indexes().writer().voidAfter(sequence));
    }
  }

  // The step calls the rest.

  void log(RegionCommits region, Encoder record) {
    records.put(region, record);
  }

  /** Logs the writes of a transaction that commits, with their entries of indexes. */
  void write(RegionCommits region, Intent intent, CommitPoint point) {
    log(region, recordOf(region, intent, point));
  }

  /**
   * Refuses writes that an index cannot take, and has their entries put as doubtful. Those lead a
   * reader of the index to wait at the rows.
   */
  void rehearse(RegionCommits region, Intent intent, CommitPoint earliest) {
    if (!region.state.view().layout.indexes().isEmpty()) {
      recordOf(region, intent, earliest);
    }
  }

  /** Returns what the writes so far take in unique indexes. The step does not check that. */
  List<Claim> claims() {
    return preparations.values().stream().flatMap(one -> one.claims().stream()).toList();
  }

  /** Takes back what the step has logged. */
  void discard() {
    records.clear();
    wantsEntries = false;
  }

  EntryReader entriesOf(RegionCommits region) {
    return region.region.indexes().keeper.reader(locked, resources.clock().millis());
  }

  private Encoder recordOf(RegionCommits region, Intent intent, CommitPoint point) {
    RegionState state = region.state;
    RegionLayout layout = state.view().layout;
    int parts = intent.writes().mutations().size() + 1;
    Encoder out = new Encoder();
    LogRecord record =
        new LogRecord(
            state.info.id(),
            state.sequenceBefore(parts) + parts,
            parts,
            Math.max(point.millis(), region.nextStamp()),
            new LogRecord.Step(point.sequence(), intent.attempt(), Bytes.EMPTY));
    CommitRecords.write(out, record, layout, intent, point);
    if (!layout.indexes().isEmpty()) {
      Preparation preparation = preparations.computeIfAbsent(region, one -> Preparation.ofCommit());
      wantsEntries |=
          region
                  .region
                  .indexes()
                  .keeper
                  .admit(out, preparation, commit, locked, resources.clock().millis())
              == null;
    }
    return out;
  }

  void awaitPendingWrites(RegionCommits region) {
    region.region.indexes().writer().afterPendingWrites(WriteResult.APPLIED, commit);
  }

  ReadContext newContext() {
    return locked.newContext();
  }

  PendingReads readsOf(RegionView view) {
    return new PendingReads(
        view,
        turn,
        locked,
        resources.clock(),
        resources.clock().millis(),
        resources.settings().maxRowBytes());
  }
}
