package basalt.api;

import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;

/**
 * One of the shares into which a salted table deals its rows, by a hash of their keys. Keys are
 * stored unchanged: a bucket is only a set of regions of its own.
 *
 * @param count the table's SALT_BUCKETS; 0 if it is not salted, and then the index is 0 too
 */
public record Bucket(int index, int count) {
  public static final int MAX_COUNT = 256;

  /** The one bucket of a table that is not salted. */
  public static final Bucket NONE = new Bucket(0, 0);

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  /** Returns the bucket of a row. The hash is part of the format of a salted table. */
  public static Bucket of(Bytes row, int count) {
    if (count == 0) {
      return NONE;
    }
    CRC32C crc = new CRC32C();
    crc.update(row.array());
    long hash = (crc.getValue() * GOLDEN_RATIO) >>> Integer.SIZE;
    return new Bucket((int) ((hash * count) >>> Integer.SIZE), count);
  }

  /** Returns the buckets of a table in order, which is {@link #NONE} alone for a count of 0. */
  public static List<Bucket> all(int count) {
    return IntStream.range(0, Math.max(1, count)).mapToObj(i -> new Bucket(i, count)).toList();
  }

  public boolean isSalted() {
    return count > 0;
  }

  public boolean holds(Bytes row) {
    return count == 0 || of(row, count).index == index;
  }

  /** Returns what stands before a key to sort it by bucket first: one byte, or none if unsalted. */
  public Bytes prefix() {
    return isSalted() ? Bytes.wrap(new byte[] {(byte) index}) : Bytes.EMPTY;
  }
}
