package basalt.sql.plan;

import basalt.api.BasaltException;
import basalt.api.RegionInfo;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionMetrics;
import basalt.sql.access.TableSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Guesses how many rows tables have, from the size of a few regions. There are no statistics. */
final class TableSizes {
  private static final int SAMPLED_REGIONS = 3;
  private static final int CELL_BYTES = 16;
  private static final int SMALL_BYTES = 32 << 10;

  private final Admin admin;
  private final Map<TableName, Double> known = new HashMap<>();

  TableSizes(Admin admin) {
    this.admin = admin;
  }

  double rows(TableSource source) {
    double bytes = known.computeIfAbsent(source.relation().stored(), this::bytes);
    return Math.max(1, bytes / (CELL_BYTES * (1 + source.relation().table().columns().size())));
  }

  boolean isSmall(TableSource source) {
    return known.computeIfAbsent(source.relation().stored(), this::bytes) < SMALL_BYTES;
  }

  private double bytes(TableName table) {
    List<RegionLocation> regions = admin.regions(table);
    int samples = Math.min(SAMPLED_REGIONS, regions.size());
    return regions.size()
        * IntStream.range(0, samples)
            .mapToObj(i -> regions.get((2 * i + 1) * regions.size() / (2 * samples)).region())
            .flatMapToLong(this::bytes)
            .average()
            .orElse(Integer.MAX_VALUE);
  }

  /** A region that is on the move has no size to tell. */
  private LongStream bytes(RegionInfo region) {
    try {
      RegionMetrics metrics = admin.regionMetrics(region);
      return LongStream.of(metrics.storeFileBytes() + metrics.memtableBytes());
    } catch (BasaltException e) {
      return LongStream.empty();
    }
  }

  boolean wereUsed() {
    return !known.isEmpty();
  }
}
