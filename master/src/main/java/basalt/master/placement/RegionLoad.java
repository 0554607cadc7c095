package basalt.master.placement;

import basalt.api.RegionInfo;

/**
 * What the balancer knows of one region.
 *
 * @param locality the share of its bytes that are on its node's machine, which a move would lose
 * @param mayMove false for one that has moved lately
 */
public record RegionLoad(
    RegionInfo region, long bytes, double requestsPerSecond, double locality, boolean mayMove) {}
