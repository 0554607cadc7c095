package basalt.server.extension;

import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.extension.ObservedRegion;
import basalt.storage.read.Steps;
import basalt.storage.region.Region;

/** A scan of one region, as its table's observers have left it. */
record ObservedScan(
    CoprocessorRegistry coprocessors,
    TableCoprocessors chain,
    Region region,
    Scan scan,
    TableCoprocessors.Filtering filtering) {
  /** Runs {@link Hook#PRE_SCAN}, and makes the custom filters. */
  static ObservedScan start(CoprocessorRegistry coprocessors, Region region, Scan asked) {
    TableCoprocessors chain = coprocessors.chainOf(region.info().table());
    ObservedRegion context = coprocessors.contextOf(region);
    Selection selection =
        chain.beforeRead(
            Hook.PRE_SCAN,
            asked.selection(),
            (observer, current) -> observer.preScan(context, asked.select(current)));
    return new ObservedScan(
        coprocessors,
        chain,
        region,
        asked.select(selection),
        chain.makeFilters(selection, region.info()));
  }

  /** If not, {@link #scan} can be read like any other. */
  boolean runsCodeOnRows() {
    return filtering.guard() != null || chain.has(Hook.POST_SCAN);
  }

  Steps steps(int likelyRows) {
    ObservedRegion context = coprocessors.contextOf(region);
    return new ObservedSteps(
        coprocessors.clock,
        region,
        scan.withLimit(likelyRows),
        filtering,
        rows -> chain.afterRead(Hook.POST_SCAN, context, rows),
        coprocessors.maxRowBytes,
        coprocessors.memory.open());
  }
}
