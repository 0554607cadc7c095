package basalt.sql;

import static java.util.Objects.requireNonNullElse;

import basalt.api.Database;
import basalt.runtime.Heap;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.plan.Statistics;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.Zones;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The plans of recent statements, for as long as their tables stay the same. Safe for many threads.
 */
final class PlanCache {
  private static final long MAX_WEIGHT = Math.min(2_000_000, Heap.MAX_BYTES / 2000);

  /** For one text, with parameters of different types. */
  private static final int MAX_VARIANTS = 8;

  private record Key(String tenant, Zones zones, String schema, String sql) {}

  private final SqlCatalog catalog;
  private final Statistics statistics;
  private final LongAdder planned = new LongAdder();
  private final Cache<Key, List<Prepared>> plans =
      Caffeine.newBuilder()
          .executor(Runnable::run)
          .maximumWeight(MAX_WEIGHT)
          .<Key, List<Prepared>>weigher(
              (key, variants) -> variants.stream().mapToInt(Prepared::weight).sum())
          .build();

  PlanCache(SqlCatalog catalog, Database database) {
    statistics = new Statistics(catalog, database);
    this.catalog = catalog;
  }

  long planned() {
    return planned.sum();
  }

  Prepared get(Command command, Viewpoint viewpoint, String schema) {
    Key key = new Key(viewpoint.tenant(), viewpoint.zones(), schema, command.sql());
    List<Prepared> variants = requireNonNullElse(plans.getIfPresent(key), List.of());
    for (Prepared variant : variants) {
      if (variant.takes(command.parameters()) && variant.isCurrent(catalog)) {
        return variant;
      }
    }
    planned.increment();
    Prepared prepared = plan(command, key, variants);
    if (!(prepared.action() instanceof Prepared.Direct)) {
      Stream<Prepared> others = variants.stream().filter(variant -> variant.isCurrent(catalog));
      plans.put(key, Stream.concat(Stream.of(prepared), others).limit(MAX_VARIANTS).toList());
    }
    return prepared;
  }

  /** A NULL takes the type that its parameter had before, so that one plan soon serves all rows. */
  private Prepared plan(Command command, Key key, List<Prepared> variants) {
    List<SqlType> types =
        command.parameters().stream().map(parameter -> SqlType.of(parameter.type())).toList();
    List<SqlType> known =
        variants.isEmpty() || variants.get(0).parameters().size() != types.size()
            ? types
            : variants.get(0).parameters();
    List<SqlType> merged =
        IntStream.range(0, types.size())
            .mapToObj(i -> (types.get(i).isNull() ? known : types).get(i))
            .toList();
    try {
      return Prepared.of(
          command.sql(), key.schema, merged, catalog.of(key.tenant), statistics, key.zones);
    } catch (SqlFailure e) {
      if (merged.equals(types)) {
        throw e;
      }
      return Prepared.of(
          command.sql(), key.schema, types, catalog.of(key.tenant), statistics, key.zones);
    }
  }
}
