package basalt.sql.protocol;

import basalt.runtime.Randomness;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** A node's connections by their ids, the last that broke included. Safe for many threads. */
public final class KnownConnections {
  private static final int MAX_BROKEN = 1000;

  private final Randomness random;
  private final Map<Long, ConnectionHandler> handlers = new HashMap<>();
  private final Deque<Long> broken = new ArrayDeque<>();

  public KnownConnections(Randomness random) {
    this.random = random;
  }

  synchronized long add(ConnectionHandler handler) {
    long id = random.uniqueLong();
    handlers.put(id, handler);
    return id;
  }

  synchronized Optional<ConnectionHandler> find(long id) {
    return Optional.ofNullable(handlers.get(id));
  }

  synchronized void remove(long id) {
    handlers.remove(id);
  }

  synchronized void noteBroken(long id) {
    broken.addLast(id);
    if (broken.size() > MAX_BROKEN) {
      handlers.remove(broken.removeFirst());
    }
  }
}
