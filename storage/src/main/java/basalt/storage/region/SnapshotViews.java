package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Origin;
import basalt.api.WriteResult;
import basalt.api.transaction.RowWrites;
import basalt.api.transaction.SnapshotRead;
import basalt.runtime.WouldBlock;
import basalt.storage.cell.AsOfCursor;
import basalt.storage.cell.ReadContext;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.log.Commit;
import basalt.storage.memtable.Memtable;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.view.RegionView;
import basalt.storage.write.CommitRecords;
import basalt.storage.write.LogRecord;
import basalt.storage.write.WriteResolver;
import java.util.List;

/** Shows a region as a transaction sees it: at its snapshot, under its own writes. */
record SnapshotViews(RegionState state, Publisher publisher, RegionWriter writer) {
  /**
   * What one read needs.
   *
   * @param view for the caller to release
   * @param hasLaterFiles whether its files have cells above the read point
   */
  record Pinned(RegionView view, long readPoint, boolean hasLaterFiles) {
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
    long snapshot = read.snapshot();
    state.resources.sequences().require(snapshot, mayBlock);
    while (true) {
      Commit pending = new Commit();
      List<IntentLocks.Held> intents;
      writer.lock(mayBlock);
      try {
        state.requireOnline();
        requireKept(state, publisher, snapshot);
        intents = state.intents.within(range, snapshot);
        if (intents.isEmpty() && !hasPendingWrites(range, snapshot)) {
          return new Pinned(
              viewWith(read, range), snapshot, publisher.flushedSequence() > snapshot);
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

  /** Call it under the lock. */
  static void requireKept(RegionState state, Publisher publisher, long snapshot) {
    if (snapshot < publisher.history().snapshotsSince()) {
      throw ErrorCode.CONFLICT.exception(
          "Table %s is no longer kept as it was when the transaction began. It has since been"
              + " created, truncated, restored or bulk loaded, or too much time has passed.",
          state.info.table());
    }
  }

  /** Whether the snapshot has a write that the log might yet fail. */
  private boolean hasPendingWrites(KeyRange range, long snapshot) {
    long visible = state.visible.get();
    return visible < Math.min(snapshot, state.lastSequence)
        && (!range.isOneRow()
            || LaterWrites.exist(
                state.view(), range, visible, snapshot, false, new ReadContext(true, true)));
  }

  private RegionView viewWith(SnapshotRead read, KeyRange range) {
    List<Mutation> own =
        read.own().within(range).mutations().stream()
            .filter(one -> state.info.holds(one.row()))
            .toList();
    if (own.isEmpty()) {
      return state.acquireView();
    }
    RegionView shared = state.view();
    RowWrites writes = new RowWrites(own);
    WriteResolver.validate(writes.toWrite(), shared.layout);
    CommitPoint point =
        CommitPoint.after(
            read.snapshot(), Math.max(state.resources.clock().millis(), state.lastStamp));
    Encoder out = new Encoder();
    CommitRecords.write(
        out,
        new LogRecord(
            0,
            own.size(),
            own.size(),
            point.millis(),
            new LogRecord.Step(point.sequence(), 0, Bytes.EMPTY)),
        shared.layout,
        new Intent(0, new Origin.Commit(0, 0), point, false, writes),
        point);
    RegionView view =
        new RegionView(
            shared.layout,
            shared.stores.stream()
                .map(store -> store.with(Memtable.ofTransaction(state.resources.budget())))
                .toList());
    try {
      Decoder in = new Decoder(out.array(), 0, out.size());
      LogRecord.readHeader(in).apply(in, view);
    } finally {
      view.stores.forEach(store -> store.memtables().get(0).retire());
    }
    return view;
  }
}
