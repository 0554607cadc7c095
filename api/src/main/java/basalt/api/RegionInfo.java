package basalt.api;

import java.util.Comparator;

/**
 * One row range of a table; in a salted table, the rows of one bucket in that range.
 *
 * @param id unique among all regions there have ever been, and higher for later ones
 */
public record RegionInfo(TableName table, KeyRange range, long id, Bucket bucket) {
  public static final RegionInfo META = new RegionInfo(TableName.META, KeyRange.ALL, 1);

  /** The order of a table's regions: by bucket, then by key. */
  public static final Comparator<RegionInfo> ORDER =
      Comparator.<RegionInfo>comparingInt(region -> region.bucket.index())
          .thenComparing(region -> region.range.start());

  /** What follows the id in a region's name. */
  private static final int TAIL_BYTES = "..".length() + 32;

  public RegionInfo(TableName table, KeyRange range, long id) {
    this(table, range, id, Bucket.NONE);
  }

  /** Returns the {@link #virtual(TableName, KeyRange) virtual} region of a whole table. */
  public static RegionInfo virtual(TableName table) {
    return virtual(table, KeyRange.ALL);
  }

  /**
   * Returns a region that stock clients are shown of a salted table: the rows of all buckets in a
   * range. Its id is below that of any real one. A name has no end key, so the id is a hash of
   * that.
   */
  public static RegionInfo virtual(TableName table, KeyRange range) {
    return new RegionInfo(
        table,
        range,
        range.equals(KeyRange.ALL)
            ? 0
            : -1 - Long.parseLong(range.end().md5Hex().substring(0, 15), 16));
  }

  /** Whether the full name is that of a virtual region. */
  public static boolean isVirtual(Bytes name) {
    byte[] bytes = name.array();
    int end = bytes.length - TAIL_BYTES;
    if (end < 1 || bytes[end] != '.') {
      return false;
    }
    int id = end;
    while (id > 1 && bytes[id - 1] != ',') {
      id--;
    }
    return bytes[id] == '-'
        || (bytes[id] == '0' && id + 1 == end && id > 1 && bytes[id - 2] == ',');
  }

  /** Returns the table of a region's full name. */
  public static TableName tableOf(Bytes name) {
    return TableName.of(name.toText().split(",", 2)[0]);
  }

  public boolean holds(Bytes row) {
    return range.contains(row) && bucket.holds(row);
  }

  /** Returns its first key behind its bucket's {@link Bucket#prefix}, as its name has it. */
  public Bytes sortKey() {
    return bucket.prefix().concat(range.start());
  }

  /** Returns the name that clients derive: {@code table,startKey,id.encodedName.} */
  public Bytes name() {
    return equals(META) ? plainName() : plainName().concat(Bytes.of("." + encodedName() + "."));
  }

  /** Returns the short name that admin calls accept in place of the full one. */
  public String encodedName() {
    if (equals(META)) {
      return "1588230740"; // Fixed: clients hash meta's name by an older rule.
    }
    return plainName().md5Hex();
  }

  private Bytes plainName() {
    return Bytes.of(table + ",").concat(sortKey()).concat(Bytes.of("," + id));
  }

  @Override
  public String toString() {
    return name().toString();
  }
}
