package basalt.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemoryTest {
  private static final long MB = 1 << 20;

  /** Callers share 256 MB of it, and all may have 729. */
  private static final long HEAP_BYTES = 1024 * MB;

  private final AtomicLong nanos = new AtomicLong();
  private final Memory memory =
      new Memory(
          HEAP_BYTES,
          new Clock() {
            @Override
            public long millis() {
              return 0;
            }

            @Override
            public long nanos() {
              return nanos.get();
            }
          });
  private final Budget first = memory.forCallers(200 * MB);
  private final Budget second = memory.forCallers(200 * MB);

  @Test
  void kindsShareOneLimitButEachIsSureOfSome() {
    Budget third = memory.forCallers(80 * MB);
    assertThat(take(first, 200)).isTrue();
    assertThat(take(second, 50)).isTrue();

    assertThat(take(second, 10)).isFalse();
    assertThat(take(third, 10)).isTrue();
    assertThat(take(third, 1)).isFalse();
    assertThat(second.usedBytes()).isEqualTo(50 * MB);
  }

  @Test
  void kindThatWasRefusedHasRoomKeptForItsNextTry() {
    assertThat(take(first, 200)).isTrue();
    assertThat(take(second, 150)).isFalse();

    first.release(100 * MB);
    assertThat(take(first, 50)).isFalse();
    assertThat(take(second, 150)).isTrue();
  }

  @Test
  void roomIsNotKeptForOneThatNeverReturns() {
    assertThat(take(first, 200)).isTrue();
    assertThat(take(second, 150)).isFalse();
    first.release(100 * MB);

    nanos.addAndGet(Duration.ofSeconds(3).toNanos());

    assertThat(take(first, 100)).isTrue();
  }

  @Test
  void cacheGivesWayAndThenCallersGetLess() {
    AtomicReference<Budget> cache = new AtomicReference<>();
    cache.set(
        memory.forCache(
            500 * MB,
            () -> cache.get().release(Math.min(cache.get().usedBytes(), -memory.spareBytes()))));
    cache.get().add(500 * MB);

    memory.own(600 * MB).add(600 * MB);
    assertThat(cache.get().usedBytes() / MB).isEqualTo(129);
    assertThat(take(first, 100)).isTrue();

    assertThat(cache.get().usedBytes() / MB).isEqualTo(29);
    assertThat(take(second, 100)).isFalse();
  }

  @Test
  void allIsGivenBackAfterAnyMixOfClaims() {
    long spareBytes = memory.spareBytes();
    Claims claims = new Claims(first, 400 * MB);

    IntStream.range(0, 8).parallel().forEach(seed -> claimAtRandom(claims, new Random(seed)));

    assertThat(first.usedBytes()).isZero();
    assertThat(memory.spareBytes()).isEqualTo(spareBytes);
  }

  /** Each grows twice, so with no overdraft they would come to wait for each other for ever. */
  private void claimAtRandom(Claims claims, Random random) {
    for (int round = 0; round < 200; round++) {
      try (Claims.Claim claim = claims.open()) {
        for (int step = 0; step < 2; step++) {
          assertThat(claim.grow(random.nextInt(1, 200) * MB, Duration.ofDays(1), () -> {}))
              .isTrue();
          assertThat(first.usedBytes()).isLessThanOrEqualTo(800 * MB);
        }
      }
    }
  }

  @Test
  void claimThatWaitsIsNotOvertakenBySmallerOnes() throws InterruptedException {
    Claims claims = new Claims(memory.own(10 * MB), 0);
    Claims.Claim holder = claims.open();
    assertThat(holder.tryGrow(8 * MB, true)).isTrue();
    CountDownLatch pauses = new CountDownLatch(2);
    CompletableFuture<Boolean> large =
        CompletableFuture.supplyAsync(
            () -> claims.open().grow(9 * MB, Duration.ofDays(1), pauses::countDown));
    pauses.await();

    assertThat(claims.open().tryGrow(MB, true)).isFalse();
    holder.close();
    assertThat(large).succeedsWithin(Duration.ofMinutes(1)).isEqualTo(true);
  }

  private static boolean take(Budget budget, long megabytes) {
    return budget.tryTake(megabytes * MB, budget.limitBytes());
  }
}
