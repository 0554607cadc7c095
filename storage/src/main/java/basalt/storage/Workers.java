package basalt.storage;

import java.time.Duration;
import java.util.concurrent.Executor;

/** Where an engine's background work runs. A test can run it by hand, in an order of its choice. */
public interface Workers extends AutoCloseable {
  Duration TICK = Duration.ofMillis(100);

  Executor log();

  Executor flushes();

  Executor compactions();

  /** For the short merges that must not queue behind long ones. */
  Executor backlogs();

  /** Runs the task about every {@link #TICK}, never twice at once. No other task delays it. */
  void onEveryTick(String job, Runnable task);

  /** Stops the ticks, and returns once all other work has run, including work that it starts. */
  @Override
  void close();
}
