package basalt.api;

import java.util.Comparator;

/**
 * A place in the order of a region's changes. A row's changes rise in that order through splits and
 * merges too, since a new region starts above both numbers of all its parents.
 *
 * @param millis the time of the commit
 * @param sequence the region's number of the write
 * @param piece counts the changes of a bulk load, which is one write
 */
public record ChangeCursor(long millis, long sequence, long piece)
    implements Comparable<ChangeCursor> {
  private static final Comparator<ChangeCursor> ORDER =
      Comparator.comparingLong(ChangeCursor::millis)
          .thenComparingLong(ChangeCursor::sequence)
          .thenComparingLong(ChangeCursor::piece);

  /** Returns the place before all that is committed at a time. */
  public static ChangeCursor at(long millis) {
    return new ChangeCursor(millis, 0, 0);
  }

  /** Returns the place after all that is committed at a time. */
  public static ChangeCursor endOf(long millis) {
    return new ChangeCursor(millis, Long.MAX_VALUE, Long.MAX_VALUE);
  }

  public ChangeCursor next() {
    return new ChangeCursor(millis, sequence, piece + 1);
  }

  public boolean isBefore(ChangeCursor other) {
    return compareTo(other) < 0;
  }

  @Override
  public int compareTo(ChangeCursor other) {
    return ORDER.compare(this, other);
  }
}
