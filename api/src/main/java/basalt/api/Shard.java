package basalt.api;

/**
 * Some rows of a table: those of a key range, and in a salted table of one bucket. It stays
 * meaningful when regions split and merge.
 *
 * @param bucket 0 if the table is not salted
 * @param saltBuckets how the table was salted when the shard was made, or {@link #UNCHECKED}. If it
 *     has been replaced by one that differs, a call fails with {@link ErrorCode#WRONG_REGION}, and
 *     asking for the shards again gives the new ones.
 */
public record Shard(int bucket, KeyRange range, int saltBuckets) {
  public static final int UNCHECKED = -1;

  public Shard(int bucket, KeyRange range) {
    this(bucket, range, UNCHECKED);
  }

  public Shard withRange(KeyRange range) {
    return new Shard(bucket, range, saltBuckets);
  }

  /**
   * What an endpoint said.
   *
   * @param range the keys that it answered for: less than was asked, if a region has split
   */
  public record Answer(KeyRange range, Bytes response) {}
}
