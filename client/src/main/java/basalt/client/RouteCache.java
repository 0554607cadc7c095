package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.RegionInfo;
import basalt.api.Shard;
import basalt.api.TableName;
import basalt.wire.client.ClientRuntime;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Future;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The location cache of one table. Safe for many threads. */
final class RouteCache {
  /** For each bucket, the routes by their first key. */
  private record Cache(int buckets, List<NavigableMap<Bytes, RegionRoute>> byBucket) {
    static Cache of(int buckets) {
      return new Cache(
          buckets,
          Bucket.all(buckets).stream()
              .<NavigableMap<Bytes, RegionRoute>>map(bucket -> new ConcurrentSkipListMap<>())
              .toList());
    }
  }

  private final Transport transport;
  private final TableName table;
  private volatile Cache cache = Cache.of(0);

  /** The look-up under way. Others wait for it, since it often answers their question too. */
  private @Nullable CompletableFuture<RegionRoute> lookup;

  RouteCache(Transport transport, TableName table) {
    this.transport = transport;
    this.table = table;
  }

  ClientRuntime runtime() {
    return transport.runtime();
  }

  /** Runs an attempt on the region at a position. */
  <T> CompletableFuture<T> on(
      TablePosition position,
      Deadline deadline,
      Function<RegionRoute, CompletableFuture<T>> attempt) {
    return find(position, deadline)
        .thenCompose(
            route ->
                Futures.guard(() -> attempt.apply(route))
                    .whenComplete(
                        (result, failure) -> {
                          if (failure != null) {
                            report(route, BasaltException.from(failure));
                          }
                        }));
  }

  @Nullable RegionRoute cached(TablePosition position) {
    Cache known = cache;
    NavigableMap<Bytes, RegionRoute> byStart =
        known.byBucket().get(position.bucketOf(known.buckets()).index());
    Bytes key = position.key();
    Map.Entry<Bytes, RegionRoute> entry =
        !position.below()
            ? byStart.floorEntry(key)
            : key.isEmpty() ? byStart.lastEntry() : byStart.lowerEntry(key);
    return entry != null && entry.getValue().region().range().holds(key, position.below())
        ? entry.getValue()
        : null;
  }

  CompletableFuture<RegionRoute> find(TablePosition position, Deadline deadline) {
    RegionRoute known = cached(position);
    if (known != null) {
      return CompletableFuture.completedFuture(known);
    }
    CompletableFuture<RegionRoute> mine = new CompletableFuture<>();
    CompletableFuture<RegionRoute> current;
    synchronized (this) {
      current = lookup == null || lookup.isDone() ? mine : lookup;
      lookup = current;
    }
    if (current != mine) {
      // If that one is stuck, this call must still meet its own deadline.
      CompletableFuture<Boolean> waited = current.handle((route, failure) -> true);
      Future<?> timeout =
          runtime()
              .steps()
              .after(Duration.ofMillis(deadline.remainingMillis()), () -> waited.complete(false));
      return waited
          .whenComplete((ended, never) -> timeout.cancel(false))
          .thenComposeAsync(
              ended ->
                  ended
                      ? find(position, deadline)
                      : CompletableFuture.failedFuture(
                          ErrorCode.UNAVAILABLE.exception(
                              "Looking up a region of %s took too long.", table)),
              runtime().steps());
    }
    Futures.whenDone(
        Futures.guard(() -> transport.locate(table, position, deadline)),
        route -> {
          remember(route);
          mine.complete(route);
        },
        mine::completeExceptionally);
    return mine;
  }

  /** One look-up at a time gets here. */
  private void remember(RegionRoute route) {
    RegionInfo region = route.region();
    Cache known = cache;
    if (known.buckets() != region.bucket().count()) {
      known = Cache.of(region.bucket().count());
      cache = known;
    }
    NavigableMap<Bytes, RegionRoute> byStart = known.byBucket().get(region.bucket().index());
    byStart.values().removeIf(old -> old.region().range().overlaps(region.range()));
    byStart.put(region.range().start(), route);
  }

  /** Returns the parts of a range that lie in each region, looking up those that are not cached. */
  CompletableFuture<List<Shard>> shards(KeyRange range, Deadline deadline) {
    return range.isEmpty()
        ? CompletableFuture.completedFuture(List.of())
        : addShards(range, new Shard(0, range), new ArrayList<>(), deadline);
  }

  private CompletableFuture<List<Shard>> addShards(
      KeyRange range, Shard from, List<Shard> shards, Deadline deadline) {
    Shard rest = from;
    while (true) {
      TablePosition position = TablePosition.atEdge(rest.bucket(), rest.range(), false);
      RegionRoute route = cached(position);
      if (route == null) {
        Shard unknown = rest;
        return Retries.run(runtime(), deadline, () -> find(position, deadline))
            .thenComposeAsync(
                found -> addShards(range, unknown, shards, deadline), runtime().steps());
      }
      int buckets = route.region().bucket().count();
      if (!shards.isEmpty() && shards.get(0).saltBuckets() != buckets) {
        return shards(range, deadline);
      }
      KeyRange covered = route.region().range().intersect(rest.range());
      shards.add(new Shard(rest.bucket(), covered, buckets));
      if (!covered.end().equals(range.end())) {
        rest = rest.withRange(new KeyRange(covered.end(), range.end()));
      } else if (rest.bucket() + 1 < buckets) {
        rest = new Shard(rest.bucket() + 1, range);
      } else {
        return CompletableFuture.completedFuture(shards);
      }
    }
  }

  /** Refuses a route into a table that is not salted as the caller took it to be. */
  static void requireBuckets(RegionRoute route, int expected) {
    if (route.region().bucket().count() != expected) {
      throw ErrorCode.WRONG_REGION.exception(
          "Table %s has been replaced by one with other SALT_BUCKETS. Start again.",
          route.region().table());
    }
  }

  /** Forgets a route if the failure suggests that it is out of date. */
  void report(RegionRoute route, BasaltException cause) {
    if (cause.code() == ErrorCode.NOT_SERVING || cause.code() == ErrorCode.UNAVAILABLE) {
      Cache known = cache;
      RegionInfo region = route.region();
      if (known.buckets() == region.bucket().count()) {
        known.byBucket().get(region.bucket().index()).remove(region.range().start(), route);
      }
    }
  }
}
