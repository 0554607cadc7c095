package basalt.storage.cell;

import basalt.api.CellType;
import basalt.api.CellView;
import basalt.api.Mutation;

/**
 * Which cells a read can take unjudged: puts in a range of time, with no TTL, that are the first of
 * their columns.
 *
 * @param hideLaterVersions whether the other versions of such a column are of no interest
 */
public record PlainCells(long fromTime, long toTime, boolean hideLaterVersions) {
  public static final PlainCells AT_ANY_TIME = new PlainCells(0, Long.MAX_VALUE, true);

  public boolean include(long timestamp) {
    return timestamp >= fromTime && timestamp < toTime;
  }

  /** Takes the first cell of a column. */
  public boolean include(CellView cell) {
    return cell.type == CellType.PUT
        && cell.ttlMillis == Mutation.FOREVER
        && include(cell.timestamp);
  }

  /** Returns those of them that are not older than a time. */
  public PlainCells notBefore(long time) {
    return time <= fromTime ? this : new PlainCells(time, toTime, hideLaterVersions);
  }
}
