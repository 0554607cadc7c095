package basalt.server.extension;

import basalt.api.Scan;
import basalt.storage.read.Steps;
import basalt.storage.region.Region;
import basalt.storage.view.RegionRead;
import java.util.function.BooleanSupplier;

/** A scan under way, and what it holds. */
record OpenRead(Steps steps, Runnable closer, BooleanSupplier pinsFlushedMemory) {

  static OpenRead of(Region region, Scan scan) {
    return of(region.scan(scan, true));
  }

  static OpenRead of(RegionRead read) {
    return new OpenRead(read.reader(), read::close, read::pinsFlushedMemory);
  }

  static OpenRead of(Steps steps) {
    return new OpenRead(steps, steps::close, steps::pinsFlushedMemory);
  }
}
