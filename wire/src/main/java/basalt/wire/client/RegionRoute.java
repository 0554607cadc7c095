package basalt.wire.client;

import basalt.api.Bytes;
import basalt.api.RegionInfo;

/**
 * Where to send the calls for a region.
 *
 * @param name the region's full name, worked out once
 * @param address its server, as {@code host:port}
 */
public record RegionRoute(RegionInfo region, Bytes name, String address) {
  public static RegionRoute to(RegionInfo region, String address) {
    return new RegionRoute(region, region.name(), address);
  }
}
