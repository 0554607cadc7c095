package basalt.compat;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.Nonce;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.server.compat.RegionHost;
import basalt.wire.Errors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.HConstants.OperationStatusCode;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.exceptions.FailedSanityCheckException;
import org.apache.hadoop.hbase.regionserver.MiniBatchOperationInProgress;
import org.apache.hadoop.hbase.regionserver.OperationStatus;
import org.apache.hadoop.hbase.wal.WALEdit;
import org.jspecify.annotations.Nullable;

/**
 * Mutations on their way through the observers, as one of HBase's batches:
 *
 * <pre>
 * prePut ... -&gt; lock the rows -&gt; preBatchMutate -&gt; store -&gt; postBatchMutate -&gt; unlock -&gt; postPut ...
 * </pre>
 *
 * <p>Only the hooks run on a guarded thread, so a slow disk does not count against their time.
 */
final class ObservedBatch {
  private final RegionAdapter region;
  private final Observers observers;
  private final HookedCall call;
  private final Mutation[] mutations;
  private final OperationStatus[] statuses;
  private final @Nullable BasaltException[] failures;
  private final WALEdit edit = new WALEdit();
  private boolean isAtomic;
  private boolean awaitsCommit;
  private boolean isApplied = true;

  ObservedBatch(RegionAdapter region, HookedCall call, List<Mutation> mutations) {
    this.region = region;
    this.observers = region.observers();
    this.call = call;
    this.mutations = mutations.toArray(Mutation[]::new);
    statuses = new OperationStatus[mutations.size()];
    Arrays.fill(statuses, OperationStatus.NOT_RUN);
    failures = new BasaltException[mutations.size()];
    mutations.forEach(this::nameFamilies);
  }

  /** As on HBase, observers see a delete of a whole row as one of each family. */
  private void nameFamilies(Mutation mutation) {
    if (mutation instanceof Delete delete && delete.isEmpty()) {
      region
          .facts
          .table()
          .getColumnFamilyNames()
          .forEach(family -> delete.addFamily(family, delete.getTimestamp()));
    }
  }

  /** Each mutation succeeds or fails by itself. */
  List<RegionHost.Outcome> runEach(List<Nonce> nonces) {
    run(batch -> storeEach(batch, nonces));
    return IntStream.range(0, mutations.length)
        .mapToObj(
            i -> {
              BasaltException failure = failures[i];
              return failure != null
                  ? RegionHost.Outcome.failed(failure)
                  : RegionHost.Outcome.of(new WriteResult(true, resultAt(i)));
            })
        .toList();
  }

  WriteResult runAtomically(List<Condition> conditions, Nonce nonce) {
    isAtomic = true;
    run(batch -> storeAll(batch, conditions, nonce));
    return new WriteResult(
        isApplied,
        IntStream.range(0, mutations.length)
            .mapToObj(this::resultAt)
            .flatMap(List::stream)
            .distinct()
            .sorted(basalt.api.Cell.ORDER_IN_ROW)
            .toList());
  }

  /** To the hooks, this is a batch that in the end is not stored. */
  List<basalt.api.Mutation> beforeCommit() {
    isAtomic = true;
    isApplied = false;
    awaitsCommit = true;
    List<basalt.api.Mutation> changed = new ArrayList<>();
    run(batch -> forEach(this::isPending, i -> changed.addAll(toBasalt(batch, i))));
    return changed;
  }

  void afterCommit(long stamp) {
    isAtomic = true;
    MiniBatchOperationInProgress<Mutation> batch = newBatch();
    forEach(
        this::isPending,
        i -> noteStored(i, new RegionHost.Outcome(WriteResult.APPLIED, stamp, null)));
    tellStored(batch);
    tellDone(batch, true);
  }

  private List<basalt.api.Cell> resultAt(int index) {
    Result result = statuses[index].getResult();
    return result == null ? List.of() : Cells.toAnswer(result.listCells());
  }

  private void run(Consumer<MiniBatchOperationInProgress<Mutation>> store) {
    guard(
        Hooks.Group.BEFORE_WRITE,
        "a hook before a write",
        () -> forEach(this::isPending, this::before));
    MiniBatchOperationInProgress<Mutation> batch = newBatch();
    int ready = batch.getReadyToWriteCount();
    try {
      if (ready > 0) {
        runLocked(batch, store);
      }
    } catch (BasaltException e) {
      guard(Hooks.Group.AFTER_WRITE, "postBatchMutateIndispensably", () -> finish(batch, false));
      throw e;
    }
    tellDone(batch, ready > 0 && isApplied);
  }

  private MiniBatchOperationInProgress<Mutation> newBatch() {
    return new MiniBatchOperationInProgress<>(
        mutations,
        statuses,
        new WALEdit[mutations.length],
        0,
        mutations.length,
        (int) pending().count());
  }

  private void tellStored(MiniBatchOperationInProgress<Mutation> batch) {
    guard(
        Hooks.Group.STORED_WRITE,
        "postBatchMutate",
        () ->
            observers.tell(
                "postBatchMutate",
                (observer, context) -> observer.postBatchMutate(context, batch)));
  }

  private void tellDone(MiniBatchOperationInProgress<Mutation> batch, boolean isStored) {
    guard(
        Hooks.Group.AFTER_WRITE,
        "a hook after a write",
        () -> {
          forEach(
              i -> statuses[i].getOperationStatusCode() == OperationStatusCode.SUCCESS,
              this::after);
          finish(batch, isStored);
        });
  }

  private void runLocked(
      MiniBatchOperationInProgress<Mutation> batch,
      Consumer<MiniBatchOperationInProgress<Mutation>> store) {
    // Storage keeps increments apart by itself. Only hooks that run under their locks can tell.
    boolean deltasExclude =
        observers.has(Hooks.Group.LOCKED_WRITE) || observers.has(Hooks.Group.STORED_WRITE);
    SortedMap<Bytes, Boolean> rows = new TreeMap<>();
    pending()
        .forEach(
            i ->
                rows.merge(
                    Bytes.copyOf(mutations[i].getRow()),
                    isAtomic || (deltasExclude && isDelta(i)),
                    Boolean::logicalOr));
    Runnable unlock = region.locks.lock(rows, call);
    try {
      guard(
          Hooks.Group.LOCKED_WRITE,
          "preBatchMutate",
          () -> {
            forEach(this::isPending, i -> underLock(batch, i));
            observers.tell(
                "preBatchMutate", (observer, context) -> observer.preBatchMutate(context, batch));
          });
      forEach(
          i ->
              failures[i] == null
                  && !isPending(i)
                  && statuses[i].getOperationStatusCode() != OperationStatusCode.SUCCESS,
          this::refuse);
      store.accept(batch);
      if (!awaitsCommit) {
        tellStored(batch);
      }
    } finally {
      unlock.run();
    }
  }

  private void before(int index) {
    Mutation mutation = mutations[index];
    if (mutation instanceof Put put) {
      settleIf(
          index,
          observers.bypass("prePut", (observer, context) -> observer.prePut(context, put, edit)));
    } else if (mutation instanceof Delete delete) {

      settleIf(
          index,
          observers.bypass(
              "preDelete", (observer, context) -> observer.preDelete(context, delete, edit)));
    } else if (mutation instanceof Increment increment) {
      settleIfAnswered(
          index,
          "preIncrement",
          (observer, context, none) -> observer.preIncrement(context, increment, edit));
    } else if (mutation instanceof Append append) {
      settleIfAnswered(
          index,
          "preAppend",
          (observer, context, none) -> observer.preAppend(context, append, edit));
    }
  }

  @SuppressWarnings("deprecation") // HBase 2 still calls them.
  private void underLock(MiniBatchOperationInProgress<Mutation> batch, int index) {
    Mutation mutation = mutations[index];
    if (mutation instanceof Increment increment) {
      batch.incrementNumOfIncrements();
      settleIfAnswered(
          index,
          "preIncrementAfterRowLock",
          (observer, context, none) -> observer.preIncrementAfterRowLock(context, increment));
    } else if (mutation instanceof Append append) {
      batch.incrementNumOfAppends();
      settleIfAnswered(
          index,
          "preAppendAfterRowLock",
          (observer, context, none) -> observer.preAppendAfterRowLock(context, append));
    } else if (mutation instanceof Put) {
      batch.incrementNumOfPuts();
    } else {
      batch.incrementNumOfDeletes();
    }
    batch.addCellCount(mutation.size());
  }

  private void settleIf(int index, boolean isBypassed) {
    if (isBypassed) {
      statuses[index] = OperationStatus.SUCCESS;
    }
  }

  private void settleIfAnswered(int index, String name, Observers.Hook<Result> hook) {
    Observers.Answer<Result> answer = observers.bypass(name, Result.EMPTY_RESULT, hook);
    // As on HBase, a bypass with no result counts for nothing.
    if (answer.isBypassed() && answer.value() != null) {
      statuses[index] = new OperationStatus(OperationStatusCode.SUCCESS, answer.value());
    }
  }

  /** Fails a mutation that {@code preBatchMutate} has marked so, with the exception of HBase's. */
  private void refuse(int index) {
    OperationStatus status = statuses[index];
    String message =
        "A coprocessor has refused the write to row '%s': %.1000s"
            .formatted(Bytes.copyOf(mutations[index].getRow()).brief(), status.getExceptionMsg());
    throw switch (status.getOperationStatusCode()) {
      case BAD_FAMILY -> new BasaltException(ErrorCode.FAMILY_NOT_FOUND, message, null);
      case STORE_TOO_BUSY -> new BasaltException(ErrorCode.OVERLOADED, message, null);
      case SANITY_CHECK_FAILURE ->
          new BasaltException(
              ErrorCode.COPROCESSOR_FAILED,
              message,
              new Errors.ThrownClass(FailedSanityCheckException.class.getName(), null));
      default -> new BasaltException(ErrorCode.COPROCESSOR_FAILED, message, null);
    };
  }

  private void storeEach(MiniBatchOperationInProgress<Mutation> batch, List<Nonce> nonces) {
    List<Integer> indexes = new ArrayList<>();
    List<Write> writes = new ArrayList<>();
    forEach(
        this::isPending,
        i -> {
          writes.add(new Write(toBasalt(batch, i), List.of()));
          indexes.add(i);
        });
    List<RegionHost.Outcome> outcomes =
        region.host.store(writes, indexes.stream().map(nonces::get).toList());
    for (int i = 0; i < outcomes.size(); i++) {
      BasaltException failure = outcomes.get(i).failure();
      if (failure == null) {
        noteStored(indexes.get(i), outcomes.get(i));
      } else {
        fail(indexes.get(i), failure);
      }
    }
  }

  private void storeAll(
      MiniBatchOperationInProgress<Mutation> batch, List<Condition> conditions, Nonce nonce) {
    Write write =
        new Write(
            pending().mapToObj(i -> toBasalt(batch, i)).flatMap(List::stream).toList(), conditions);
    RegionHost.Outcome outcome = region.host.store(List.of(write), List.of(nonce)).get(0);
    isApplied = outcome.get().applied();
    if (isApplied) {
      forEach(this::isPending, i -> noteStored(i, outcome));
    }
  }

  /** Returns a mutation and those that observers have added to it, less any that they emptied. */
  private List<basalt.api.Mutation> toBasalt(
      MiniBatchOperationInProgress<Mutation> batch, int index) {
    List<Mutation> added =
        Stream.ofNullable(batch.getOperationsFromCoprocessors(index)).flatMap(Stream::of).toList();
    added.forEach(this::nameFamilies);
    return Stream.concat(Stream.of(mutations[index]), added.stream())
        .filter(mutation -> mutation.size() > 0)
        .map(Mutations::toBasalt)
        .toList();
  }

  private void noteStored(int index, RegionHost.Outcome outcome) {
    Mutation mutation = mutations[index];
    if (isDelta(index)) {
      List<basalt.api.Cell> own =
          outcome.result().cells().stream()
              .filter(
                  cell ->
                      !isAtomic || mutation.has(cell.family().array(), cell.qualifier().array()))
              .toList();
      statuses[index] = new OperationStatus(OperationStatusCode.SUCCESS, Cells.toResult(own));
      return;
    }
    statuses[index] = OperationStatus.SUCCESS;
    // The hooks that follow see the time that the server has given the cells.
    for (List<Cell> family : mutation.getFamilyCellMap().values()) {
      for (Cell cell : family) {
        if (cell instanceof KeyValue stamped
            && cell.getTimestamp() == HConstants.LATEST_TIMESTAMP) {
          stamped.setTimestamp(outcome.stamp());
        }
      }
    }
  }

  private void after(int index) {
    Mutation mutation = mutations[index];
    Result stored = statuses[index].getResult();
    if (mutation instanceof Put put) {
      observers.tell("postPut", (observer, context) -> observer.postPut(context, put, edit));
    } else if (mutation instanceof Delete delete) {
      observers.tell(
          "postDelete", (observer, context) -> observer.postDelete(context, delete, edit));
    } else {
      Result changed =
          mutation instanceof Increment increment
              ? observers.<@Nullable Result>change(
                  "postIncrement",
                  stored,
                  (observer, context, result) ->
                      observer.postIncrement(context, increment, result, edit))
              : observers.<@Nullable Result>change(
                  "postAppend",
                  stored,
                  (observer, context, result) ->
                      observer.postAppend(context, (Append) mutation, result, edit));
      statuses[index] = new OperationStatus(OperationStatusCode.SUCCESS, changed);
    }
  }

  private void finish(MiniBatchOperationInProgress<Mutation> batch, boolean isStored) {
    observers.tell(
        "postBatchMutateIndispensably",
        (observer, context) -> observer.postBatchMutateIndispensably(context, batch, isStored));
  }

  private void guard(Hooks.Group group, String what, Runnable hooks) {
    if (observers.has(group)) {
      call.guard(
          what,
          () -> {
            hooks.run();
            return true;
          });
    }
  }

  /** A failure is that mutation's alone, unless the batch is atomic. */
  private void forEach(IntPredicate isDue, IntConsumer step) {
    for (int i = 0; i < mutations.length; i++) {
      try {
        if (isDue.test(i)) {
          step.accept(i);
        }
      } catch (BasaltException e) {
        if (isAtomic) {
          throw e;
        }
        fail(i, e);
        // What the client will send again must not be overtaken.
        for (int later = i + 1; e.code().isRetriable() && later < mutations.length; later++) {
          if (isPending(later)) {
            fail(later, e);
          }
        }
      }
    }
  }

  private void fail(int index, BasaltException failure) {
    failures[index] = failure;
    statuses[index] = new OperationStatus(OperationStatusCode.FAILURE, failure);
  }

  private IntStream pending() {
    return IntStream.range(0, mutations.length).filter(this::isPending);
  }

  private boolean isPending(int index) {
    return statuses[index].getOperationStatusCode() == OperationStatusCode.NOT_RUN;
  }

  private boolean isDelta(int index) {
    return mutations[index] instanceof Increment || mutations[index] instanceof Append;
  }
}
