package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.WriteResult;
import basalt.api.transaction.ReadColumns;
import basalt.api.transaction.RowWrites;
import basalt.api.transaction.SnapshotRead;
import basalt.runtime.WouldBlock;
import basalt.storage.cell.AsOfCursor;
import basalt.storage.cell.ReadContext;
import basalt.storage.io.Decoder;
import basalt.storage.log.Commit;
import basalt.storage.memtable.Memtable;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.view.RegionView;
import basalt.storage.write.CommitRecords;
import basalt.storage.write.LogRecord;
import basalt.storage.write.WriteResolver;
import java.util.List;

/** Shows a region as a transaction sees it: at its snapshot, under its own writes. */
record SnapshotViews(RegionState state, Publisher publisher, RegionWriter writer) {
  private static final int MAX_QUICK_BYTES = 16 << 10;

  /**
   * What one read needs.
   *
   * @param view for the caller to release
   * @param hasLaterFiles whether its files have cells above the read point
   * @param stamp a time that no stamped cell in it is above
   */
  record Pinned(RegionView view, long readPoint, boolean hasLaterFiles, long stamp) {
    /** Has a scan hide those cells, and returns whether there are any. */
    boolean narrow(ReadContext context) {
      if (hasLaterFiles) {
        context.narrowCursorsBy(cursor -> new AsOfCursor(cursor, row -> readPoint));
      }
      return hasLaterFiles;
    }
  }

  /** Waits until the rows in a range are as they will always be at the snapshot. */
  Pinned pin(SnapshotRead read, KeyRange range, boolean mayBlock) {
    RowWrites own =
        new RowWrites(
            read.own().within(range).mutations().stream()
                .filter(one -> state.info.holds(one.row()))
                .toList());
    if (!mayBlock && own.toWrite().sizeBytes() > MAX_QUICK_BYTES) {
      throw WouldBlock.SIGNAL;
    }
    Pinned shared = pin(read.snapshot(), range, mayBlock);
    if (own.isEmpty()) {
      return shared;
    }
    try {
      return new Pinned(
          viewWith(own, shared), shared.readPoint, shared.hasLaterFiles, shared.stamp);
    } finally {
      shared.view.release();
    }
  }

  private Pinned pin(long snapshot, KeyRange range, boolean mayBlock) {
    state.resources.sequences().require(snapshot, mayBlock);
    while (true) {
      Commit pending = new Commit();
      List<IntentLocks.Held> intents;
      writer.lock(mayBlock);
      try {
        state.requireOnline();
        intents = state.intents.within(range, snapshot);
        if (intents.isEmpty() && !hasPendingWrites(range, snapshot)) {
          return new Pinned(
              acquireView(snapshot),
              snapshot,
              publisher.flushedSequence() > snapshot,
              Math.max(state.resources.clock().millis(), state.lastStamp));
        }
        if (!mayBlock) {
          throw WouldBlock.SIGNAL;
        }
        writer.afterPendingWrites(WriteResult.APPLIED, pending);
      } finally {
        state.lock.unlock();
      }
      BasaltException.await(state.resources.log().finish(pending));
      intents.forEach(held -> held.await(true));
    }
  }

  private RegionView acquireView(long snapshot) {
    return snapshot >= publisher.history().snapshotsSince()
        ? state.acquireView()
        : publisher.lateFiles.hideFrom(snapshot, state.view()).orElseThrow(() -> notKept(state));
  }

  /** Call it under the lock. */
  static void requireKept(RegionState state, Publisher publisher, long snapshot) {
    if (snapshot < publisher.history().snapshotsSince()) {
      throw notKept(state);
    }
  }

  private static BasaltException notKept(RegionState state) {
    return ErrorCode.CONFLICT.exception(
        "Table %s is no longer kept as it was when the transaction began. It has since been"
            + " created, truncated, restored or bulk loaded, or too much time has passed.",
        state.info.table());
  }

  /** Whether the snapshot has a write that the log might yet fail. */
  private boolean hasPendingWrites(KeyRange range, long snapshot) {
    long visible = state.visible.get();
    return visible < Math.min(snapshot, state.lastSequence)
        && (!range.isOneRow()
            || LaterWrites.exist(
                state.view(),
                range,
                ReadColumns.ALL,
                visible,
                snapshot,
                false,
                new ReadContext(true, true)));
  }

  private RegionView viewWith(RowWrites writes, Pinned pinned) {
    RegionView shared = pinned.view;

    WriteResolver.validate(writes.toWrite(), shared.layout);
    Decoder in =
        CommitRecords.imagine(
            writes, shared.layout, CommitPoint.after(pinned.readPoint, pinned.stamp));
    RegionView view =
        new RegionView(
            shared.layout,
            shared.stores.stream()
                .map(store -> store.with(Memtable.ofTransaction(state.resources.budget())))
                .toList());
    try {

      LogRecord.readHeader(in).apply(in, view);
    } finally {
      view.stores.forEach(store -> store.memtables().get(0).retire());
    }
    return view;
  }
}
