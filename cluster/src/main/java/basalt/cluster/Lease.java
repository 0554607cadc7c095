package basalt.cluster;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The time until which a ZooKeeper session is certain to last.
 *
 * <p>The ensemble's leader expires sessions, and hears of a follower's clients only every half
 * tick, which is at most a quarter of a timeout. So a heartbeat that succeeded does not show that
 * the leader's count has begun anew: after a stall, it may run out a moment later. A heartbeat
 * counts only once another has succeeded that was sent a quarter of a timeout after its answer.
 */
final class Lease {
  /** The rest allows for clocks that run at different rates. */
  private static final double SHARE_OF_TIMEOUT = 0.85;

  private record Heartbeat(long sentNanos, long answeredNanos) {}

  private final long timeoutNanos;
  private final Deque<Heartbeat> unconfirmed = new ArrayDeque<>();
  private volatile long endNanos;

  /**
   * Begins a lease. The leader itself opens a session, so that needs no confirming.
   *
   * @param askedNanos a time before the session was asked for
   */
  Lease(long askedNanos, long timeoutNanos) {
    this.timeoutNanos = timeoutNanos;
    countFrom(askedNanos);
  }

  /** Notes a heartbeat that succeeded. One thread at a time. */
  void renew(long sentNanos, long answeredNanos) {
    while (!unconfirmed.isEmpty()
        && sentNanos - unconfirmed.getFirst().answeredNanos() >= timeoutNanos / 4) {
      countFrom(unconfirmed.removeFirst().sentNanos());
    }
    unconfirmed.addLast(new Heartbeat(sentNanos, answeredNanos));
  }

  boolean holdsAt(long nanos) {
    return nanos - endNanos < 0;
  }

  private void countFrom(long nanos) {
    endNanos = nanos + (long) (SHARE_OF_TIMEOUT * timeoutNanos);
  }
}
