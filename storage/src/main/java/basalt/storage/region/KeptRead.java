package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.ReadContext;
import basalt.storage.memtable.Memtable;
import basalt.storage.view.KeptForms;
import basalt.storage.view.RegionRead;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A range of rows at a snapshot, with the form that is kept of them. A form says which files it was
 * made from, and at which sequence number. A row can differ from it only if the row is in another
 * file, or has a cell in a memtable between the two numbers. One thread at a time.
 */
public final class KeptRead implements AutoCloseable {
  private final RegionReads reads;
  private final SnapshotViews.Pinned pinned;
  private final Selection selection;
  private final List<Store> stores;
  private final KeptForms forms;
  private final KeyRange range;
  private final KeptForms.@Nullable Entry entry;
  private final long shortestTtlMillis;
  private long expiresMillis = Long.MAX_VALUE;

  /** Takes over the view. */
  @SuppressWarnings("ReferenceEquality") // A region replaces its forms to drop them all.
  KeptRead(
      RegionReads reads,
      SnapshotViews.Pinned pinned,
      Selection selection,
      KeptForms forms,
      KeptForms.Found found,
      long nowMillis) {
    this.reads = reads;
    this.pinned = pinned;
    this.selection = selection;
    this.forms = pinned.view().forms == forms ? forms : KeptForms.NONE;
    try {
      stores = pinned.view().select(selection);
    } catch (BasaltException e) {
      close();
      throw e;
    }
    range = found.range();
    KeptForms.Entry known = found.entry();
    entry = known != null && this.forms == forms && known.expiresMillis > nowMillis ? known : null;
    shortestTtlMillis =
        stores.stream().mapToLong(store -> store.family().ttlMillis()).min().orElseThrow();
  }

  public KeyRange range() {
    return range;
  }

  public @Nullable Object form() {
    return entry == null ? null : entry.form;
  }

  /** Returns them in order, or null if they are too many or not known. */
  public @Nullable List<Bytes> changedKeys(int most) {
    if (entry == null) {
      return null;
    }
    KeptForms.Origin origin = entry.origin;
    // The files that it was made from may then have cells which this snapshot must not see.
    if (origin.sequence() > pinned.readPoint() && pinned.hasLaterFiles()) {
      return null;
    }
    long earlier = Math.min(origin.sequence(), pinned.readPoint());
    long later = Math.max(origin.sequence(), pinned.readPoint());
    SortedSet<Bytes> keys = new TreeSet<>();
    ReadContext context = new ReadContext(true, true);
    boolean hasLooked = false;
    for (Store store : stores) {
      for (Memtable memtable : store.memtables()) {
        if (!memtable.isEmpty() && memtable.lastSequence() > earlier) {
          hasLooked = true;
          collect(
              memtable.cursor(later, context), cursor -> hasCellAfter(cursor, earlier), most, keys);
        }
      }
      for (Slice slice : store.slices()) {
        if (!origin.files().contains(slice.file().path())) {
          hasLooked = true;
          if (slice.file().summary().rows().overlaps(range)) {
            collect(slice.file().cursor(store.family(), context), cursor -> true, most, keys);
          }
        }
      }
    }
    if (keys.size() > most) {
      return null;
    }
    if (hasLooked && keys.isEmpty() && mayKeep()) {
      entry.origin = origin();
    }
    expiresMillis = Math.min(expiresMillis, entry.expiresMillis);
    return List.copyOf(keys);
  }

  private void collect(
      CellCursor cursor, Predicate<CellCursor> isChanged, int most, SortedSet<Bytes> keys) {
    for (boolean hasRow = cursor.seekRow(range.start());
        hasRow
            && keys.size() <= most
            && (range.end().isEmpty() || cursor.compareRow(range.end()) < 0);
        hasRow = cursor.nextRow()) {
      if (isChanged.test(cursor)) {
        keys.add(cursor.copyRow());
      }
    }
  }

  private static boolean hasCellAfter(CellCursor row, long sequence) {
    for (boolean hasColumn = row.firstColumn(); hasColumn; hasColumn = row.nextColumn()) {
      do {
        if (row.sequence > sequence) {
          return true;
        }
      } while (row.nextVersion());
    }
    return false;
  }

  public RegionRead read(KeyRange part) {
    pinned.view().retain();
    return reads.scanPinned(pinned, Scan.of(part.intersect(range)).select(selection), true);
  }

  /** Call it for each cell that is read: a form holds only until the first of those expires. */
  public void noteExpiry(CellView cell) {
    long ttlMillis = Math.min(cell.ttlMillis, shortestTtlMillis);
    if (ttlMillis != Mutation.FOREVER && cell.timestamp < expiresMillis - ttlMillis) {
      expiresMillis = cell.timestamp + ttlMillis;
    }
  }

  public boolean hasRoom() {
    return mayKeep() && (entry != null || forms.hasRoom());
  }

  private boolean mayKeep() {
    return !pinned.hasLaterFiles()
        && (entry == null || entry.origin.sequence() <= pinned.readPoint())
        && stores.stream().allMatch(store -> store.family().blockCache());
  }

  public void keep(KeyRange part, Object form, long bytes) {
    if (mayKeep()) {
      forms.put(
          selection.columns().keySet(),
          part.intersect(range),
          form,
          bytes,
          origin(),
          expiresMillis);
    }
  }

  private KeptForms.Origin origin() {
    return new KeptForms.Origin(
        pinned.readPoint(),
        stores.stream()
            .flatMap(store -> store.slices().stream())
            .map(slice -> slice.file().path())
            .collect(Collectors.toUnmodifiableSet()));
  }

  @Override
  public void close() {
    pinned.view().release();
  }
}
