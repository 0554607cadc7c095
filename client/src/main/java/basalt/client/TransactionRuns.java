package basalt.client;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Transaction;
import basalt.api.transaction.CommitRequest;
import basalt.wire.client.ClientRuntime;
import java.time.Duration;
import java.util.List;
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

  /** Each write to the table is compared with them all. */
  private static final int MAX_RESERVED_RANGES = 256;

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
          lost != null
                  && lost.snapshot() != 0
                  && conflicts >= CONFLICTS_BEFORE_RESERVING
                  && hasTaken(TIME_BEFORE_RESERVING)
              ? reserve(id, lost)
              : pause();
      BufferedTransaction transaction = new BufferedTransaction(database, id, false);
      try {
        T result = work.apply(transaction);
        commit(transaction);
        return result;
      } catch (BasaltException e) {
        if (e.code() != ErrorCode.CONFLICT
            || (conflicts > 2 * CONFLICTS_BEFORE_RESERVING
                && hasTaken(RoutedDatabase.DEFAULT_TIMEOUT))) {
          throw e;
        }
        lost = transaction.sent();
      } finally {
        transaction.rollback();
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
    CommitRequest request =
        new CommitRequest(
            id, firstSnapshot, 0, lost.parts().stream().map(TransactionRuns::asReads).toList());
    CommitCalls calls = new CommitCalls(database);
    calls.attempt(CommitRequest.Method.RESERVE, request, lost).join();
    AtomicBoolean isWanted = new AtomicBoolean(true);
    new Renewal(
            runtime,
            isWanted::get,
            () -> calls.attempt(CommitRequest.Method.RESERVE, request, lost))
        .schedule();
    return () -> {
      isWanted.set(false);
      calls.attempt(CommitRequest.Method.RELEASE, request, lost);
    };
  }

  private static CommitRequest.Part asReads(CommitRequest.Part part) {
    List<KeyRange> used =
        Stream.concat(
                part.reads().stream(),
                part.writes().mutations().stream().map(one -> KeyRange.ofRow(one.row())))
            .distinct()
            .toList();
    // Any row can enter the range of an index.
    boolean needsAll = part.hasStaged() || !part.indexReads().isEmpty();
    return CommitRequest.Part.reading(
        part.table(),
        needsAll
            ? List.of(KeyRange.ALL)
            : used.size() > MAX_RESERVED_RANGES
                ? used.stream().reduce(KeyRange::hull).stream().toList()
                : used);
  }
}
