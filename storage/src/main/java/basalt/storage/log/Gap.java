package basalt.storage.log;

import basalt.api.BasaltException;

/**
 * A place in a log where bytes that were synced are damaged or missing.
 *
 * @param path the segment
 * @param regions a {@link Batch#bitOf bit} for each region that may have lost records here. None if
 *     the damage cost no record.
 */
public record Gap(String path, BasaltException damage, long regions) {
  public boolean mayConcern(long regionId) {
    return (regions & Batch.bitOf(regionId)) != 0;
  }
}
