package basalt.sql;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.sql.exec.Execution;
import basalt.sql.exec.ForwardingRows;
import basalt.sql.exec.Plan;
import basalt.sql.exec.ReadView;
import basalt.sql.exec.Rows;
import basalt.sql.region.FunctionCall;
import basalt.sql.sequence.StatementSequences;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import basalt.sql.write.Uncommitted;
import basalt.sql.write.WritePlan;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A statement's plan with the values for it. It can be run more than once. */
record Invocation(
    Prepared prepared,
    Command command,
    SqlEngine engine,
    Execution.Watch watch,
    Viewpoint viewpoint,
    Map<TableName, Long> sequenceValues) {
  private static final int MAX_RUNS = 5;

  /** Whether it writes rows that it spells out, and so can be written together with others. */
  boolean writesWithoutReading() {
    return prepared.action() instanceof Prepared.Write write && !write.readsTables();
  }

  /** Starts a query, in the transaction if there is one. */
  Cursor query(Supplier<Optional<Transaction>> transaction, Consumer<SqlFailure> onFailure) {
    Prepared.Read read = (Prepared.Read) prepared.action();
    return inGoodSnapshot(
        transaction,
        () -> {
          Execution execution = start(transaction);
          try {
            return new Cursor(
                read.columns(),
                ForwardingRows.started(open(read.plan(), execution)),
                !prepared.advanced().isEmpty() && read.hasSource(),
                execution::tick,
                execution::close,
                onFailure);
          } catch (RuntimeException | StackOverflowError e) {
            execution.close();
            throw e;
          }
        });
  }

  /** Adds all the rows that it changes, or none, and returns how many they are. */
  long addRows(Supplier<Optional<Transaction>> transaction, Uncommitted into) {
    WritePlan change = ((Prepared.Write) prepared.action()).change();
    Uncommitted.Mark before = into.mark();
    return inGoodSnapshot(
        transaction,
        () -> {
          try (Execution execution = start(transaction);
              Rows rows = open(change.source(), execution)) {
            execution.expectRows(command.parameterBytes(), 1);
            return into.add(change, rows, execution);
          } catch (RuntimeException | StackOverflowError e) {
            into.dropAfter(before);
            throw e;
          }
        });
  }

  /** A bulk load or the like ends older snapshots. A statement that has its own takes another. */
  private static <T> T inGoodSnapshot(
      Supplier<Optional<Transaction>> transaction, Supplier<T> work) {
    for (int run = 1; ; run++) {
      try {
        return work.get();
      } catch (BasaltException | SqlFailure e) {
        if (run == MAX_RUNS
            || transaction.get().isPresent()
            || !SqlFailure.from(e).isFrom(ErrorCode.CONFLICT)) {
          throw e;
        }
      }
    }
  }

  private Execution start(Supplier<Optional<Transaction>> transaction) {
    Value[] slots = new Value[prepared.slots()];
    int count = command.parameters().size();
    for (int i = 0; i < slots.length; i++) {
      slots[i] = i < count ? command.parameters().get(i).value() : Value.NULL;
    }
    slots[count] = new Value().setMoment(engine.catalog.runtime().clock().millis(), 0);
    Execution execution =
        new Execution(
            new ReadView(engine.database, prepared.readsOnce(), viewpoint.timestamp(), transaction),
            engine.memory,
            slots,
            watch);
    execution.setFunctions(call -> FunctionCall.remote(call, execution));
    return execution;
  }

  private Rows open(Plan plan, Execution execution) {
    return prepared.usesSequences()
        ? StatementSequences.start(
                execution,
                engine.sequences,
                viewpoint.tenant(),
                prepared.advanced(),
                sequenceValues)
            .numbering(plan.open(execution))
        : plan.open(execution);
  }
}
