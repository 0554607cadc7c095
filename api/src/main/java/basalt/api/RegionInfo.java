package basalt.api;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/**
 * One row range of a table.
 *
 * @param id unique among all regions there have ever been, and higher for later ones
 */
public record RegionInfo(TableName table, KeyRange range, long id) {
  public static final RegionInfo META = new RegionInfo(TableName.META, KeyRange.ALL, 1);

  /** Returns the name that clients derive: {@code table,startKey,id.encodedName.} */
  public Bytes name() {
    return equals(META) ? plainName() : plainName().concat(Bytes.of("." + encodedName() + "."));
  }

  /** Returns the short name that admin calls accept in place of the full one. */
  public String encodedName() {
    if (equals(META)) {
      return "1588230740"; // Fixed: clients hash meta's name by an older rule.
    }
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(plainName().array()));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has MD5.", e);
    }
  }

  private Bytes plainName() {
    return Bytes.of(table + ",").concat(range.start()).concat(Bytes.of("," + id));
  }

  @Override
  public String toString() {
    return name().toString();
  }
}
