package basalt.sql;

import basalt.api.TableName;
import basalt.runtime.Clock;
import basalt.sql.catalog.Names;
import basalt.sql.define.Definitions;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Plan;
import basalt.sql.exec.Rows;
import basalt.sql.exec.ValuesPlan;
import basalt.sql.sequence.StatementSequences;
import basalt.sql.syntax.Statement;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import basalt.sql.write.Uncommitted;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One user's statements, and the rows that they have not committed. Every failure is a {@link
 * SqlFailure}. One thread at a time.
 */
public final class Session implements AutoCloseable {
  private final SqlEngine engine;
  private final Execution.Watch watch;
  private final Map<TableName, Long> sequenceValues = new HashMap<>();
  private @Nullable Uncommitted uncommitted;
  private boolean autoCommit;
  private boolean readOnly;
  private String schema = "";

  Session(SqlEngine engine, Execution.Watch watch) {
    this.engine = engine;
    this.watch = watch;
  }

  /** Returns the clock that its statements go by. */
  public Clock clock() {
    return engine.catalog.runtime().clock();
  }

  /** As in Phoenix, it starts off. */
  public void setAutoCommit(boolean on) {
    autoCommit = on;
  }

  public void setReadOnly(boolean on) {
    readOnly = on;
  }

  /** Returns the schema of names that have none, which is empty for the default one. */
  public String schema() {
    return schema;
  }

  public void setSchema(String name) {
    schema = name;
  }

  /** Returns what CURRENT VALUE gives for each sequence. A change of the map changes that. */
  public Map<TableName, Long> sequenceValues() {
    return sequenceValues;
  }

  public Outcome execute(Command command, Outcome.Expected expected) {
    return guarded(
        () -> {
          Outcome outcome = run(engine.plans.get(command, schema), command, expected);
          if (autoCommit && outcome instanceof Outcome.Count) {
            commit();
          }
          return outcome;
        });
  }

  /**
   * Runs statements up to the first that fails, and reports the count of each that took effect.
   * With autocommit, upserts that read nothing are written together.
   */
  public void executeBatch(List<Command> commands, LongConsumer counts) {
    List<Long> unwritten = new ArrayList<>();
    Runnable settle =
        () -> {
          List<Long> settled = List.copyOf(unwritten);
          unwritten.clear();
          if (autoCommit) {
            commit();
          }
          settled.forEach(counts::accept);
        };
    try {
      for (Command command : commands) {
        watch.check();
        Prepared prepared = guarded(() -> engine.plans.get(command, schema));
        if (!(prepared.action() instanceof Prepared.Write write
            && write.change().source() instanceof ValuesPlan values
            && values.readsNothing())) {
          settle.run();
        }
        unwritten.add(
            ((Outcome.Count) guarded(() -> run(prepared, command, Outcome.Expected.COUNT))).rows());
      }
    } finally {
      settle.run();
    }
  }

  /** Returns the columns that a statement would give, which for any but a query are none. */
  public List<ResultColumn> describe(Command command) {
    return guarded(
        () ->
            engine.plans.get(command, schema).action() instanceof Prepared.Read read
                ? read.columns()
                : List.of());
  }

  private Outcome run(Prepared prepared, Command command, Outcome.Expected expected) {
    Prepared.Action action = prepared.action();
    if (expected
        == (action instanceof Prepared.Read ? Outcome.Expected.COUNT : Outcome.Expected.ROWS)) {
      throw SqlError.INVALID.exception(
          "%s",
          action instanceof Prepared.Read
              ? "The statement is a query, which this call does not take."
              : "The statement is not a query.");
    }
    if (action instanceof Prepared.Direct direct
        && direct.statement() instanceof Statement.Use use) {
      schema = Names.schema(engine.catalog.requireSchema(use.schema()).name());
      return new Outcome.Count(0);
    }
    if (readOnly && (!(action instanceof Prepared.Read) || !prepared.advanced().isEmpty())) {
      throw SqlError.READ_ONLY.exception("The connection is read-only.");
    }
    if (action instanceof Prepared.Direct direct) {
      new Definitions(engine.database, engine.catalog, engine.sequences, schema)
          .run((Statement.Definition) direct.statement());
      return new Outcome.Count(0);
    }
    Execution execution =
        new Execution(engine.database, engine.memory, slots(prepared, command), watch);
    if (action instanceof Prepared.Write write) {
      try (execution;
          Rows rows = open(write.change().source(), prepared, execution)) {
        execution.expectRows(command.parameterBytes(), 1);
        uncommitted = uncommitted == null ? new Uncommitted(engine.memory) : uncommitted;
        return new Outcome.Count(uncommitted.add(write.change(), rows, execution));
      }
    }
    Prepared.Read read = (Prepared.Read) action;
    try {
      return new Cursor(read.columns(), open(read.plan(), prepared, execution), execution);
    } catch (RuntimeException | StackOverflowError e) {
      execution.close();
      throw e;
    }
  }

  private Value[] slots(Prepared prepared, Command command) {
    Value[] slots = new Value[prepared.slots()];
    int count = command.parameters().size();
    for (int i = 0; i < slots.length; i++) {
      slots[i] = i < count ? command.parameters().get(i).value() : Value.NULL;
    }
    slots[count] = new Value().setMoment(clock().millis(), 0);
    return slots;
  }

  private Rows open(Plan plan, Prepared prepared, Execution execution) {
    return prepared.usesSequences()
        ? StatementSequences.start(execution, engine.sequences, prepared.advanced(), sequenceValues)
            .numbering(plan.open(execution))
        : plan.open(execution);
  }

  /** Writes the rows that wait. Whether or not that fails, none waits afterwards. */
  public void commit() {
    try (Uncommitted rows = uncommitted) {
      uncommitted = null;
      if (rows != null && rows.rows() > 0) {
        try (Execution turn = new Execution(engine.database, engine.memory, new Value[0], watch)) {
          turn.expectRows(rows.largestRowBytes(), 1);
          rows.commit(engine.database, engine.catalog, watch);
        }
      }
    } catch (RuntimeException e) {
      throw SqlFailure.from(e);
    }
  }

  /** Forgets the rows that wait, and returns how many they were. */
  public int rollback() {
    try (Uncommitted rows = uncommitted) {
      uncommitted = null;
      return rows == null ? 0 : rows.rows();
    }
  }

  private static <T> T guarded(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | StackOverflowError e) {
      throw SqlFailure.from(e);
    }
  }

  /** Ends the session, and throws if that drops any rows. */
  @Override
  public void close() {
    int dropped = rollback();
    if (dropped > 0) {
      throw SqlError.UNCOMMITTED.exception(
          "The connection closed with %d uncommitted row%s, which were not written. Call commit()"
              + " or rollback() first, or turn autocommit on.",
          dropped, dropped == 1 ? "" : "s");
    }
  }
}
