package basalt.server.monitor;

import basalt.api.TableName;
import basalt.api.admin.Activity;
import basalt.runtime.Clock;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;

/** How the commits that a node runs have ended. Safe for many threads. */
final class Conflicts {
  private static final int KEPT = 100;

  private record Cause(String user, TableName table, String reason) {}

  private static final class Tally {
    final Cause cause;
    long count;
    long lastNanos;

    Tally(Cause cause) {
      this.cause = cause;
    }
  }

  final LongAdder commits = new LongAdder();
  final LongAdder refusals = new LongAdder();
  private final Clock clock;

  /** Guarded by this. */
  private final Latest<Cause, Tally> tallies = new Latest<>(KEPT);

  Conflicts(Clock clock) {
    this.clock = clock;
  }

  synchronized void add(String user, TableName table, String reason) {
    refusals.increment();
    Cause cause = new Cause(user, table, reason);
    Tally tally = tallies.of(cause, () -> new Tally(cause));
    tally.count++;
    tally.lastNanos = clock.nanos();
  }

  synchronized List<Activity.Conflict> list() {
    long nowNanos = clock.nanos();
    return tallies.values().stream()
        .map(
            tally ->
                new Activity.Conflict(
                    tally.cause.user(),
                    tally.cause.table(),
                    tally.cause.reason(),
                    tally.count,
                    TimeUnit.NANOSECONDS.toMillis(nowNanos - tally.lastNanos)))
        .toList();
  }
}
