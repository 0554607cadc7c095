package basalt.api.admin;

import basalt.api.RegionInfo;

/**
 * The size and load of one region. Requests are counted from when it opened.
 *
 * @param lastMajorCompactionMillis 0 if there was none
 * @param locality the share of its files that is stored on its server's machine
 */
public record RegionMetrics(
    RegionInfo region,
    int families,
    int storeFiles,
    long storeFileBytes,
    long memtableBytes,
    long reads,
    long writes,
    CompactionState compaction,
    long lastMajorCompactionMillis,
    double locality) {}
