package basalt.bench;

import java.sql.SQLException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

/** Clients that are not safe for threads, one for each thread of a {@link Meter}. */
final class ClientPool<C> {
  /** Makes a client. Their numbers count from 0. */
  interface Maker<C> {
    C make(int number) throws SQLException;
  }

  /** A {@link Meter.Step} that has a client to itself. */
  interface Use<C> {
    long run(C client) throws SQLException;
  }

  private final BlockingQueue<C> idle;

  ClientPool(int count, Maker<C> maker) throws SQLException {
    idle = new ArrayBlockingQueue<>(count);
    for (int number = 0; number < count; number++) {
      idle.add(maker.make(number));
    }
  }

  Meter.Step step(Use<C> use) {
    return () -> {
      C client = idle.remove();
      try {
        return use.run(client);
      } finally {
        idle.add(client);
      }
    };
  }
}
