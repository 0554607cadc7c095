package basalt.storage.region;

/**
 * A region's size and activity.
 *
 * @param fileBytes an estimate where a file is shared with other regions
 * @param largestFamilyBytes the {@code fileBytes} of the family that has the most
 */
public record RegionStats(
    int families,
    int files,
    long fileBytes,
    long largestFamilyBytes,
    long memtableBytes,
    long reads,
    long writes,
    long flushedSequence,
    long lastMajorCompactionMillis,
    boolean compactingMinor,
    boolean compactingMajor) {}
