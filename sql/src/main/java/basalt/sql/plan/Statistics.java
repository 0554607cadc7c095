package basalt.sql.plan;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Shard;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.RegionLocation;
import basalt.api.admin.RegionMetrics;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.TableSchema;
import basalt.runtime.Heap;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.region.RegionSample;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The sizes of tables, and a sample of each that is not small. A sample is taken again once its
 * table has grown or shrunk by a fifth, or it is ten minutes old. Safe for many threads.
 */
public final class Statistics {
  private static final int MEASURED_REGIONS = 3;
  private static final int SAMPLED_REGIONS = 8;
  private static final int SAMPLED_RUNS = 128;

  /** A wide table has fewer rows sampled. */
  private static final int RUNS_TIMES_COLUMNS = 8192;

  private static final int CELL_BYTES = 16;
  private static final double MAX_CHANGE = 0.2;
  private static final long LIFE_NANOS = TimeUnit.MINUTES.toNanos(10);

  private record Taken(TableSample sample, TableSchema schema, double bytes, long nanos) {}

  private final SqlCatalog catalog;
  private final @Nullable Database database;
  private final Cache<TableName, Taken> samples =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(Heap.MAX_BYTES / 128)
          .<TableName, Taken>weigher(
              (table, taken) ->
                  taken.sample.columns().values().stream()
                          .mapToInt(column -> (int) column.values().memoryBytes())
                          .sum()
                      + 1024)
          .build();

  /** Without a database it takes no samples. */
  public Statistics(SqlCatalog catalog, @Nullable Database database) {
    this.catalog = catalog;
    this.database = database;
  }

  double bytes(TableName table) {
    List<RegionLocation> regions = catalog.admin().regions(table);
    return regions.size()
        * spaced(regions, MEASURED_REGIONS)
            .flatMapToLong(location -> bytes(location.region()))
            .average()
            .orElse(Integer.MAX_VALUE);
  }

  private static <T> Stream<T> spaced(List<T> all, int most) {
    int count = Math.min(most, all.size());
    return IntStream.range(0, count).mapToObj(i -> all.get((2 * i + 1) * all.size() / (2 * count)));
  }

  /** A region that is on the move has no size to tell. */
  private LongStream bytes(RegionInfo region) {
    try {
      RegionMetrics metrics = catalog.admin().regionMetrics(region);
      return LongStream.of(metrics.storeFileBytes() + metrics.memtableBytes());
    } catch (BasaltException e) {
      return LongStream.empty();
    }
  }

  /** Returns a sample of no rows. */
  static TableSample guess(Relation relation, double bytes) {
    return new TableSample(
        Math.max(1, bytes / (CELL_BYTES * (1 + relation.table().columns().size()))), Map.of());
  }

  /**
   * A tenant's plans must tell nothing of others' rows. Observers would see a read that no
   * statement asked for.
   */
  TableSample sample(Relation relation, double bytes) {
    if (database == null
        || relation.tenantColumn().isPresent()
        || !relation.isWhollyReadable()
        || !CoprocessorSpec.allOf(relation.schema()).isEmpty()) {
      return guess(relation, bytes);
    }
    long nanos = catalog.runtime().clock().nanos();
    Taken known = samples.getIfPresent(relation.stored());
    if (known == null
        || !known.schema.equals(relation.schema())
        || Math.abs(bytes - known.bytes) > MAX_CHANGE * known.bytes
        || nanos - known.nanos > LIFE_NANOS) {
      try {
        known =
            new Taken(
                take(database.table(relation.stored()), relation.table().columns()),
                relation.schema(),
                bytes,
                nanos);
      } catch (BasaltException e) {
        // If the query's own read fails too, that says why.
        return guess(relation, bytes);
      }
      samples.put(relation.stored(), known);
    }
    return known.sample;
  }

  private static TableSample take(Table table, List<ColumnDef> columns) {
    List<Shard> shards = table.shards(KeyRange.ALL);
    int runs =
        Math.min(SAMPLED_RUNS, RUNS_TIMES_COLUMNS / columns.size())
            / Math.min(SAMPLED_REGIONS, shards.size());
    List<CompletableFuture<RegionSample>> calls =
        spaced(shards, SAMPLED_REGIONS)
            .map(shard -> RegionSample.ask(table, shard, columns, runs))
            .toList();
    return TableSample.of(
        columns, calls.stream().map(BasaltException::await).toList(), shards.size());
  }
}
