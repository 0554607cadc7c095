package basalt.api;

/**
 * Some rows of a table: those of a key range, and in a salted table of one bucket. It stays
 * meaningful when regions split and merge.
 *
 * @param bucket 0 if the table is not salted
 */
public record Shard(int bucket, KeyRange range) {
  public Shard withRange(KeyRange range) {
    return new Shard(bucket, range);
  }

  /**
   * What an endpoint said.
   *
   * @param range the keys that it answered for: less than was asked, if a region has split
   */
  public record Answer(KeyRange range, Bytes response) {}
}
