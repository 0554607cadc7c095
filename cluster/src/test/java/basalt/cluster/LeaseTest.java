package basalt.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

/** A lease beside the count of a leader that hears from the node's follower every half tick. */
class LeaseTest {
  private static final long TIMEOUT = 4000;
  private static final long HALF_TICK = TIMEOUT / 4;
  private static final long INTERVAL = TIMEOUT / 8;

  @Test
  void itEndsBeforeTheSessionHoweverHeartbeatsAreSpaced() {
    for (int seed = 0; seed < 10_000; seed++) {
      Random random = new Random(seed);
      Lease lease = new Lease(0, TIMEOUT);
      long nextPing = random.nextLong(HALF_TICK);
      long nextBeat = 0;
      long expiry = TIMEOUT;
      boolean followerHasNews = false;
      long now = 0;
      while ((now = Math.min(nextPing, nextBeat)) < expiry) {
        if (now == nextPing) {
          expiry = followerHasNews ? now + TIMEOUT : expiry;
          followerHasNews = false;
          nextPing += HALF_TICK;
        } else {
          followerHasNews = true;
          lease.renew(now, now);
          nextBeat += INTERVAL + (random.nextInt(4) == 0 ? random.nextLong(2 * TIMEOUT) : 0);
        }
      }
      assertThat(lease.holdsAt(expiry)).as("seed %d", seed).isFalse();
    }
  }

  @Test
  void evenHeartbeatsKeepItWellAhead() {
    Lease lease = new Lease(0, TIMEOUT);
    for (long now = 0; now < 10 * TIMEOUT; now += INTERVAL + 1) {
      lease.renew(now, now + 1);
      assertThat(lease.holdsAt(now + TIMEOUT * 59 / 100)).isTrue();
    }
  }
}
