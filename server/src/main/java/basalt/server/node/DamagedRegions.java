package basalt.server.node;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.master.placement.Assignment;
import basalt.master.placement.Placement;
import basalt.runtime.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The regions that damage keeps closed. Orders come every second, and each try may read whole logs,
 * so the next waits. Safe for many threads.
 */
final class DamagedRegions {
  private static final long MIN_WAIT_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** After a try, the wait is this many times as long as that took. */
  private static final int WAIT_FACTOR = 20;

  private record Attempt(BasaltException failure, long nextNanos) {}

  private final Map<Placement, Attempt> attempts = new ConcurrentHashMap<>();
  private final Clock clock;

  DamagedRegions(Clock clock) {
    this.clock = clock;
  }

  /**
   * Opens those regions that are not waiting, and returns by id why any of them all is not open.
   */
  Map<Long, BasaltException> open(
      List<Assignment> assignments, Function<List<Assignment>, Map<Long, BasaltException>> opener) {
    long startNanos = clock.nanos();
    attempts
        .keySet()
        .retainAll(assignments.stream().map(Assignment::placement).collect(Collectors.toSet()));
    attempts.values().removeIf(attempt -> attempt.nextNanos() - startNanos <= 0);
    Map<Placement, Attempt> waiting = Map.copyOf(attempts);
    List<Assignment> due =
        assignments.stream().filter(one -> !waiting.containsKey(one.placement())).toList();
    Map<Long, BasaltException> failures = new HashMap<>(opener.apply(due));
    long endNanos = clock.nanos();
    long nextNanos = endNanos + Math.max(MIN_WAIT_NANOS, WAIT_FACTOR * (endNanos - startNanos));
    for (Assignment one : due) {
      BasaltException failure = failures.get(one.region().id());
      if (failure != null && failure.code() == ErrorCode.DAMAGED) {
        attempts.put(one.placement(), new Attempt(failure, nextNanos));
      }
    }
    waiting.forEach(
        (placement, attempt) -> failures.put(placement.region().id(), attempt.failure()));
    return failures;
  }

  void endWaiting() {
    attempts.clear();
  }
}
