package basalt.simulation.cluster;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.server.Node;
import basalt.simulation.schedule.SeededScheduler;
import basalt.simulation.schedule.SimulatedProcess;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/** Carries calls and answers between named hosts, each after a delay of its own. */
final class Network {
  private static final long LONGEST_DELAY_NANOS = TimeUnit.SECONDS.toNanos(2);

  private record Direction(String from, String to) {}

  private final SeededScheduler scheduler;
  private final FaultRates faults;
  private final Map<Direction, Long> cutUntilNanos = new HashMap<>();

  Network(SeededScheduler scheduler, FaultRates faults) {
    this.scheduler = scheduler;
    this.faults = faults;
  }

  void cut(String from, String to, long nanos) {
    if (!from.equals(to)) {
      cutUntilNanos.merge(new Direction(from, to), scheduler.nanos() + nanos, Math::max);
    }
  }

  void mend() {
    cutUntilNanos.clear();
  }

  boolean connects(String from, String to) {
    return nanosUntilMended(from, to) == 0;
  }

  private long nanosUntilMended(String from, String to) {
    return Math.max(0, cutUntilNanos.getOrDefault(new Direction(from, to), 0L) - scheduler.nanos());
  }

  /**
   * Runs the handler on a thread of the machine. The result completes on a thread of the caller's
   * process. A call that has failed can still arrive.
   */
  <T> CompletableFuture<T> call(
      String from, Machine to, Duration timeout, Function<Node, CompletableFuture<T>> handler) {
    Exchange<T> exchange = new Exchange<>(from, to, handler);
    if (scheduler.process().isAlive()) {
      scheduler.after(timeout.toNanos(), () -> exchange.fail("did not answer in time"));
      send(from, to.host(), exchange::arrive, exchange::breakOff);
    }
    return exchange.result;
  }

  /** As with TCP, a message that meets a cut may wait for its end. */
  private void send(String from, String to, Runnable onArrival, Runnable onLoss) {
    RandomGenerator random = scheduler.random();
    long heldNanos = nanosUntilMended(from, to);
    if (heldNanos > 0 ? random.nextBoolean() : faults.strikes(Fault.LOST_MESSAGE, to)) {
      onLoss.run();
    } else {
      long delay = faults.strikes(Fault.LATE_MESSAGE, to) ? longDelay() : random.nextLong(300_000);
      scheduler.after(heldNanos + delay, onArrival);
    }
  }

  private long longDelay() {
    return scheduler.random().nextLong(LONGEST_DELAY_NANOS >> scheduler.random().nextInt(8));
  }

  private final class Exchange<T> {
    final CompletableFuture<T> result = new CompletableFuture<>();

    private final SimulatedProcess caller = scheduler.process();
    private final String from;
    private final Machine to;
    private final Function<Node, CompletableFuture<T>> handler;
    private boolean isOver;

    Exchange(String from, Machine to, Function<Node, CompletableFuture<T>> handler) {
      this.from = from;
      this.to = to;
      this.handler = handler;
    }

    void arrive() {
      Node node = to.node();
      if (node == null) {
        fail("refused the connection");
        return;
      }
      Runnable onStop = this::breakOff;
      to.openCalls().add(onStop);
      to.process()
          .execute(
              () ->
                  handle(node)
                      .whenComplete(
                          (answer, failure) -> {
                            if (to.openCalls().remove(onStop)) {
                              reply(answer, failure);
                            }
                          }));
    }

    private CompletableFuture<T> handle(Node node) {
      try {
        return handler.apply(node);
      } catch (RuntimeException e) {
        return CompletableFuture.failedFuture(e);
      }
    }

    private void reply(T answer, Throwable failure) {
      BasaltException refusal = failure == null ? null : BasaltException.from(failure);
      if (refusal != null && SimulatedCluster.isBug(refusal)) {
        scheduler.fail(refusal);
      }
      send(to.host(), from, () -> finish(answer, refusal), this::breakOff);
    }

    void breakOff() {
      scheduler.after(longDelay(), () -> fail("broke the connection"));
    }

    void fail(String what) {
      if (!isOver) {
        finish(null, new BasaltException(ErrorCode.UNAVAILABLE, to.host() + " " + what, null));
      }
    }

    private void finish(T answer, BasaltException failure) {
      if (!isOver) {
        isOver = true;
        caller.execute(
            failure == null
                ? () -> result.complete(answer)
                : () -> result.completeExceptionally(failure));
      }
    }
  }
}
