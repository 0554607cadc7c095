package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Shard;
import basalt.api.TableName;
import basalt.wire.client.Deadline;
import basalt.wire.client.Route;
import basalt.wire.client.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The location cache of one table. Safe for many threads. */
final class Routes {
  private final Transport transport;
  private final TableName table;
  private final NavigableMap<Bytes, Route> byStart = new ConcurrentSkipListMap<>();

  /** The look-up under way. Others wait for it, since it often answers their question too. */
  private @Nullable CompletableFuture<Route> lookup;

  Routes(Transport transport, TableName table) {
    this.transport = transport;
    this.table = table;
  }

  /** Runs an attempt on the region that {@link Transport#locate} describes. */
  <T> CompletableFuture<T> on(
      Bytes key, boolean below, Deadline deadline, Function<Route, CompletableFuture<T>> attempt) {
    return find(key, below, deadline)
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

  @Nullable Route cached(Bytes key, boolean below) {
    Map.Entry<Bytes, Route> entry =
        !below
            ? byStart.floorEntry(key)
            : key.isEmpty() ? byStart.lastEntry() : byStart.lowerEntry(key);
    return entry != null && entry.getValue().region().range().holds(key, below)
        ? entry.getValue()
        : null;
  }

  CompletableFuture<Route> find(Bytes key, boolean below, Deadline deadline) {
    Route known = cached(key, below);
    if (known != null) {
      return CompletableFuture.completedFuture(known);
    }
    CompletableFuture<Route> mine = new CompletableFuture<>();
    CompletableFuture<Route> current;
    synchronized (this) {
      current = lookup == null || lookup.isDone() ? mine : lookup;
      lookup = current;
    }
    if (current != mine) {
      // If that one is stuck, this call must still meet its own deadline.
      return current
          .handle((route, failure) -> true)
          .completeOnTimeout(false, deadline.remainingMillis(), TimeUnit.MILLISECONDS)
          .thenComposeAsync(
              ended ->
                  ended
                      ? find(key, below, deadline)
                      : CompletableFuture.failedFuture(
                          ErrorCode.UNAVAILABLE.exception(
                              "Looking up a region of %s took too long.", table)),
              Futures.STEPS);
    }
    Futures.whenDone(
        Futures.guard(() -> transport.locate(table, key, below, deadline)),
        route -> {
          byStart.values().removeIf(old -> old.region().range().overlaps(route.region().range()));
          byStart.put(route.region().range().start(), route);
          mine.complete(route);
        },
        mine::completeExceptionally);
    return mine;
  }

  /** Returns the parts of a range that lie in each region, looking up those that are not cached. */
  CompletableFuture<List<Shard>> shards(KeyRange range, Deadline deadline) {
    return addShards(range, new ArrayList<>(), deadline);
  }

  private CompletableFuture<List<Shard>> addShards(
      KeyRange range, List<Shard> shards, Deadline deadline) {
    for (KeyRange rest = range; !rest.isEmpty(); ) {
      Route route = cached(rest.start(), false);
      if (route == null) {
        KeyRange unknown = rest;
        return Retries.run(deadline, () -> find(unknown.start(), false, deadline))
            .thenComposeAsync(found -> addShards(unknown, shards, deadline), Futures.STEPS);
      }
      KeyRange region = route.region().range();
      shards.add(new Shard(0, region.intersect(rest)));
      if (region.end().isEmpty()) {
        break;
      }
      rest = new KeyRange(region.end(), rest.end());
    }
    return CompletableFuture.completedFuture(shards);
  }

  /** Forgets a route if the failure suggests that it is out of date. */
  void report(Route route, BasaltException cause) {
    if (cause.code() == ErrorCode.NOT_SERVING || cause.code() == ErrorCode.UNAVAILABLE) {
      byStart.remove(route.region().range().start(), route);
    }
  }
}
