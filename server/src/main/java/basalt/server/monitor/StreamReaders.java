package basalt.server.monitor;

import basalt.api.TableName;
import basalt.api.admin.Activity;
import basalt.api.changes.ChangePage;
import basalt.runtime.Clock;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Who reads the tables' changes, and how far behind. Readers hold nothing on a node, so all that
 * one user reads of a table counts as one reader. Safe for many threads.
 */
final class StreamReaders {
  private static final int KEPT = 2000;

  /** A reader asks each region in turn, so the largest lag stands until all have had theirs. */
  private static final long ROUND_NANOS = TimeUnit.SECONDS.toNanos(3);

  private record Key(String user, TableName table) {}

  private static final class Reader {
    final Key key;
    long changes;
    long lastNanos;
    long lagMillis;
    long lagNanos;

    Reader(Key key) {
      this.key = key;
    }
  }

  private final Clock clock;

  /** Guarded by this. */
  private final Latest<Key, Reader> readers = new Latest<>(KEPT);

  StreamReaders(Clock clock) {
    this.clock = clock;
  }

  synchronized void add(String user, TableName table, ChangePage page) {
    Key key = new Key(user, table);
    Reader reader = readers.of(key, () -> new Reader(key));
    reader.changes += page.changes().size();
    reader.lastNanos = clock.nanos();
    long lagMillis = page.hasMore() ? Math.max(0, clock.millis() - page.next().millis()) : 0;
    if (lagMillis >= reader.lagMillis || reader.lastNanos - reader.lagNanos > ROUND_NANOS) {
      reader.lagMillis = lagMillis;
      reader.lagNanos = reader.lastNanos;
    }
  }

  synchronized List<Activity.StreamReader> list() {
    long nowNanos = clock.nanos();
    return readers.values().stream()
        .map(
            reader ->
                new Activity.StreamReader(
                    reader.key.user(),
                    reader.key.table(),
                    reader.lagMillis,
                    reader.changes,
                    TimeUnit.NANOSECONDS.toMillis(nowNanos - reader.lastNanos)))
        .toList();
  }
}
