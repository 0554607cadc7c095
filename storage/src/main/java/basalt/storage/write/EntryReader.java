package basalt.storage.write;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Selection;
import basalt.storage.cell.LockedReads;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import basalt.storage.index.Entry;
import basalt.storage.index.FamilyVersions;
import basalt.storage.index.PossibleValues;
import basalt.storage.index.Presence;
import basalt.storage.index.RowEntries;
import basalt.storage.layout.IndexLayout;
import basalt.storage.view.RegionView;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out the entries of rows under the region's lock. It sees writes that are not synced yet.
 */
public final class EntryReader {
  private final RegionView view;
  private final @Nullable Staged staged;
  private final boolean hasUnloggedWrites;
  private final LockedReads locked;
  private final long sinceMillis;

  /**
   * The files of a bulk load, which may be attached at any moment, or never.
   *
   * @param slices by family id
   */
  public record Staged(long sequence, Map<Long, Slice> slices) {}

  public EntryReader(
      RegionView view,
      @Nullable Staged staged,
      boolean hasUnloggedWrites,
      LockedReads locked,
      long nowMillis) {
    this.view = view;
    this.staged = staged;
    this.hasUnloggedWrites = hasUnloggedWrites;
    this.locked = locked;
    sinceMillis = nowMillis - Entry.CLOCK_SLACK_MILLIS;
  }

  /** Returns the entries of a row as it will be after these cells, the last first, are written. */
  public List<Entry> entries(IndexLayout index, Bytes row, List<StoredCell> written) {
    List<Entry> entries = read(index, row, written, Map.of());
    if (staged == null && !hasUnloggedWrites) {
      return entries;
    }
    return Stream.concat(
            entries.stream(),
            staged == null ? Stream.empty() : read(index, row, written, staged.slices()).stream())
        .map(Entry::key)
        .distinct()
        .map(Entry::doubtful)
        .toList();
  }

  /** Returns the row's entries now; or null if it is past the limits, and so has none confirmed. */
  public @Nullable List<Entry> presentEntries(IndexLayout index, Bytes row) {
    try {
      return entries(index, row, List.of());
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.CONSTRAINT_VIOLATED) {
        throw e;
      }
      return null;
    }
  }

  private List<Entry> read(
      IndexLayout index, Bytes row, List<StoredCell> written, Map<Long, Slice> extra) {
    ReadContext context = locked.newContext();
    BiFunction<Store, Selection, FamilyVersions> open =
        (store, selection) -> {
          Slice slice = extra.get(store.family().id());
          return new FamilyVersions(
              store.family(),
              row,
              (slice == null ? store : store.with(slice))
                  .find(row, selection, Long.MAX_VALUE, context, sinceMillis)
                  .cursors(),
              written,
              staged == null ? -1 : staged.sequence(),
              sinceMillis);
        };
    List<PossibleValues> columns = new ArrayList<>();
    for (Bytes family : index.families()) {
      FamilyVersions outlook =
          open.apply(view.stores.get(view.layout.indexOf(family)), index.selection());
      for (Bytes qualifier : requireNonNull(index.selection().columns().get(family))) {
        columns.add(outlook.of(qualifier));
      }
    }
    return RowEntries.of(index.format(), row, columns, () -> presence(open));
  }

  private Presence presence(BiFunction<Store, Selection, FamilyVersions> open) {
    Presence presence = Presence.NONE;
    for (Store store : view.userStores()) {
      if (!presence.equals(Presence.LASTING)) {
        presence = presence.or(open.apply(store, Selection.ALL).presence());
      }
    }
    return presence;
  }
}
