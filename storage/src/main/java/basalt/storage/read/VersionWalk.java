package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.TimeRange;
import basalt.storage.cell.StoredCell;
import java.util.SortedSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Passes on the stored versions of a row within a time range, markers and hidden ones too. */
public final class VersionWalk {
  private final ColumnMerge merge;
  private final TimeRange times;
  private final Consumer<StoredCell> out;

  /** Of several puts with one timestamp, it passes on only the one that counts. */
  public VersionWalk(FamilySource row, TimeRange times, Consumer<StoredCell> out) {
    merge = new ColumnMerge(row.cursors());
    this.times = times;
    this.out = out;
  }

  public void allColumns() {
    for (StoredCell first = merge.firstColumn(); first != null; first = merge.nextColumn()) {
      versionsFrom(first);
    }
  }

  /** Walks the family's markers, and then these columns. */
  public void columns(SortedSet<Bytes> qualifiers) {
    StoredCell first = merge.firstColumn();
    if (first != null && first.type.isFamilyMarker()) {
      versionsFrom(first);
      first = merge.nextColumn();
    }
    for (Bytes qualifier : qualifiers) {
      if (first != null && first.compareQualifier(qualifier) < 0) {
        first = merge.seekColumn(qualifier);
      }
      if (first != null && first.compareQualifier(qualifier) == 0) {
        versionsFrom(first);
        first = merge.nextColumn();
      }
    }
  }

  private void versionsFrom(StoredCell first) {
    StoredCell cell = first.timestamp < times.to() ? first : merge.seekVersion(times.to() - 1);
    while (cell != null && cell.timestamp >= times.from()) {
      out.accept(cell);
      cell = cell.type == CellType.PUT ? below(cell.timestamp) : merge.nextVersion();
    }
  }

  private @Nullable StoredCell below(long timestamp) {
    return timestamp > times.from() ? merge.seekVersion(timestamp - 1) : null;
  }
}
