package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Transaction;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import basalt.wire.client.ClientRuntime;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs one piece of work again after each conflict. If quicker writers keep winning, it reserves
 * the rows that the last run used, so that the next finds them unchanged.
 */
final class TransactionRuns {
  /** Work that has lost so often, and for so long, is likely to go on losing. */
  private static final int CONFLICTS_BEFORE_RESERVING = 3;

  private static final Duration TIME_BEFORE_RESERVING = Duration.ofMillis(100);

  private static final int MAX_PAUSE_DOUBLINGS = 6;
  private static final long FIRST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(200);

  private final RoutedDatabase database;
  private final ClientRuntime runtime;
  private final long startNanos;
  private int conflicts;
  private long firstSnapshot = Long.MAX_VALUE;

  TransactionRuns(RoutedDatabase database) {
    this.database = database;
    runtime = database.transport().runtime();
    startNanos = runtime.clock().nanos();
  }

  <T extends @Nullable Object> T untilCommitted(Function<Transaction, T> work) {
    for (CommitRequest lost = null; ; conflicts++) {
      long id = runtime.random().uniqueLong();
      Runnable release =
          lost != null && conflicts >= CONFLICTS_BEFORE_RESERVING && hasTaken(TIME_BEFORE_RESERVING)
              ? reserve(id, lost)
              : pause();
      BufferedTransaction transaction = null;
      try {
        transaction = new BufferedTransaction(database, id);
        T result = work.apply(transaction);
        commit(transaction);
        return result;
      } catch (BasaltException e) {
        if (e.code() != ErrorCode.CONFLICT
            || transaction == null
            || (conflicts > 2 * CONFLICTS_BEFORE_RESERVING
                && hasTaken(RoutedDatabase.DEFAULT_TIMEOUT))) {
          throw e;
        }
        lost = transaction.sent();
      } finally {
        Optional.ofNullable(transaction).ifPresent(Transaction::rollback);
        release.run();
      }
    }
  }

  /** The caller has no way to ask for the outcome. */
  private static void commit(Transaction transaction) {
    try {
      transaction.commit();
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.DEADLINE_EXCEEDED || !transaction.hasCommitted()) {
        throw e;
      }
    }
  }

  private boolean hasTaken(Duration time) {
    return runtime.clock().nanos() - startNanos > time.toNanos();
  }

  /** After one conflict the winner has ended. After more, many are at the same rows. */
  private Runnable pause() {
    if (conflicts > 1) {
      runtime
          .clock()
          .pause(
              runtime
                  .random()
                  .nextLong(0, FIRST_PAUSE_NANOS << Math.min(conflicts, MAX_PAUSE_DOUBLINGS)));
    }
    return () -> {};
  }

  /** Returns what ends the reservation. If a call fails, there is at worst another conflict. */
  @SuppressWarnings("FutureReturnValueIgnored")
  private Runnable reserve(long id, CommitRequest lost) {
    firstSnapshot = Math.min(firstSnapshot, lost.snapshot());
    Bytes request =
        new CommitRequest(
                id, firstSnapshot, lost.parts().stream().map(TransactionRuns::asReads).toList())
            .encode();
    CommitRequest.Part anchor = lost.parts().get(0);
    call(anchor, CommitRequest.Method.RESERVE, request).join();
    AtomicBoolean isWanted = new AtomicBoolean(true);
    renewLater(isWanted, () -> call(anchor, CommitRequest.Method.RESERVE, request));
    return () -> {
      isWanted.set(false);
      call(anchor, CommitRequest.Method.RELEASE, request);
    };
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The flag ends it.
  private void renewLater(AtomicBoolean isWanted, Runnable renew) {
    runtime
        .steps()
        .after(
            CommitRequest.LEASE.dividedBy(3),
            () -> {
              if (isWanted.get()) {
                renew.run();
                renewLater(isWanted, renew);
              }
            });
  }

  private CompletableFuture<Boolean> call(
      CommitRequest.Part anchor, CommitRequest.Method method, Bytes request) {
    return database
        .routed(anchor.table())
        .withTimeout(CommitRequest.LEASE)
        .invoke(anchor.writes().firstRow(), CommitRequest.SERVICE, method.name(), request)
        .handle((none, failure) -> true);
  }

  private static CommitRequest.Part asReads(CommitRequest.Part part) {
    return new CommitRequest.Part(
        part.table(),
        Stream.concat(
                part.reads().stream(),
                part.writes().mutations().stream().map(one -> KeyRange.ofRow(one.row())))
            .distinct()
            .toList(),
        RowWrites.NONE,
        0);
  }
}
