package basalt.sql.exec;

import static java.util.Objects.requireNonNullElse;

import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.spill.PageMemory;
import basalt.sql.spill.StatementMemory;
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
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of a statement: its parameters, memory and deadline. One thread at a time. */
public final class Execution implements Environment, AutoCloseable {
  private static final int ROWS_PER_CHECK = 1024;
  private static final long POLL_MILLIS = 20;
  private static final long LARGE_ROW_BYTES = 256 << 10;
  private static final int KEPT_ROWS = 4;

  /** A sort has a row as its key and its payload, in each step between memory and disk. */
  private static final int KEPT_ROWS_OF_SORT = 16;

  private final ReadView view;
  private final Workspace workspace;
  private final PageMemory.Account pages;
  private final Value[] slots;
  private final Watch watch;
  private final IdentityHashMap<Object, Object> states = new IdentityHashMap<>(2);
  final IdentityHashMap<WantedValues, WantedValues.Known> wanted = new IdentityHashMap<>(2);
  @Nullable Measures measures;
  private Function<Expr.Call, Function<List<Value>, Value>> functions = Environment.NONE::function;
  private long keptBytes;
  private int rowsUntilCheck = ROWS_PER_CHECK;

  /** Says when a statement must stop. */
  public interface Watch {
    Watch NONE = () -> {};

    /** Throws if the statement has been cancelled or has run out of time. */
    void check();
  }

  /** It closes the view when it ends. */
  public Execution(ReadView view, StatementMemory memory, Value[] slots, Watch watch) {
    this.view = view;
    this.workspace = new Workspace(memory);
    this.pages = memory.pages().open();
    this.slots = slots;
    this.watch = watch;
  }

  public ReadView view() {
    return view;
  }

  public PageMemory.Account pages() {
    return pages;
  }

  /** Waits for room for a page, unless the statement must stop. */
  public PageMemory.Account.Hold reservePage(long bytes) {
    return pages.reserve(bytes, watch::check);
  }

  /**
   * Takes note of rows that have been read, or are to be written. Operators keep a few rows that
   * they cannot spill, so room for large ones is set aside until the statement ends.
   */
  public void expectRows(long pageBytes, int rows) {
    long rowBytes = pageBytes / Math.max(1, rows);
    if (rowBytes >= LARGE_ROW_BYTES) {
      long wantedBytes =
          Math.min(
              pages.capacityBytes(),
              (workspace.hasSorter() ? KEPT_ROWS_OF_SORT : KEPT_ROWS) * rowBytes);
      if (wantedBytes >= keptBytes + LARGE_ROW_BYTES) {
        reservePage(wantedBytes - keptBytes);
        keptBytes = wantedBytes;
      }
    }
  }

  /**
   * Waits for room for the copies that a commit makes of its largest row, until the result is
   * closed.
   */
  public static PageMemory.Account roomToWrite(StatementMemory memory, long rowBytes, Watch watch) {
    PageMemory.Account room = memory.pages().open();
    if (rowBytes >= LARGE_ROW_BYTES) {
      room.reserve(Math.min(room.capacityBytes(), KEPT_ROWS * rowBytes), watch::check);
    }
    return room;
  }

  public Workspace workspace() {
    return workspace;
  }

  @Override
  public Value slot(int index) {
    return slots[index];
  }

  @Override
  public Function<List<Value>, Value> function(Expr.Call call) {
    return functions.apply(call);
  }

  public void setFunctions(Function<Expr.Call, Function<List<Value>, Value>> others) {
    functions = others;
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

  /** Has the next opening of an operator make its {@link #state} anew. */
  void forget(Object owner) {
    states.remove(owner);
  }

  /** Throws if the statement must stop. */
  public void check() {
    watch.check();
  }

  /** Counts one row of work, and now and then asks the watch. */
  @Override
  public void tick() {
    tick(1);
  }

  public void tick(int rows) {
    for (rowsUntilCheck -= rows; rowsUntilCheck <= 0; rowsUntilCheck += ROWS_PER_CHECK) {
      watch.check();
    }
  }

  /** Opens an operator's input. */
  public Rows rows(Plan plan) {
    return measures == null ? plan.open(this) : measures.rows(plan, this);
  }

  public Batches batches(Plan plan) {
    return measures == null ? plan.openBatches(this) : measures.batches(plan, this);
  }

  @Nullable Batches inRegions(Plan plan, RegionWork work) {
    Batches partials = plan.openInRegions(work, this);
    if (partials != null && measures != null) {
      measures.noteInRegions(plan);
    }
    return partials;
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
    view.close();
    pages.close();
    workspace.close();
  }
}
