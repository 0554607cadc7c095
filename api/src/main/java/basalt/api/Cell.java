package basalt.api;

import java.util.Comparator;

/**
 * One version of one column of one row, or a delete marker.
 *
 * @param timestamp by convention milliseconds since 1970; in a write, {@link #LATEST} asks the
 *     server to stamp the cell
 * @param ttlMillis how long after its timestamp a put lives, or {@link Mutation#FOREVER}. In a
 *     write, a TTL of the mutation comes first.
 */
public record Cell(
    Bytes row,
    Bytes family,
    Bytes qualifier,
    long timestamp,
    CellType type,
    Bytes value,
    long ttlMillis) {
  public static final long LATEST = Long.MAX_VALUE;
  public static final int MAX_ROW_BYTES = Short.MAX_VALUE;

  private static final long OBJECT_BYTES = 128;

  /** The order of cells within a row: by family and qualifier, then newest first. */
  public static final Comparator<Cell> ORDER_IN_ROW =
      Comparator.comparing(Cell::family)
          .thenComparing(Cell::qualifier)
          .thenComparing(
              Comparator.comparingLong(Cell::timestamp).thenComparing(Cell::type).reversed());

  public Cell(
      Bytes row, Bytes family, Bytes qualifier, long timestamp, CellType type, Bytes value) {
    this(row, family, qualifier, timestamp, type, value, Mutation.FOREVER);
  }

  public Cell withTtl(long millis) {
    return new Cell(row, family, qualifier, timestamp, type, value, millis);
  }

  /** Refuses a row key that is empty or too long. */
  public static void checkRow(Bytes row) {
    if (row.isEmpty() || row.length() > MAX_ROW_BYTES) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A row key takes 1 to %d bytes, but '%s' has %d.",
          MAX_ROW_BYTES, row.brief(), row.length());
    }
  }

  /** Returns roughly the memory that it takes, apart from its row key, which cells share. */
  public long heapBytes() {
    return OBJECT_BYTES + qualifier.length() + value.length();
  }

  /** Returns {@code family:qualifier}, for messages. */
  public String column() {
    return family + ":" + qualifier.brief();
  }

  /** Returns its value as a counter, and refuses one of another width. */
  public long counter() {
    if (value.length() != Long.BYTES) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Cell %s of row '%s' is not a long: it is %d bytes wide, and a counter has 8.",
          column(), row.brief(), value.length());
    }
    return value.toLong();
  }
}
