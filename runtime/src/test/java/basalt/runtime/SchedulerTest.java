package basalt.runtime;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class SchedulerTest {
  private static final Duration OFTEN = Duration.ofMillis(1);
  private final Scheduler scheduler = new Scheduler();
  private final CompletableFuture<Boolean> released = new CompletableFuture<>();

  @Test
  void fullLaneRefusesTasksAndRunsThoseThatItTook() {
    AtomicInteger ran = new AtomicInteger();
    Lane lane = scheduler.lane("test", 1, 1);
    lane.execute(released::join);
    lane.execute(ran::incrementAndGet);

    assertThatThrownBy(() -> lane.execute(ran::incrementAndGet))
        .isInstanceOf(RejectedExecutionException.class);
    released.complete(true);
    assertThat(lane.closeWithin(Duration.ofMinutes(1))).isTrue();
    assertThat(ran).hasValue(1);
  }

  @Test
  void stuckTaskDelaysNoOtherLaneAndIsNotStartedAgain() throws InterruptedException {
    AtomicInteger stuck = new AtomicInteger();
    CountDownLatch turns = new CountDownLatch(50);
    try (Lane slow = scheduler.lane("slow", 4);
        Lane quick = scheduler.lane("quick", 1)) {
      slow.every(
          OFTEN,
          () -> {
            stuck.incrementAndGet();
            released.join();
          });
      quick.every(OFTEN, turns::countDown);

      assertThat(turns.await(60, SECONDS)).isTrue();
      assertThat(stuck).hasValueLessThan(2);
    } finally {
      released.complete(true);
    }
  }

  @Test
  void ordinaryTaskThatThrowsIsRepeatedAndFailsNothing() throws InterruptedException {
    CountDownLatch turns = new CountDownLatch(3);
    try (Lane lane = scheduler.lane("test", 1)) {
      lane.every(
          OFTEN,
          () -> {
            turns.countDown();
            throw new IllegalStateException();
          });

      assertThat(turns.await(60, SECONDS)).isTrue();
      assertThat(scheduler.failure()).isEmpty();
    }
  }

  @Test
  void deathOfVitalWorkReachesListenerThatFirstFindsNoMemory() {
    Error death = new OutOfMemoryError();
    AtomicInteger calls = new AtomicInteger();
    CompletableFuture<Throwable> heard = new CompletableFuture<>();
    scheduler.onFailure(
        cause -> {
          if (calls.incrementAndGet() < 3) {
            throw new OutOfMemoryError();
          }
          heard.complete(cause);
        });

    try (Lane lane = scheduler.vitalLane("test", 1)) {
      lane.execute(
          () -> {
            throw death;
          });
    }

    assertThat(heard).succeedsWithin(60, SECONDS).isSameAs(death);
    assertThat(scheduler.failure()).containsSame(death);
  }

  @Test
  void elasticLaneRunsWhatItsWaitingTasksWaitFor() {
    try (Lane lane = scheduler.elasticLane("test", 1, 8, 8, true)) {
      CompletableFuture<Integer> outer =
          CompletableFuture.supplyAsync(
              () -> CompletableFuture.supplyAsync(() -> 1, lane).join() + 1, lane);

      assertThat(outer).succeedsWithin(60, SECONDS).isEqualTo(2);
    }
  }
}
