package basalt.gateway.thin;

import basalt.api.Database;
import basalt.gateway.rows.CallMemory;
import basalt.jdbc.Driver;
import basalt.runtime.Clock;
import basalt.sql.SqlEngine;
import basalt.sql.value.SqlError;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The connections that thin drivers come back to. A driver chooses its connection's id, which names
 * it only for the user who opened it. Safe for many threads.
 */
public final class ThinConnections implements AutoCloseable {
  /** Avatica's code for a missing connection, at which Java's driver may open it again. */
  private static final int OPEN_AGAIN = 1;

  /** Thin drivers shift times themselves. Here it would be done by the server's zone. */
  private static final String DISPLACEMENT = "phoenix.query.applyTimeZoneDisplacement";

  record Key(Database user, String id) {}

  interface Work<T> {
    T on(ThinConnection connection) throws SQLException;
  }

  private static final class Open {
    final ThinConnection connection;
    int calls;
    long lastUsedNanos;

    Open(ThinConnection connection, long nowNanos) {
      this.connection = connection;
      lastUsedNanos = nowNanos;
    }
  }

  private final Clock clock;
  private final CallMemory memory;
  private final int maxOpen;
  private final Duration idleTime;

  /** Shared, so that a connection that is opened again never takes an old statement for a new. */
  private final AtomicInteger statementIds = new AtomicInteger();

  /** Guarded by this, as are their counts and the next. */
  private final Map<Key, Open> open = new HashMap<>();

  /** Those that expired with nothing to lose, oldest first. */
  private final Map<Key, ThinConnection.Settings> resumable = new LinkedHashMap<>();

  public ThinConnections(Clock clock, CallMemory memory, int maxOpen, Duration idleTime) {
    this.clock = clock;
    this.memory = memory;
    this.maxOpen = maxOpen;
    this.idleTime = idleTime;
  }

  void open(Key key, SqlEngine engine, Map<String, String> properties) throws SQLException {
    ThinConnection.requireShort(key.id());
    Map<String, String> taken = new HashMap<>(properties);
    taken.values().removeIf(value -> value == null);
    taken.remove(DISPLACEMENT);
    taken.values().forEach(ThinConnection::requireShort);
    ThinConnection connection =
        new ThinConnection(
            key.id(),
            Driver.connect(engine, taken),
            memory,
            () -> statementIds.incrementAndGet() & Integer.MAX_VALUE);
    try {
      add(key, connection);
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private synchronized void add(Key key, ThinConnection connection) throws SQLException {
    if (open.containsKey(key)) {
      throw SqlError.CONNECTION.exception("A connection with this id is already open.");
    }
    if (open.size() >= maxOpen) {
      throw SqlError.OVERLOADED.exception(
          "Thin drivers have %d connections open, which is gateway.max.connections. Close some, or"
              + " try again.",
          maxOpen);
    }
    ThinConnection.Settings settings = resumable.remove(key);
    if (settings != null) {
      connection.restore(settings);
    }
    open.put(key, new Open(connection, clock.nanos()));
  }

  /** Waits for the connection's other calls. It does not expire meanwhile. */
  <T> T with(Key key, Work<T> work) throws SQLException {
    Open borrowed = borrow(key);
    try {
      synchronized (borrowed.connection) {
        return work.on(borrowed.connection);
      }
    } finally {
      giveBack(borrowed);
    }
  }

  /** A driver that reconnects unseen would commit half a transaction, so few are asked to. */
  private synchronized Open borrow(Key key) throws SQLException {
    Open found = open.get(key);
    if (found != null) {
      found.calls++;
      return found;
    }
    if (resumable.containsKey(key)) {
      throw new SQLException(
          "The connection was idle for too long. Connect again.",
          SqlError.CONNECTION.state(),
          OPEN_AGAIN);
    }
    throw SqlError.CONNECTION.exception(
        "This node has no such connection: it was closed, was idle for too long, or is another"
            + " node's. Any uncommitted rows are lost. Connect again.");
  }

  private synchronized void giveBack(Open borrowed) {
    borrowed.calls--;
    borrowed.lastUsedNanos = clock.nanos();
  }

  void close(Key key) {
    Open closed;
    synchronized (this) {
      resumable.remove(key);
      closed = open.remove(key);
    }
    if (closed != null) {
      closed.connection.close();
    }
  }

  /** Has the workers close those that have not been used for too long. It does not block. */
  public synchronized void expire(Executor workers) {
    long nowNanos = clock.nanos();
    for (Key key : List.copyOf(open.keySet())) {
      Open each = open.get(key);
      if (each != null && each.calls == 0 && nowNanos - each.lastUsedNanos >= idleTime.toNanos()) {
        open.remove(key);
        workers.execute(() -> each.connection.expire().ifPresent(kept -> remember(key, kept)));
      }
    }
  }

  private synchronized void remember(Key key, ThinConnection.Settings settings) {
    resumable.put(key, settings);
    if (resumable.size() > maxOpen) {
      resumable.remove(resumable.keySet().iterator().next());
    }
  }

  @Override
  public void close() {
    List<Key> keys;
    synchronized (this) {
      keys = new ArrayList<>(open.keySet());
    }
    keys.forEach(this::close);
  }
}
