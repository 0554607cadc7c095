package basalt.api.admin;

import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The SQL statements of one node. SQL enters them, and the node lists and cancels them. It checks
 * no rights. Safe for many threads.
 */
public final class RunningQueries {
  private static final int MAX_LISTED = 500;
  private static final int MAX_SQL_CHARACTERS = 4000;

  private final Clock clock;
  private final Map<Long, Entry> byId = new ConcurrentHashMap<>();

  /** It starts anywhere, so that an id names one query in a cluster, also after a restart. */
  private final AtomicLong lastId;

  /** One statement. Only its own thread calls it. */
  public final class Entry implements AutoCloseable {
    private final long id = lastId.incrementAndGet();
    private final long startNanos = clock.nanos();
    private final String user;
    private final String client;
    private final String sql;
    private volatile boolean isCancelled;

    // These change with each row, and a list needs no more than a recent value.
    private final AtomicLong rows = new AtomicLong();
    private final AtomicBoolean isWorking = new AtomicBoolean(true);

    private Entry(String user, String client, String sql) {
      this.user = user;
      this.client = client;
      this.sql = sql;
    }

    public boolean isCancelled() {
      return isCancelled;
    }

    /** Says whether the node is at work on it, or waits for its client to ask for rows. */
    public void setWorking(boolean working) {
      isWorking.setOpaque(working);
    }

    public void countRow() {
      rows.setOpaque(rows.getPlain() + 1);
    }

    private Activity.Query describe(long nowNanos) {
      return new Activity.Query(
          id,
          user,
          client,
          sql.length() > MAX_SQL_CHARACTERS ? sql.substring(0, MAX_SQL_CHARACTERS) + "…" : sql,
          TimeUnit.NANOSECONDS.toMillis(Math.max(0, nowNanos - startNanos)),
          rows.getOpaque(),
          isCancelled);
    }

    @Override
    public void close() {
      byId.remove(id);
    }
  }

  public RunningQueries(NodeRuntime runtime) {
    clock = runtime.clock();
    lastId = new AtomicLong(runtime.random().nextLong());
  }

  /** Lists a statement until the result is closed. */
  public Entry begin(String user, String client, String sql) {
    Entry entry = new Entry(user, client, sql);
    byId.put(entry.id, entry);
    return entry;
  }

  /** Leaves out a cancelled one that only waits for its client to come and hear of that. */
  public List<Activity.Query> list() {
    long nowNanos = clock.nanos();
    return byId.values().stream()
        .filter(entry -> !entry.isCancelled || entry.isWorking.getOpaque())
        .sorted(Comparator.comparingLong(entry -> entry.startNanos - nowNanos))
        .limit(MAX_LISTED)
        .map(entry -> entry.describe(nowNanos))
        .toList();
  }

  /** Returns whether the query is one of these. */
  public boolean cancel(long id) {
    Entry entry = byId.get(id);
    if (entry != null) {
      entry.isCancelled = true;
    }
    return entry != null;
  }
}
