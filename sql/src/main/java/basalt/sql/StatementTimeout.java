package basalt.sql;

import basalt.runtime.Clock;
import basalt.sql.exec.Execution;
import basalt.sql.value.SqlError;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Ends a session's work when its time is up, or when another thread cancels it. */
public final class StatementTimeout implements Execution.Watch {
  private volatile boolean isCancelled;
  private long limitMillis;
  private BooleanSupplier isLate = () -> false;

  /** Forgets an earlier cancellation. */
  public void reset() {
    isCancelled = false;
  }

  /** Allows so much time from now on, where 0 is any. Only the session's thread may call it. */
  public void limit(Clock clock, long millis) {
    long startNanos = clock.nanos();
    long limitNanos = TimeUnit.MILLISECONDS.toNanos(millis);
    limitMillis = millis;
    isLate = () -> limitNanos > 0 && clock.nanos() - startNanos > limitNanos;
  }

  public void cancel() {
    isCancelled = true;
  }

  @Override
  public void check() {
    if (isCancelled) {
      throw SqlError.CANCELLED.exception("The statement was cancelled.");
    }
    if (isLate.getAsBoolean()) {
      throw SqlError.TIMEOUT.exception("The statement took over its limit of %d ms.", limitMillis);
    }
  }
}
