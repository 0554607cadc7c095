package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Shard;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.request.Deadline;
import basalt.wire.request.EndpointCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Calls one method of an endpoint on the regions of a table. */
record ShardCalls(
    Transport transport,
    RouteCache routes,
    String service,
    String method,
    Bytes request,
    Deadline deadline) {

  /** Calls the region that holds the shard's first keys, or its last. */
  CompletableFuture<Shard.Answer> one(Shard shard, boolean fromEnd) {
    KeyRange range = shard.range();
    return Retries.run(
        routes.runtime(),
        deadline,
        () ->
            routes.on(
                TablePosition.atEdge(shard.bucket(), range, fromEnd),
                deadline,
                route -> {
                  if (shard.saltBuckets() != Shard.UNCHECKED) {
                    RouteCache.requireBuckets(route, shard.saltBuckets());
                  }
                  if (route.region().bucket().index() != shard.bucket()) {
                    throw ErrorCode.WRONG_REGION.exception(
                        "Table %s has no bucket %d.", route.region().table(), shard.bucket());
                  }
                  return send(route, range)
                      .thenApply(
                          response ->
                              new Shard.Answer(route.region().range().intersect(range), response));
                }));
  }

  /** Calls the region that holds the row, for all its keys. */
  CompletableFuture<Bytes> at(Bytes row) {
    return Retries.run(
        routes.runtime(),
        deadline,
        () -> routes.on(TablePosition.ofRow(row), deadline, route -> send(route, KeyRange.ALL)));
  }

  private CompletableFuture<Bytes> send(RegionRoute route, KeyRange range) {
    return transport.invoke(route, new EndpointCall(range, service, method, request), deadline);
  }

  /** Calls all regions of the range side by side; again if the cache knew an earlier table. */
  CompletableFuture<List<Shard.Answer>> all(KeyRange range) {
    return allKnown(range)
        .exceptionallyCompose(
            failure ->
                BasaltException.from(failure).code() == ErrorCode.WRONG_REGION
                    ? allKnown(range)
                    : CompletableFuture.failedFuture(failure));
  }

  private CompletableFuture<List<Shard.Answer>> allKnown(KeyRange range) {
    return routes
        .shards(range, deadline)
        .thenComposeAsync(
            shards -> {
              List<CompletableFuture<List<Shard.Answer>>> parts =
                  shards.stream().map(shard -> cover(shard, new ArrayList<>())).toList();
              return Futures.all(parts)
                  .thenApply(answers -> answers.stream().flatMap(List::stream).toList());
            },
            routes.runtime().steps());
  }

  /** Goes on after a region that has split, with the keys that it did not answer for. */
  private CompletableFuture<List<Shard.Answer>> cover(Shard shard, List<Shard.Answer> answers) {
    return one(shard, false)
        .thenComposeAsync(
            answer -> {
              answers.add(answer);
              Bytes end = shard.range().end();
              return answer.range().end().equals(end)
                  ? CompletableFuture.completedFuture(answers)
                  : cover(shard.withRange(new KeyRange(answer.range().end(), end)), answers);
            },
            routes.runtime().steps());
  }
}
