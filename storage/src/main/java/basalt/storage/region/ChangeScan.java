package basalt.storage.region;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Change;
import basalt.api.ChangeCursor;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.storage.layout.RegionLayout;
import basalt.storage.view.RegionRead;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import basalt.storage.write.ChangeRecords;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/**
 * Reads pages of the changes that a region has. Its caller must check that none were dropped.
 *
 * @param wanted tests a change by its row and place
 * @param endsMilliseconds whether a page should have all of its last millisecond
 */
record ChangeScan(
    Region region,
    RegionState state,
    BiPredicate<Bytes, ChangeCursor> wanted,
    Set<Bytes> families,
    boolean endsMilliseconds) {
  static final int PAGE_BYTES = 1 << 20;

  /** About what a cell or a change takes as objects, beside its bytes. */
  static final int OBJECT_BYTES = 32;

  /** A millisecond has more only in a bulk load, or while a clock that was set back catches up. */
  private static final int MAX_PAGE_BYTES = 8 << 20;

  /** Each file that a read opens holds a block, so a page keeps to the oldest few. */
  private static final int MAX_FILES = 8;

  private static final Selection UNCACHED = Selection.builder().cacheBlocks(false).build();

  /** Some changes, and where to go on. */
  record Page(List<Change.OfRow> changes, ChangeCursor next) {}

  /** Returns the changes between two places, as far as they fit. It may block. */
  Page read(ChangeCursor from, ChangeCursor before) {
    RegionLayout layout = state.view().layout;
    Bytes start = ChangeRecords.keyAt(from);
    ChangeCursor limit = withinFewFiles(from, start, before);
    Scan scan = Scan.of(new KeyRange(start, ChangeRecords.keyAt(limit))).select(UNCACHED);
    List<Change.OfRow> changes = new ArrayList<>();
    try (RegionRead read =
        region.scan(scan, true, view -> Stream.ofNullable(view.changes()).toList())) {
      ChangeCursor previous = from;
      long bytes = 0;
      for (CellView stored = read.nextCell(); stored != null; stored = read.nextCell()) {
        ChangeCursor place = ChangeRecords.placeOf(stored);
        boolean goesOn = endsMilliseconds && place.millis() == previous.millis();
        // Regions that have since merged may each have had a change at one place.
        if (bytes >= (goesOn ? MAX_PAGE_BYTES : PAGE_BYTES) && !place.equals(previous)) {
          return new Page(changes, place);
        }
        previous = place;
        bytes += stored.rowLength + stored.valueLength + OBJECT_BYTES;
        Bytes row = ChangeRecords.rowOf(stored);
        if (wanted.test(row, place)) {
          Change.OfRow change = ChangeRecords.read(stored, place, row, layout, families);
          bytes += (long) OBJECT_BYTES * change.cells().size();
          if (!change.cells().isEmpty()) {
            changes.add(change);
          }
        }
      }
      return new Page(changes, limit);
    }
  }

  /** Returns a place after the first, up to which few files have changes. */
  private ChangeCursor withinFewFiles(ChangeCursor from, Bytes start, ChangeCursor before) {
    Store store = state.view().changes();
    return (store == null ? List.<Slice>of() : store.slices())
        .stream()
            .map(slice -> slice.file().summary())
            .filter(summary -> summary.lastRow().compareTo(start) >= 0)
            .map(summary -> ChangeCursor.at(summary.minPutTimestamp()))
            .filter(first -> from.isBefore(first) && first.isBefore(before))
            .sorted(Comparator.naturalOrder())
            .skip(MAX_FILES)
            .findFirst()
            .orElse(before);
  }
}
