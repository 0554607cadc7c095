package basalt.storage.view;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.api.index.EntryKeys;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Family;
import basalt.storage.cell.ReadContext;
import basalt.storage.compaction.TieredPolicy;
import basalt.storage.file.SoughtRow;
import basalt.storage.file.StoreFile;
import basalt.storage.memtable.Memtable;
import basalt.storage.read.FamilySource;
import basalt.storage.read.RowMerge;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What holds one family of a region at one moment. Both lists are newest first. */
public record Store(Family family, List<Memtable> memtables, List<Slice> slices) {
  private static final Selection EVERYTHING = Selection.builder().raw(true).build();

  public Store {
    // One class of list for any size, or a new file would make the JIT compile all reads again.
    memtables = memtables.stream().toList();
    slices = slices.stream().toList();
  }

  public long fileBytes() {
    return slices.stream().mapToLong(Slice::sizeBytes).sum();
  }

  public long[] fileSizes() {
    return slices.stream().mapToLong(Slice::sizeBytes).toArray();
  }

  public List<Slice> slices(TieredPolicy.Run run) {
    return slices.subList(run.from(), run.to());
  }

  /** Returns it with only the files that are newer than any which is known to be damaged. */
  public Store aboveDamage() {
    return isDamaged()
        ? new Store(
            family,
            memtables,
            slices.stream().takeWhile(slice -> slice.file().damage().isEmpty()).toList())
        : this;
  }

  public boolean isDamaged() {
    return slices.stream().anyMatch(slice -> slice.file().damage().isPresent());
  }

  public List<Slice> expired(long nowMillis) {
    return slices.stream()
        .filter(slice -> slice.file().summary().hasExpired(family, nowMillis))
        .toList();
  }

  /** An estimate, where a file is shared with other regions. */
  public double cellCount() {
    return memtables.stream().mapToDouble(memtable -> (double) memtable.cellCount()).sum()
        + slices.stream()
            .mapToDouble(
                slice ->
                    1.0
                        * slice.file().summary().cellCount()
                        * slice.sizeBytes()
                        / slice.file().sizeBytes())
            .sum();
  }

  /** Returns it as it is to be flushed and merged if its cells live so long. */
  public Store withTtl(long millis) {
    return new Store(family.withTtl(millis), memtables, slices);
  }

  public Store with(Memtable newest) {
    return new Store(family, Stream.concat(Stream.of(newest), memtables.stream()).toList(), slices);
  }

  /** Returns the store as it would be with one more file. */
  public Store with(Slice newest) {
    return new Store(family, memtables, Stream.concat(Stream.of(newest), slices.stream()).toList());
  }

  /** Returns the cursors that are on one row. */
  public FamilySource find(
      Bytes row, Selection selection, long readPoint, ReadContext context, long nowMillis) {
    List<CellCursor> cursors = new ArrayList<>(memtables.size() + slices.size());
    boolean hasMarkers = false;
    for (int i = 0; i < memtables.size(); i++) {
      Memtable memtable = memtables.get(i);
      hasMarkers |= addFound(memtable.find(row, readPoint), cursors) && memtable.hasMarkers();
    }
    if (slices.isEmpty()) {
      return new FamilySource(family, cursors, hasMarkers);
    }
    SoughtRow sought = new SoughtRow(row);
    int[] partitions = new int[slices.size()];
    for (int i = 0; i < partitions.length; i++) {
      Slice slice = slices.get(i);
      boolean isUsable = slice.range().contains(row) && matters(slice.file(), selection, nowMillis);
      partitions[i] = isUsable ? slice.file().partitionOf(sought, context) : -1;
    }
    // Each filter is a wait for memory. In a short loop of their own, the waits overlap.
    for (int i = 0; i < partitions.length; i++) {
      if (partitions[i] >= 0 && !slices.get(i).file().mayHave(sought, partitions[i], context)) {
        partitions[i] = -1;
      }
    }
    List<Bytes> qualifiers =
        selection.filter() == null ? selection.columnsOf(family.name()) : List.of();
    for (int i = 0; i < partitions.length; i++) {
      if (partitions[i] >= 0) {
        StoreFile file = slices.get(i).file();
        hasMarkers |=
            addFound(file.find(sought, partitions[i], qualifiers, family, context), cursors)
                && file.summary().markerCount() > 0;
      }
    }
    return new FamilySource(family, cursors, hasMarkers);
  }

  private boolean addFound(@Nullable CellCursor cursor, List<CellCursor> cursors) {
    if (cursor == null) {
      return false;
    }
    cursor.family = family.name();
    cursor.onRow = true;
    return cursors.add(cursor);
  }

  /** Returns cursors over a range of rows, and adds them to the merge. */
  public FamilySource open(
      KeyRange range,
      Selection selection,
      long readPoint,
      ReadContext context,
      long nowMillis,
      RowMerge merge) {
    List<CellCursor> cursors = new ArrayList<>(memtables.size() + slices.size());
    boolean hasMarkers = false;
    for (int i = 0; i < memtables.size(); i++) {
      Memtable memtable = memtables.get(i);
      if (!memtable.isEmpty()) {
        merge.add(named(memtable.cursor(readPoint, context), cursors), range, KeyRange.ALL);
        hasMarkers |= memtable.hasMarkers();
      }
    }
    StoreFile newer = null;
    for (int i = 0; i < slices.size(); i++) {
      Slice slice = slices.get(i);
      StoreFile file = slice.file();
      boolean holdsEntries = Family.holdsEntries(family.id());
      KeyRange usable = holdsEntries ? range : slice.range().intersect(range);
      KeyRange extent = file.summary().rows();
      if (usable.overlaps(extent) && matters(file, selection, nowMillis)) {
        merge.add(
            named(context.narrowed(file.cursor(family, context)), cursors),
            usable,
            extent,
            holdsEntries ? entry -> isEntryOf(slice.range(), entry) : null);
        hasMarkers |= file.summary().markerCount() > 0;
        if (newer != null) {
          newer.countSharedSeek();
        }
        newer = file;
      }
    }
    return new FamilySource(family, cursors, hasMarkers);
  }

  /** The same for every cell, in a read that may block and leaves the cache alone. */
  public List<CellCursor> openAll(RowMerge merge) {

    return open(KeyRange.ALL, EVERYTHING, Long.MAX_VALUE, new ReadContext(true, false), 0, merge)
        .cursors();
  }

  /** Whether an index's entry stands for a row in the range. */
  public static boolean isEntryOf(KeyRange rows, CellView entry) {
    if (rows.start().isEmpty() && rows.end().isEmpty()) {
      return true;
    }
    int start = EntryKeys.rowOffset(entry.row, entry.rowOffset);
    return rows.contains(Bytes.copyOf(entry.row, start, entry.rowOffset + entry.rowLength - start));
  }

  private CellCursor named(CellCursor cursor, List<CellCursor> cursors) {
    cursor.family = family.name();
    cursors.add(cursor);
    return cursor;
  }

  private boolean matters(StoreFile file, Selection selection, long nowMillis) {
    return file.summary().mattersTo(selection.timeRangeOf(family.name()), family)
        && (selection.raw() || !file.summary().hasExpired(family, nowMillis));
  }
}
