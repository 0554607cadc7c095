package basalt.wire.client;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;

/**
 * A place among a table's regions, which can be named before it is known how the table is salted.
 *
 * @param bucket an index, or {@link #OF_KEY}
 * @param below whether it is just below the key, where an empty key is above all
 */
public record TablePosition(int bucket, Bytes key, boolean below) {
  /** Stands for the bucket that the key is dealt to. */
  private static final int OF_KEY = -1;

  public static TablePosition ofRow(Bytes row) {
    return new TablePosition(OF_KEY, row, false);
  }

  /** Returns the place of a bucket's first keys in a range, or with {@code fromEnd} its last. */
  public static TablePosition atEdge(int bucket, KeyRange range, boolean fromEnd) {
    return new TablePosition(bucket, fromEnd ? range.end() : range.start(), fromEnd);
  }

  /** Returns its bucket in a table of so many. It has one even if the table now has fewer. */
  public Bucket bucketOf(int count) {
    return bucket == OF_KEY || count == 0
        ? Bucket.of(key, count)
        : new Bucket(Math.floorMod(bucket, count), count);
  }

  public boolean isIn(RegionInfo region) {
    return region.range().holds(key, below)
        && region.bucket().equals(bucketOf(region.bucket().count()));
  }
}
