package basalt.storage.read;

import basalt.storage.cell.StoredCell;
import java.util.HashMap;
import java.util.Map;

/**
 * HBase's usual rule: a marker hides by timestamp, whichever came first. The one exception is a put
 * that the server stamped after a marker that it stamped. As the server's time never runs
 * backwards, that case arises only between equal timestamps.
 */
final class TimestampVisibility implements Visibility {
  /** The latest marker of one kind. Earlier ones hide nothing more. */
  private static final class Marker {
    long timestamp = -1;
    long reach;

    void add(StoredCell marker) {
      reach = marker.timestamp == timestamp ? Math.max(reach, reachOf(marker)) : reachOf(marker);
      timestamp = marker.timestamp;
    }

    boolean hidesVersion(StoredCell put) {
      return put.timestamp == timestamp && isReached(put, reach);
    }

    boolean hidesUpTo(StoredCell put) {
      return put.timestamp < timestamp || hidesVersion(put);
    }
  }

  private final Marker family = new Marker();
  private final Marker column = new Marker();
  private final Marker version = new Marker();
  private final Map<Long, Long> familyVersions = new HashMap<>();
  private long previousPut;

  @Override
  public void startRow() {
    family.timestamp = -1;
    if (!familyVersions.isEmpty()) {
      familyVersions.clear();
    }
  }

  @Override
  public void startColumn() {
    column.timestamp = -1;
    version.timestamp = -1;
    previousPut = -1;
  }

  @Override
  public boolean addMarker(StoredCell marker) {
    if (marker.timestamp < Math.max(family.timestamp, column.timestamp)) {
      return false;
    }
    switch (marker.type) {
      case DELETE_FAMILY -> family.add(marker);
      case DELETE_FAMILY_VERSION ->
          familyVersions.merge(marker.timestamp, reachOf(marker), Math::max);
      case DELETE_COLUMN -> column.add(marker);
      case DELETE_VERSION -> version.add(marker);
      case PUT -> throw new IllegalArgumentException("A put is no marker.");
    }
    return true;
  }

  @Override
  public Fate judge(StoredCell put) {
    if (put.timestamp == previousPut) {
      return Fate.HIDDEN;
    }
    previousPut = put.timestamp;
    if (family.hidesUpTo(put) || column.hidesUpTo(put)) {
      return Fate.REST_HIDDEN;
    }
    return hidesVersion(put) ? Fate.HIDDEN : Fate.VISIBLE;
  }

  @Override
  public boolean hides(StoredCell put) {
    return family.hidesUpTo(put) || column.hidesUpTo(put) || hidesVersion(put);
  }

  private boolean hidesVersion(StoredCell put) {
    Long reach = familyVersions.isEmpty() ? null : familyVersions.get(put.timestamp);
    return version.hidesVersion(put) || (reach != null && isReached(put, reach));
  }

  @Override
  public long hiddenBefore() {
    return family.timestamp;
  }

  @Override
  public long visibleFrom() {
    return familyVersions.isEmpty() && family.timestamp < Long.MAX_VALUE
        ? family.timestamp + 1
        : Long.MAX_VALUE;
  }

  /** Returns the last server-stamped write that a marker hides at its own timestamp. */
  private static long reachOf(StoredCell marker) {
    return marker.stamped ? marker.sequence : Long.MAX_VALUE;
  }

  private static boolean isReached(StoredCell put, long reach) {
    return !put.stamped || put.sequence <= reach;
  }
}
