package basalt.storage.region;

import basalt.api.Bytes;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.transaction.SnapshotRead;
import basalt.storage.cell.AsOfCursor;
import basalt.storage.cell.ReadContext;
import basalt.storage.read.FamilySource;
import basalt.storage.read.RowMerge;
import basalt.storage.read.RowReader;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.view.KeptForms;
import basalt.storage.view.RegionRead;
import basalt.storage.view.RegionView;
import basalt.storage.view.Resumption;
import basalt.storage.view.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts the reads of a region: of its present, of a resumed scan's past, or of a snapshot. */
final class RegionReads {
  private final RegionState state;
  private final Resources resources;
  private final Publisher publisher;
  private final SnapshotViews snapshots;

  RegionReads(RegionState state, Publisher publisher, RegionWriter writer) {
    this.state = state;
    this.publisher = publisher;
    resources = state.resources;
    snapshots = new SnapshotViews(state, publisher, writer);
  }

  RegionRead get(Get get, boolean mayBlock) {
    Selection selection = get.selection();
    SnapshotRead snapshot = SnapshotRead.of(selection);
    if (snapshot != null) {
      return getAt(snapshot, get, mayBlock);
    }
    if (!state.intents.isEmpty()) {
      awaitIntents(KeyRange.ofRow(get.row()), mayBlock);
    }
    return read(
        selection,
        false,
        mayBlock,
        null,
        (view, visible, context) ->
            readRow(
                view,
                get,
                state.intents.isEmpty() ? visible : beforeIntents(get.row(), visible),
                context));
  }

  private RegionRead getAt(SnapshotRead snapshot, Get get, boolean mayBlock) {
    KeyRange row = KeyRange.ofRow(get.row());
    SnapshotViews.Pinned pinned = snapshots.pin(snapshot, row, mayBlock);
    // Only a scan's cursors can hide what files have.
    return start(
        pinned.view(),
        pinned.readPoint(),
        get.selection(),
        false,
        mayBlock,
        null,
        (view, readPoint, context) -> {
          view.layout.checkRow(get.row());
          return pinned.narrow(context)
              ? readRows(
                  Scan.of(row).select(get.selection()),
                  view.select(get.selection()),
                  readPoint,
                  context)
              : readRow(view, get, readPoint, context);
        });
  }

  RegionRead scan(Scan scan, boolean mayBlock, @Nullable Resumption resumption) {
    SnapshotRead snapshot = SnapshotRead.of(scan.selection());
    if (snapshot != null) {
      return scanPinned(snapshots.pin(snapshot, scan.range(), mayBlock), scan, mayBlock);
    }
    awaitIntents(scan.range(), mayBlock);
    return read(
        scan.selection(),
        true,
        mayBlock,
        resumption,
        (view, visible, context) -> {
          // Those that came meanwhile may yet put cells below the read point.
          List<IntentLocks.Held> later = state.intents.within(scan.range(), visible);
          if (!later.isEmpty()) {
            context.narrowCursorsBy(
                cursor -> new AsOfCursor(cursor, IntentLocks.readPointsBefore(later)));
          }
          return readRows(scan, view.select(scan.selection()), visible, context);
        });
  }

  /** Takes over the view. */
  RegionRead scanPinned(SnapshotViews.Pinned pinned, Scan scan, boolean mayBlock) {
    return start(
        pinned.view(),
        pinned.readPoint(),
        scan.selection(),
        true,
        mayBlock,
        null,
        (view, readPoint, context) -> {
          pinned.narrow(context);
          return readRows(scan, view.select(scan.selection()), readPoint, context);
        });
  }

  /** Only a snapshot's rows are sure to stay as they are, and only those of the newest time. */
  @Nullable KeptRead kept(Scan scan) {
    Selection selection = scan.selection();
    SnapshotRead snapshot = SnapshotRead.of(selection);
    Selection.Builder plain = Selection.builder();
    selection.columns().keySet().forEach(plain::family);
    if (snapshot == null
        || scan.reversed()
        || !snapshot.own().isEmpty()
        || !snapshot.addTo(plain.build()).equals(selection)) {
      return null;
    }
    KeptForms forms = state.view().forms;
    KeptForms.Found found = forms.find(selection.columns().keySet(), scan.range());
    SnapshotViews.Pinned pinned = snapshots.pin(snapshot, found.range(), true);
    return new KeptRead(this, pinned, selection, forms, found, resources.clock().millis());
  }

  /** Scans hidden families, whatever rows are locked. */
  RegionRead scanHidden(Scan scan, boolean mayBlock, Function<RegionView, List<Store>> stores) {
    return read(
        scan.selection(),
        true,
        mayBlock,
        null,
        (view, visible, context) -> readRows(scan, stores.apply(view), visible, context));
  }

  /** Their transactions may have committed, and the caller may have seen other rows of those. */
  void awaitIntents(KeyRange range, boolean mayBlock) {
    if (!state.intents.isEmpty()) {
      state.intents.within(range, Long.MAX_VALUE).forEach(held -> held.await(mayBlock));
    }
  }

  private long beforeIntents(Bytes row, long visible) {
    return state.intents.within(KeyRange.ofRow(row), visible).stream()
        .mapToLong(IntentLocks.Held::lastSequenceBefore)
        .min()
        .orElse(visible);
  }

  private RowReader readRow(RegionView view, Get get, long readPoint, ReadContext context) {
    view.layout.checkRow(get.row());
    context.allowBorrowing();
    return RegionView.readRow(
        view.select(get.selection()),
        get.row(),
        get.selection(),
        readPoint,
        context,
        resources.clock().millis(),
        resources.settings().maxRowBytes());
  }

  private RowReader readRows(Scan scan, List<Store> stores, long readPoint, ReadContext context) {
    long nowMillis = resources.clock().millis();
    RowMerge rows = new RowMerge(scan.reversed());
    List<FamilySource> sources = new ArrayList<>();
    for (Store store : stores) {
      sources.add(store.open(scan.range(), scan.selection(), readPoint, context, nowMillis, rows));
    }
    return new RowReader(
        rows,
        sources,
        scan.selection(),
        scan.reversed(),
        context,
        nowMillis,
        resources.settings().maxRowBytes());
  }

  private interface ReadPlan {
    RowReader start(RegionView view, long readPoint, ReadContext context);
  }

  private RegionRead read(
      Selection selection,
      boolean isScan,
      boolean mayBlock,
      @Nullable Resumption resumption,
      ReadPlan plan) {
    state.requireOnline();
    resources.log().awaitRaising();
    // The view comes first. The other way round, a flush in between could drop a version for the
    // sake of a newer one that this read may not see.
    RegionView view = state.acquireView();
    return start(view, state.visible.get(), selection, isScan, mayBlock, resumption, plan);
  }

  /** Takes over the view. */
  private RegionRead start(
      RegionView view,
      long sequence,
      Selection selection,
      boolean isScan,
      boolean mayBlock,
      @Nullable Resumption resumption,
      ReadPlan plan) {
    RegionRead read = null;
    ReadContext context = new ReadContext(mayBlock, selection.cacheBlocks());
    try {
      long readPoint =
          resumption == null ? Resumption.readPointOf(sequence) : resumption.readPoint();
      if (resumption != null) {
        // After the view, so that it is not older than that.
        context.narrowCursorsBy(resumption.narrowing(state.locked(publisher::history)));
      }
      read = new RegionRead(plan.start(view, sequence, context), context, view, isScan, readPoint);
      return read;
    } finally {
      if (read == null) {
        context.end();
        view.release();
      }
    }
  }
}
