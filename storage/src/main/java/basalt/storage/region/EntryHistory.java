package basalt.storage.region;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.api.index.EntryFormat;
import basalt.api.index.EntryKeys;
import basalt.api.index.EntryPage;
import basalt.api.index.IndexDefinition;
import basalt.api.transaction.CommitRequest;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import basalt.storage.read.ColumnMerge;
import basalt.storage.read.RowMerge;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.view.RegionView;
import basalt.storage.view.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads a region's entries for transactions, together with when they changed. An entry is put as
 * doubtful before its row is written, and settled at a higher sequence number than the row's. So
 * one with no cell above a snapshot is as it was then. For any other, the row decides.
 */
public record EntryHistory(RegionCommits commits) {
  private static final Selection EVERYTHING = Selection.builder().raw(true).build();
  private static final int MAX_CHANGED_ROWS = 10_000;

  private interface Visitor {
    /**
     * Returns whether to go on.
     *
     * @param value null if the entry has been removed
     */
    boolean visit(Bytes key, @Nullable Bytes value, boolean hasChanged);
  }

  /** Takes the range of rows, or in an index's own table of keys, that it is to answer for. */
  EntryPage read(EntryPage.Request request, KeyRange part) {
    RegionState state = commits.state;
    state.resources.sequences().require(request.snapshot(), true);
    EntryPage.Builder page = new EntryPage.Builder(request.limit());
    RegionView view =
        viewFor(
            request.snapshot(),
            part,
            request.snapshot(),
            Attempts.NONE,
            LockedStep.of(List.of(commits), 0));
    try {
      walk(
          RegionEntries.storeOf(view, request.index()),
          isIndexTable() ? request.keys().intersect(part) : request.keys(),
          request.reversed(),
          Math.min(request.snapshot(), state.visible.get()),
          (key, value, hasChanged) ->
              (value == null && !hasChanged)
                  || !(isIndexTable() || part.contains(EntryKeys.rowOf(key)))
                  || page.add(key, hasChanged || value == null ? EntryFormat.DOUBTFUL : value));
      return page.build();
    } finally {
      view.release();
    }
  }

  /**
   * Returns the rows that may have entered, left or changed in the ranges that a transaction has
   * read of indexes. Any further one comes after its commit.
   */
  public Set<Bytes> changedRows(
      CommitRequest.Part part, long snapshot, long attempt, CommitPoint point) {
    commits.state.resources.sequences().raise(point.last());
    RegionView view =
        viewFor(
            snapshot,
            KeyRange.ALL,
            point.last(),
            attempt,
            LockedStep.of(List.of(commits), 0).withoutWaiting());
    try {
      return changedRows(view, part, snapshot, UnaryOperator.identity());
    } finally {
      view.release();
    }
  }

  /** The same for a commit that holds the locks of its tables. Nothing, if files must be read. */
  Optional<Set<Bytes>> changedRowsInMemory(CommitRequest.Part part, long snapshot) {
    RegionState state = commits.state;
    state.intents.requireFree(KeyRange.ALL, Long.MAX_VALUE, Attempts.NONE);
    return state
        .locked(
            () -> {
              state.requireOnline();
              SnapshotViews.requireKept(state, commits.publisher, snapshot);
              return commits.publisher.flushedSequence() > snapshot
                  ? Optional.<RegionView>empty()
                  : Optional.of(state.acquireView());
            })
        .map(
            view -> {
              try {
                return changedRows(
                    view,
                    part,
                    snapshot,
                    store -> new Store(store.family(), store.memtables(), List.of()));
              } finally {
                view.release();
              }
            });
  }

  private Set<Bytes> changedRows(
      RegionView view, CommitRequest.Part part, long snapshot, UnaryOperator<Store> searched) {
    if (isIndexTable()
        && !IndexDefinition.indexedTable(view.layout.spec().schema()).equals(part.table())) {
      throw ErrorCode.INDEX_NOT_FOUND.exception("Table %s has no such index.", part.table());
    }
    Set<Bytes> rows = new TreeSet<>();
    for (CommitRequest.IndexRead read : part.indexReads()) {
      walk(
          searched.apply(RegionEntries.storeOf(view, read.index())),
          read.keys(),
          false,
          snapshot,
          (key, value, hasChanged) -> {
            if (hasChanged && rows.add(EntryKeys.rowOf(key)) && rows.size() > MAX_CHANGED_ROWS) {
              throw ErrorCode.CONFLICT.exception(
                  "The transaction read an index of table %s, which has changed since. Run it"
                      + " again.",
                  part.table());
            }
            return true;
          });
    }
    return rows;
  }

  /** Returns the keys that start in one of these ways, those that are not synced yet included. */
  public List<Bytes> keysStartingWith(List<Bytes> prefixes) {
    RegionState state = commits.state;
    state.requireOnline();
    RegionView view = state.acquireView();
    try {
      List<Bytes> keys = new ArrayList<>();
      for (Bytes prefix : prefixes) {
        walk(
            view.stores.get(0),
            KeyRange.prefix(prefix).intersect(state.info.range()),
            false,
            state.visible.get(),
            (key, value, hasChanged) -> (value == null && !hasChanged) || keys.add(key));
      }
      return keys;
    } finally {
      view.release();
    }
  }

  /** The entries of a local index come only with the end of an intent, so none may be open. */
  private RegionView viewFor(
      long snapshot, KeyRange rows, long upTo, long ownAttempt, LockedStep locked) {
    return locked.run(
        step -> {
          SnapshotViews.requireKept(commits.state, commits.publisher, snapshot);
          commits.state.intents.requireFree(rows, upTo, ownAttempt);
          return commits.state.acquireView();
        });
  }

  private boolean isIndexTable() {
    return IndexDefinition.isIndexTable(commits.state.info.table());
  }

  private static void walk(
      Store store, KeyRange keys, boolean reversed, long sequence, Visitor visitor) {
    if (keys.isEmpty()) {
      return;
    }
    RowMerge rows = new RowMerge(reversed);
    ReadContext context = new ReadContext(true, true);
    ColumnMerge cells =
        new ColumnMerge(store.open(keys, EVERYTHING, Long.MAX_VALUE, context, 0, rows).cursors());
    for (boolean goesOn = true; goesOn && rows.nextRow() != null; ) {
      StoredCell cell = cells.firstColumn();
      if (cell != null) {
        Bytes key = cell.copyRow();
        cell.loadValue();
        Bytes value = cell.type == CellType.PUT ? cell.copyValue() : null;
        while (cell != null && cell.sequence <= sequence) {
          cell = cells.nextVersion();
        }
        goesOn = visitor.visit(key, value, cell != null);
      }
    }
  }
}
