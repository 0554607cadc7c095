package basalt.storage.file;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.TimeRange;
import basalt.storage.cell.Family;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;

/**
 * What a store file holds. Manifests repeat it, so that a read can skip the file unopened.
 *
 * @param minPutTimestamp the lowest timestamp of any cell that is not a marker
 * @param expiresAt when the last cell passes its own TTL
 */
public record FileSummary(
    Bytes firstRow,
    Bytes lastRow,
    long minPutTimestamp,
    long maxTimestamp,
    long expiresAt,
    long cellCount,
    long markerCount) {
  public void write(Encoder out) {
    out.putBytes(firstRow);
    out.putBytes(lastRow);
    out.putVarint(minPutTimestamp);
    out.putVarint(maxTimestamp);
    out.putVarint(expiresAt);
    out.putVarint(cellCount);
    out.putVarint(markerCount);
  }

  public static FileSummary read(Decoder in) {
    return new FileSummary(
        in.getBytes(),
        in.getBytes(),
        in.getVarint(),
        in.getVarint(),
        in.getVarint(),
        in.getVarint(),
        in.getVarint());
  }

  /** Returns the smallest range that holds all rows. */
  public KeyRange rows() {
    return new KeyRange(firstRow, lastRow.successor());
  }

  /** Whether no read can ever again need anything in the file. */
  public boolean hasExpired(Family family, long nowMillis) {
    return (family.minVersions() == 0 && maxTimestamp < family.oldestLive(nowMillis))
        || (expiresAt < nowMillis && !family.newVersionBehavior());
  }

  /** Whether anything in the file can change what a read of the time range returns. */
  public boolean mattersTo(TimeRange range, Family family) {
    // Later markers, and later versions under the new behaviour, can hide what is in range.
    return maxTimestamp >= range.from()
        && (minPutTimestamp < range.to() || markerCount > 0 || family.newVersionBehavior());
  }
}
