package basalt.storage.write;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Origin;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/**
 * The cells of one row whose timestamps may tie with those of arriving changes. Only between such
 * does the order of writes matter, and it says what makes them stand as if they had been written in
 * the order of their origins.
 */
final class TiedCells {
  private static final List<CellType> MARKERS =
      List.of(
          CellType.DELETE_FAMILY,
          CellType.DELETE_FAMILY_VERSION,
          CellType.DELETE_COLUMN,
          CellType.DELETE_VERSION);

  /**
   * A cell that is stored, or is earlier in the same write.
   *
   * @param cell has its value only if it is a stamped put
   * @param sequence its place among this region's writes
   */
  record Known(Cell cell, boolean stamped, Origin origin, long sequence, boolean isStored) {}

  private record Place(Bytes family, Bytes qualifier, long timestamp, CellType type) {
    static Place of(Cell cell, CellType type) {
      return new Place(
          cell.family(),
          type.isFamilyMarker() ? Bytes.EMPTY : cell.qualifier(),
          cell.timestamp(),
          type);
    }
  }

  private final Comparator<Origin> order;

  /** The last that was written to each place. */
  private final Map<Place, Known> known = new HashMap<>();

  TiedCells(Comparator<Origin> order) {
    this.order = order;
  }

  void add(Known one) {
    known.merge(
        Place.of(one.cell, one.cell.type()),
        one,
        (old, other) -> old.sequence > other.sequence ? old : other);
  }

  /** Whether an arriving cell is here already, or a later change has replaced or deleted it. */
  boolean outdates(Cell cell, Origin origin) {
    if (known.isEmpty()) {
      return false;
    }
    boolean stamped = origin.stamped(cell);
    Known same = known.get(Place.of(cell, cell.type()));
    int sameFirst = same == null ? -1 : order.compare(same.origin, origin);
    if (cell.type() != CellType.PUT) {
      return same != null && same.stamped == stamped && sameFirst >= 0;
    }
    // Within one write, a change may well give a column twice.
    return sameFirst > 0
        || (same != null && sameFirst == 0 && same.isStored && !isHidden(same))
        || (stamped && hasStampedMarker(cell, marker -> order.compare(marker.origin, origin) > 0));
  }

  /** Returns the puts that a stamped marker would hide, though they were made after it. */
  List<Known> laterThan(Cell marker, Origin origin) {
    Predicate<Known> isLater =
        put ->
            put.stamped
                && put.cell.type() == CellType.PUT
                && Place.of(put.cell, marker.type()).equals(Place.of(marker, marker.type()))
                && order.compare(put.origin, origin) > 0
                && !isHidden(put);
    if (marker.type().isFamilyMarker()) {
      return known.values().stream()
          .filter(isLater)
          .sorted(Comparator.comparing(Known::cell, Cell.ORDER_IN_ROW))
          .toList();
    }
    Known put = known.get(Place.of(marker, CellType.PUT));
    return put != null && isLater.test(put) ? List.of(put) : List.of();
  }

  private boolean isHidden(Known put) {
    return put.stamped && hasStampedMarker(put.cell, marker -> marker.sequence >= put.sequence);
  }

  private boolean hasStampedMarker(Cell put, Predicate<Known> test) {
    for (CellType type : MARKERS) {
      Known marker = known.get(Place.of(put, type));
      if (marker != null && marker.stamped && test.test(marker)) {
        return true;
      }
    }
    return false;
  }
}
