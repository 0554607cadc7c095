package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.transaction.CommitRequest;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The calls that a client makes for its transactions. */
record CommitCalls(RoutedDatabase database) {
  private static final Duration FIRST_PATIENCE = Duration.ofSeconds(3);

  long newSnapshot(Duration timeout) {
    return inTries(TableName.META, Bytes.EMPTY, CommitRequest.BEGIN, Bytes.EMPTY, timeout).toLong();
  }

  /** Has the nodes keep a snapshot for longer. It does not wait. */
  @SuppressWarnings("FutureReturnValueIgnored") // If the snapshot is lost, a read says so.
  void keep(long snapshot) {
    database
        .routed(TableName.META)
        .invoke(Bytes.EMPTY, CommitRequest.SERVICE, CommitRequest.BEGIN, Bytes.of(snapshot));
  }

  Bytes call(CommitRequest.Method method, CommitRequest request, Duration timeout) {
    return inTries(
        request.parts().get(0).table(), request.anchor(), method.name(), request.encode(), timeout);
  }

  /**
   * All these calls can be repeated. So one that a node leaves unanswered looks for another owner.
   */
  private Bytes inTries(
      TableName table, Bytes row, String method, Bytes request, Duration timeout) {
    Deadline deadline = database.transport().runtime().deadlineAfter(timeout);
    Duration left = timeout;
    for (Duration patience = FIRST_PATIENCE.plus(timeout.dividedBy(30));
        ;
        patience = patience.plus(FIRST_PATIENCE)) {
      boolean isLast = left.compareTo(patience) <= 0;
      try {
        return database
            .routed(table)
            .withTimeout(isLast ? left : patience)
            .call(row, CommitRequest.SERVICE, method, request);
      } catch (BasaltException e) {
        if (e.code() != ErrorCode.DEADLINE_EXCEEDED) {
          throw e;
        }
        left = Duration.ofMillis(deadline.remainingMillis());
        if (isLast || left.toMillis() <= 0) {
          throw e.getCause() instanceof BasaltException cause && cause.code().isRetriable()
              ? Retries.giveUp(deadline, cause)
              : e;
        }
      }
    }
  }

  /** Makes a call that nothing rests on, to the region of another request's anchor. Never fails. */
  CompletableFuture<Boolean> attempt(
      CommitRequest.Method method, CommitRequest request, CommitRequest anchored) {
    return database
        .routed(anchored.parts().get(0).table())
        .withTimeout(CommitRequest.LEASE)
        .invoke(anchored.anchor(), CommitRequest.SERVICE, method.name(), request.encode())
        .handle((none, failure) -> failure == null);
  }
}
