package basalt.sql.exec;

import static java.util.Objects.requireNonNullElse;

import basalt.api.Database;
import basalt.sql.expr.Environment;
import basalt.sql.spill.MemoryPool;
import basalt.sql.spill.Workspace;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** One run of a statement: its parameters, memory and deadline. One thread at a time. */
public final class Execution implements Environment, AutoCloseable {
  private static final int ROWS_PER_CHECK = 1024;
  private static final long POLL_MILLIS = 20;

  private final Database database;
  private final Workspace workspace;
  private final Value[] slots;
  private final Watch watch;
  private final IdentityHashMap<Object, Object> states = new IdentityHashMap<>(2);
  final IdentityHashMap<WantedValues, List<Value>> wanted = new IdentityHashMap<>(2);
  private int rowsUntilCheck = ROWS_PER_CHECK;

  /** Says when a statement must stop. */
  public interface Watch {
    Watch NONE = () -> {};

    /** Throws if the statement has been cancelled or has run out of time. */
    void check();
  }

  public Execution(Database database, MemoryPool memory, Value[] slots, Watch watch) {
    this.database = database;
    this.workspace = new Workspace(memory);
    this.slots = slots;
    this.watch = watch;
  }

  public Database database() {
    return database;
  }

  public Workspace workspace() {
    return workspace;
  }

  @Override
  public Value slot(int index) {
    return slots[index];
  }

  public void setSlot(int index, Value value) {
    slots[index] = value;
  }

  /** Returns what an operator keeps across its openings, made at the first. */
  public <T> T state(Object owner, Class<T> type, Supplier<T> initial) {
    Object state = states.get(owner);
    if (state == null) {
      state = initial.get();
      states.put(owner, state);
    }
    return type.cast(state);
  }

  /** Counts one row of work, and now and then asks the watch. */
  public void tick() {
    if (--rowsUntilCheck == 0) {
      rowsUntilCheck = ROWS_PER_CHECK;
      watch.check();
    }
  }

  /** Waits for a result, unless the statement must stop. */
  public <T> T await(CompletableFuture<T> future) {
    watch.check();
    while (true) {
      try {
        return future.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        watch.check();
      } catch (ExecutionException e) {
        throw SqlFailure.from(requireNonNullElse(e.getCause(), e));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw SqlError.CANCELLED.exception("The statement was interrupted.");
      }
    }
  }

  @Override
  public void close() {
    workspace.close();
  }
}
