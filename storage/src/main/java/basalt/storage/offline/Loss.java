package basalt.storage.offline;

import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import java.util.List;
import java.util.OptionalLong;

/**
 * What one region has lost with some damaged bytes: any of the cells, and of the deletes, within
 * these rows and times.
 *
 * @param familyId none if it concerns all
 * @param rows empty if nothing is lost, as when only the index of a file is damaged
 * @param path the file that is damaged or missing, or for a manifest its folder
 */
public record Loss(
    RegionInfo region,
    Kind kind,
    OptionalLong familyId,
    List<KeyRange> rows,
    long fromMillis,
    long toMillis,
    String path,
    String cause) {

  /** What is damaged, which also says what the times are. */
  public enum Kind {
    /** The times are the cells' timestamps. */
    STORE_FILE,
    /** The times are when the writes were made; 0 and the largest long if a bound is not known. */
    LOG,
    /** All that was flushed, at any time. */
    MANIFEST
  }
}
