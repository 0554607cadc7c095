package basalt.sql;

import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.runtime.Clock;
import basalt.sql.catalog.Names;
import basalt.sql.define.Definitions;
import basalt.sql.syntax.Statement;
import basalt.sql.transaction.Committer;
import basalt.sql.transaction.OpenTransaction;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.write.Uncommitted;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One user's statements, and the transaction that they have not committed. Every failure is a
 * {@link SqlFailure}. One thread at a time.
 */
public final class Session implements AutoCloseable {
  private final SqlEngine engine;
  private final ListedStatements watch;
  private final Map<TableName, Long> sequenceValues = new HashMap<>();
  private final Committer committer;
  private @Nullable OpenTransaction open;
  private boolean autoCommit;
  private boolean readOnly;
  private boolean isSerializable;
  private String schema = "";
  private Viewpoint viewpoint = Viewpoint.WHOLE;
  private final NamedCursors cursors = new NamedCursors();

  Session(SqlEngine engine, ListedStatements watch) {
    this.engine = engine;
    this.watch = watch;
    committer = new Committer(engine.database, engine.catalog, watch);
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

  /** Has every later statement run in a full transaction, and not only those that need one. */
  public void setSerializable(boolean on) {
    isSerializable = on;
  }

  /** Returns the schema of names that have none, which is empty for the default one. */
  public String schema() {
    return schema;
  }

  public void setViewpoint(Viewpoint other) {
    viewpoint = other;
  }

  public void setSchema(String name) {
    schema = name;
  }

  /** Returns what CURRENT VALUE gives for each sequence. A change of the map changes that. */
  public Map<TableName, Long> sequenceValues() {
    return sequenceValues;
  }

  /** Whether BEGIN has started a transaction that has not ended. */
  public boolean hasBegun() {
    return open != null && open.isExplicit();
  }

  /** Whether there is nothing for a commit or a rollback to end. */
  public boolean isIdle() {
    return open == null;
  }

  public Outcome execute(Command command, Outcome.Expected expected) {
    return guarded(() -> watch.run(command.sql(), () -> run(plan(command), expected)));
  }

  /**
   * Runs statements up to the first that fails, and reports the count of each that took effect.
   * Those that read no table are written together.
   */
  public void executeBatch(List<Command> commands, LongConsumer counts) {
    if (!commands.isEmpty()) {
      watch.runBatch(commands.get(0).sql(), () -> runBatch(commands, counts));
    }
  }

  private void runBatch(List<Command> commands, LongConsumer counts) {
    List<Invocation> group = new ArrayList<>();
    for (Command command : commands) {
      Invocation statement;
      try {
        watch.check();
        statement = guarded(() -> plan(command));
      } catch (SqlFailure e) {
        writeUpToFailure(group, counts);
        throw e;
      }
      if (statement.writesWithoutReading()) {
        group.add(statement);
      } else {
        writeUpToFailure(group, counts);
        group.clear();
        counts.accept(
            ((Outcome.Count) guarded(() -> run(statement, Outcome.Expected.COUNT))).rows());
      }
    }
    writeUpToFailure(group, counts);
  }

  /** A group that fails has written nothing, so halving it finds the statement to blame. */
  private void writeUpToFailure(List<Invocation> group, LongConsumer counts) {
    if (group.isEmpty()) {
      return;
    }
    try {
      Arrays.stream(guarded(() -> write(group))).forEach(counts);
    } catch (SqlFailure e) {
      if (group.size() == 1
          || !e.error().isFaultOfStatement()
          || (open != null && open.hasFailed())) {
        throw e;
      }
      writeUpToFailure(group.subList(0, group.size() / 2), counts);
      writeUpToFailure(group.subList(group.size() / 2, group.size()), counts);
    }
  }

  /** Plans a statement, and does not run it. */
  public Description describe(Command command) {
    Prepared prepared = guarded(() -> plan(command).prepared());
    if (prepared.action() instanceof Prepared.Direct direct
        && direct.statement() instanceof Statement.Fetch fetch) {
      return new Description(cursors.get(fetch.cursor()).columns(), List.of());
    }
    return new Description(
        prepared.action() instanceof Prepared.Read read ? read.columns() : List.of(),
        prepared.suggested());
  }

  private Invocation plan(Command command) {
    return new Invocation(
        engine.plans.get(command, viewpoint, schema),
        command,
        engine,
        watch,
        viewpoint,
        sequenceValues);
  }

  private Outcome run(Invocation statement, Outcome.Expected expected) {
    Prepared.Action action = statement.prepared().action();
    Statement direct = action instanceof Prepared.Direct unplanned ? unplanned.statement() : null;
    boolean isQuery = action instanceof Prepared.Read || direct instanceof Statement.Fetch;
    if (expected == (isQuery ? Outcome.Expected.COUNT : Outcome.Expected.ROWS)) {
      throw isQuery
          ? Refusal.IS_A_QUERY.exception("The statement is a query, which this call does not take.")
          : Refusal.NOT_A_QUERY.exception("The statement is not a query.");
    }
    if (direct instanceof Statement.Fetch fetch) {
      return cursors.get(fetch.cursor()).part(fetch.rows());
    }
    if (direct instanceof Statement.CreateTableAs create) {
      return new Outcome.Count(createTable(create, statement.command().parameters()), true);
    }
    if (direct != null) {
      runDirect(direct, statement.command().parameters());
      return new Outcome.Count(0, false);
    }
    return action instanceof Prepared.Write
        ? new Outcome.Count(write(List.of(statement))[0], true)
        : query(statement);
  }

  private void runDirect(Statement statement, List<Parameter> parameters) {
    if (statement instanceof Statement.Control control) {
      control(control);
    } else if (statement instanceof Statement.Use use) {
      schema = Names.schema(engine.catalog.requireSchema(use.schema()).name());
    } else if (statement instanceof Statement.Declare declare) {
      Command query = new Command(declare.query(), parameters);
      plan(query);
      cursors.declare(declare.cursor(), query);
    } else if (statement instanceof Statement.Open cursor) {
      cursors.open(cursor.cursor(), query -> query(plan(query)));
    } else if (statement instanceof Statement.Close cursor) {
      cursors.close(cursor.cursor());
    } else {
      definitions(parameters).run((Statement.Definition) statement);
    }
  }

  private Definitions definitions(List<Parameter> parameters) {
    requireUsable(true);
    if (open != null && open.isFull() && open.rows() > 0) {
      throw SqlError.IN_TRANSACTION.exception(
          "A definition cannot be part of a transaction, and this one has changed rows. Commit it"
              + " or roll it back first.");
    }
    return new Definitions(
        engine.database,
        engine.catalog.of(viewpoint.tenant()),
        engine.sequences,
        schema,
        parameters.stream().map(Parameter::asConstant).toList());
  }

  private long createTable(Statement.CreateTableAs statement, List<Parameter> parameters) {
    Definitions definitions = definitions(parameters);
    try (Session own = new Session(engine, new ListedStatements(null, "", watch))) {
      own.autoCommit = true;
      own.schema = schema;
      own.viewpoint = viewpoint;
      return new TableOfQuery(statement, parameters, own).create(engine.catalog, definitions);
    }
  }

  private void control(Statement.Control statement) {
    if (statement instanceof Statement.End end) {
      if (end.commits()) {
        commit();
      } else {
        rollback();
      }
      return;
    }
    requireUsable(false);
    if (statement instanceof Statement.Begin begin) {
      opened().begin(begin.isReadOnly() || readOnly);
    } else if (commitsEach()) {
      throw SqlError.NO_TRANSACTION.exception(
          "A savepoint needs a transaction. Turn autocommit off, or start one with BEGIN.");
    } else if (statement instanceof Statement.SetSavepoint savepoint) {
      opened().becomeFull(readOnly);
      opened().setSavepoint(savepoint.name());
    } else if (statement instanceof Statement.RollbackTo savepoint) {
      opened().rollbackTo(savepoint.name());
    } else {
      opened().release(((Statement.Release) statement).name());
    }
  }

  private Cursor query(Invocation statement) {
    requireUsable(!statement.prepared().advanced().isEmpty());
    boolean readsTables = !statement.prepared().tables().isEmpty();
    if (readsTables && !commitsEach() && needsTransaction(statement)) {
      opened().becomeFull(readOnly);
    }
    OpenTransaction within = open;
    return statement.query(
        within != null && readsTables ? within.forReading() : Optional::empty,
        failure -> {
          // A result can outlive its transaction, and must not end the next one.
          if (Objects.equals(within, open)) {
            noteFailure(failure);
          }
        });
  }

  /** Takes one statement, or several that read no table, as one. Returns their counts. */
  private long[] write(List<Invocation> statements) {
    requireUsable(true);
    long[] counts = new long[statements.size()];
    BiConsumer<Supplier<Optional<Transaction>>, Uncommitted> addRows =
        (transaction, rows) ->
            Arrays.setAll(counts, i -> statements.get(i).addRows(transaction, rows));
    boolean reads = !statements.get(0).writesWithoutReading();
    boolean needsTransaction = statements.stream().anyMatch(this::needsTransaction);
    if (!commitsEach()) {
      if (needsTransaction) {
        opened().becomeFull(false);
      }
      Supplier<Optional<Transaction>> transaction = reads ? opened().forReading() : Optional::empty;
      opened().write(rows -> addRows.accept(transaction, rows));
      return counts;
    }
    // Rows may wait from before autocommit was turned on.
    commit();
    if (reads && needsTransaction) {
      committer.transact(
          transaction -> {
            try (Uncommitted rows = new Uncommitted(engine.memory)) {
              addRows.accept(() -> Optional.of(transaction), rows);
              committer.write(rows, transaction);
            }
          });
    } else {
      try (Uncommitted rows = new Uncommitted(engine.memory)) {
        addRows.accept(Optional::empty, rows);
        committer.commit(rows);
      }
    }
    return counts;
  }

  private boolean commitsEach() {
    return autoCommit && !hasBegun();
  }

  private boolean needsTransaction(Invocation statement) {
    return isSerializable || statement.prepared().needsTransaction();
  }

  private void requireUsable(boolean writes) {
    if (open != null) {
      open.requireUsable();
    }
    if (writes && (readOnly || (open != null && open.isReadOnly()))) {
      throw readOnly
          ? Refusal.READ_ONLY_CONNECTION.exception("The connection is read-only.")
          : SqlError.READ_ONLY.exception("The transaction is read-only.");
    }
  }

  private OpenTransaction opened() {
    open = open == null ? new OpenTransaction(committer, engine.memory) : open;
    return open;
  }

  /** Writes all changed rows, or if it fails none. Either way, the next transaction can start. */
  public void commit() {
    try (OpenTransaction ended = open) {
      open = null;
      if (ended != null) {
        ended.commit();
      }
    } catch (RuntimeException | StackOverflowError e) {
      throw SqlFailure.from(e);
    }
  }

  /** Forgets the changed rows, and returns how many they were. */
  public long rollback() {
    try (OpenTransaction ended = open) {
      open = null;
      return ended == null ? 0 : ended.rows();
    }
  }

  private <T> T guarded(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException | StackOverflowError e) {
      SqlFailure failure = SqlFailure.from(e);
      noteFailure(failure);
      throw failure;
    }
  }

  /** The SQLState of a conflict tells the caller that its transaction is over. */
  private void noteFailure(SqlFailure failure) {
    if (failure.error() == SqlError.CONFLICT) {
      rollback();
    } else if (open != null) {
      open.noteFailure(failure);
    }
  }

  /** Ends the session, and returns how many uncommitted rows that drops. */
  public long abandon() {
    cursors.close();
    return rollback();
  }

  /** Ends the session, and throws if that drops any rows. */
  @Override
  public void close() {
    long dropped = abandon();
    if (dropped > 0) {
      throw SqlError.UNCOMMITTED.exception(
          "The connection closed with %d uncommitted row%s, which were not written. Call commit()"
              + " or rollback() first, or turn autocommit on.",
          dropped, dropped == 1 ? "" : "s");
    }
  }
}
