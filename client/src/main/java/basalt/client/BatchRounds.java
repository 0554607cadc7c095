package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Nonce;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport.Done;
import basalt.wire.client.Transport.Failed;
import basalt.wire.client.Transport.Outcome;
import basalt.wire.client.Transport.Routed;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sends actions in rounds, each round one call to every server concerned. What fails for a passing
 * reason goes again, in order, before any later action.
 */
final class BatchRounds<A, T> {
  private static final int MAX_ROUND_ACTIONS = 1000;
  static final long MAX_ROUND_BYTES = 2 << 20;

  /** One action, and the future of its result. */
  record Item<A, T>(
      A action, Bytes row, long sizeBytes, Nonce nonce, CompletableFuture<T> result) {}

  interface Sender<A, T> {
    CompletableFuture<List<Outcome<T>>> send(List<Routed<A>> actions, Deadline deadline);
  }

  /** What becomes of the actions that a full reply has no room for. */
  enum WhenFull {
    ASK_AGAIN,
    FAIL
  }

  private final RouteCache routes;
  private final Duration timeout;
  private final Sender<A, T> sender;
  private final List<Item<A, T>> items;
  private final WhenFull whenFull;

  // Steps run one after another, each started by the end of the last.
  private int next;
  private List<Item<A, T>> round = List.of();
  private Deadline deadline;
  private int failures;
  private volatile @Nullable BasaltException passingFailure;

  BatchRounds(
      RouteCache routes,
      Duration timeout,
      List<Item<A, T>> items,
      Sender<A, T> sender,
      WhenFull whenFull) {
    this.whenFull = whenFull;
    this.routes = routes;
    this.timeout = timeout;
    this.items = items;
    this.sender = sender;
    this.deadline = routes.runtime().deadlineAfter(timeout);
  }

  void start() {
    int from = next;
    for (long bytes = 0;
        next < items.size() && next - from < MAX_ROUND_ACTIONS && bytes < MAX_ROUND_BYTES;
        next++) {
      bytes += items.get(next).sizeBytes();
    }
    round = items.subList(from, next);
    deadline = routes.runtime().deadlineAfter(timeout);
    failures = 0;
    attempt();
  }

  private void attempt() {
    passingFailure = null;
    // A stable sort by region keeps the actions on each row in order.
    Map<String, Map<RegionRoute, List<Item<A, T>>>> byServer = new HashMap<>();
    for (Item<A, T> item : round) {
      TablePosition position = TablePosition.ofRow(item.row());
      RegionRoute route = routes.cached(position);
      if (route == null) {
        Futures.whenDone(
            routes.find(position, deadline),
            found -> routes.runtime().steps().execute(this::attempt),
            cause -> {
              round.forEach(waiting -> fail(waiting, cause));
              endRound();
            });
        return;
      }
      byServer
          .computeIfAbsent(route.address(), address -> new LinkedHashMap<>())
          .computeIfAbsent(route, key -> new ArrayList<>())
          .add(item);
    }
    AtomicInteger outstanding = new AtomicInteger(byServer.size());
    for (Map<RegionRoute, List<Item<A, T>>> byRegion : byServer.values()) {
      call(
          byRegion,
          () -> {
            if (outstanding.decrementAndGet() == 0) {
              endRound();
            }
          });
    }
  }

  private void call(Map<RegionRoute, List<Item<A, T>>> byRegion, Runnable whenDone) {
    List<Item<A, T>> sent = new ArrayList<>();
    List<Routed<A>> actions = new ArrayList<>();
    byRegion.forEach(
        (route, ofRegion) ->
            ofRegion.forEach(
                item -> {
                  sent.add(item);
                  actions.add(new Routed<>(route, item.action(), item.nonce()));
                }));
    Consumer<List<Outcome<T>>> settle =
        outcomes -> {
          for (int i = 0; i < sent.size(); i++) {
            if (outcomes.get(i) instanceof Done<T> done) {
              sent.get(i).result().complete(done.result());
            } else if (outcomes.get(i) instanceof Failed<T> failed) {
              routes.report(actions.get(i).route(), failed.cause());
              fail(sent.get(i), failed.cause());
            }
          }
          whenDone.run();
        };
    Futures.whenDone(
        Futures.guard(() -> sender.send(actions, deadline)),
        settle,
        cause -> settle.accept(Collections.nCopies(sent.size(), new Failed<>(cause))));
  }

  private void fail(Item<A, T> item, BasaltException cause) {
    if (cause.code() == ErrorCode.REPLY_FULL
        ? whenFull == WhenFull.ASK_AGAIN
        : cause.code().isRetriable()) {
      passingFailure = cause;
    } else {
      item.result().completeExceptionally(cause);
    }
  }

  private void endRound() {
    BasaltException cause = passingFailure;
    if (cause == null) {
      if (next < items.size()) {
        routes.runtime().steps().execute(this::start);
      }
      return;
    }
    round = round.stream().filter(item -> !item.result().isDone()).toList();
    if (!Retries.retry(routes.runtime(), deadline, cause, failures++, this::attempt)) {
      // Later actions must not overtake these, and would only wait as long.
      BasaltException last = Retries.giveUp(deadline, cause);
      items.forEach(item -> item.result().completeExceptionally(last));
    }
  }
}
