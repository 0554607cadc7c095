package basalt.storage;

import java.util.concurrent.Executor;

/** Where an engine's background work runs. A test can run it by hand, in an order of its choice. */
public interface Workers extends AutoCloseable {
  long TICK_MILLIS = 100;

  Executor log();

  Executor flushes();

  Executor compactions();

  /** For the short merges that must not queue behind long ones. */
  Executor backlogs();

  /** Runs the task about every {@link #TICK_MILLIS}, never twice at once. */
  void onEveryTick(Runnable task);

  /** Stops the ticks, and returns once all other work has run, including work that it starts. */
  @Override
  void close();
}
