package basalt.server.replication;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.replication.Feed;
import basalt.runtime.Clock;
import basalt.storage.region.Region;
import basalt.storage.region.RegionFeed;
import java.io.IOException;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** One region's changes on their way to one peer: when the next are due, and what holds them up. */
final class Outlet {
  /** Changes that come meanwhile share a call. */
  private static final long GATHERING_NANOS = TimeUnit.MILLISECONDS.toNanos(8);

  private static final long FIRST_RETRY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final long LAST_RETRY_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** So much is sent again after a crash, at most. */
  private static final long SAVING_NANOS = TimeUnit.SECONDS.toNanos(60);

  final Region region;
  final RegionFeed feed;
  final UUID self;
  private final Clock clock;

  // Whoever has set the flag may change the rest.
  volatile boolean isBusy;
  private volatile long dueNanos;
  private volatile long retryNanos;
  private volatile boolean hasMore;
  private volatile boolean isUnsaved;
  private volatile long savedNanos;
  private volatile String problem = "";

  Outlet(Region region, long link, UUID self, Clock clock) {
    this.region = region;
    this.self = self;
    this.clock = clock;
    feed = region.feed(link);
    dueNanos = clock.nanos();
    savedNanos = dueNanos;
  }

  TableName table() {
    return region.info().table();
  }

  long dueNanos() {
    return dueNanos;
  }

  boolean isDue(long nowNanos) {
    return !isBusy
        && nowNanos - dueNanos >= 0
        && region.isOnline()
        && (feed.isBehind() || isSavingDue(nowNanos));
  }

  private boolean isSavingDue(long nowNanos) {
    return isUnsaved && nowNanos - savedNanos >= SAVING_NANOS;
  }

  boolean isFailing() {
    return retryNanos > 0;
  }

  /** Whether it fills a call by itself. */
  boolean hasMore() {
    return hasMore;
  }

  void confirm(RegionFeed.Batch batch) throws IOException {
    batch.confirm().run();
    long nowNanos = clock.nanos();
    problem = "";
    retryNanos = 0;
    hasMore = batch.hasMore();
    dueNanos = nowNanos + (hasMore ? 0 : GATHERING_NANOS);
    isUnsaved = true;
    if (isSavingDue(nowNanos)) {
      feed.save();
      savedNanos = nowNanos;
      isUnsaved = false;
    }
  }

  /** Returns whether that is news. */
  boolean fail(BasaltException cause) {
    retryNanos = Math.min(LAST_RETRY_NANOS, Math.max(FIRST_RETRY_NANOS, 2 * retryNanos));
    dueNanos = clock.nanos() + retryNanos;
    boolean wasSound = problem.isEmpty();
    // The region is on its way to another node, which will go on.
    problem = cause.code() == ErrorCode.NOT_SERVING ? problem : cause.getMessage();
    return wasSound && !problem.isEmpty();
  }

  /** Returns it with no counts. It may block. */
  Feed status(String peer) {
    Optional<Long> oldestMillis = Optional.empty();
    String cause = problem;
    try {
      oldestMillis = feed.oldestMillis();
    } catch (BasaltException e) {
      cause = e.code() == ErrorCode.NOT_SERVING ? cause : e.getMessage();
    }
    return new Feed(
        peer,
        table(),
        oldestMillis.map(millis -> Math.max(1, clock.millis() - millis)).orElse(0L),
        0,
        0,
        0,
        feed.isCopying() ? 1 : 0,
        cause);
  }
}
