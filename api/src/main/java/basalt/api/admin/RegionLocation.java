package basalt.api.admin;

import basalt.api.RegionInfo;

/**
 * Where a region is.
 *
 * @param epoch of two locations of a region, the one with the higher epoch is the newer
 * @param online false if its table is disabled or it was unassigned
 */
public record RegionLocation(RegionInfo region, ServerName server, long epoch, boolean online) {}
