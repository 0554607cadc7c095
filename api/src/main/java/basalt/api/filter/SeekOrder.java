package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;

/** Orders seek targets as a scan meets them. */
final class SeekOrder {
  private SeekOrder() {}

  static SeekTarget startOf(Bytes qualifier) {
    return new SeekTarget.ToColumn(qualifier, Long.MAX_VALUE);
  }

  /** Whether the scan reaches {@code left} first. Both must be ahead of the same cell. */
  static boolean isNearer(SeekTarget left, SeekTarget right, boolean reversed) {
    if (left instanceof SeekTarget.ToColumn first) {
      if (!(right instanceof SeekTarget.ToColumn second)) {
        return true;
      }
      int order = first.qualifier().compareTo(second.qualifier());
      return order != 0 ? order < 0 : first.timestamp() > second.timestamp();
    }
    if (right instanceof SeekTarget.ToColumn) {
      return false;
    }
    int order = rowOf(left).compareTo(rowOf(right));
    if (order == 0) {
      return left instanceof SeekTarget.ToRow && right instanceof SeekTarget.BelowRow;
    }
    return reversed ? order > 0 : order < 0;
  }

  /** Whether the scan has yet to reach the target. A column target is of the cell's family. */
  static boolean isAhead(SeekTarget target, CellView cell, boolean reversed) {
    if (target instanceof SeekTarget.ToColumn column) {
      int order = cell.compareQualifier(column.qualifier());
      return order != 0 ? order < 0 : cell.timestamp > column.timestamp();
    }
    int order = cell.compareRow(rowOf(target));
    if (target instanceof SeekTarget.BelowRow) {
      return order >= 0;
    }
    return reversed ? order > 0 : order < 0;
  }

  private static Bytes rowOf(SeekTarget target) {
    return target instanceof SeekTarget.ToRow to ? to.row() : ((SeekTarget.BelowRow) target).row();
  }
}
