package basalt.client;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.transaction.CommitRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The calls that a client makes for its transactions. */
record CommitCalls(RoutedDatabase database) {
  long newSnapshot(Duration timeout) {
    return database
        .routed(TableName.META)
        .withTimeout(timeout)
        .call(Bytes.EMPTY, CommitRequest.SERVICE, CommitRequest.BEGIN, Bytes.EMPTY)
        .toLong();
  }

  /** Has the nodes keep a snapshot for longer. It does not wait. */
  @SuppressWarnings("FutureReturnValueIgnored") // If the snapshot is lost, a read says so.
  void keep(long snapshot) {
    database
        .routed(TableName.META)
        .invoke(Bytes.EMPTY, CommitRequest.SERVICE, CommitRequest.BEGIN, Bytes.of(snapshot));
  }

  Bytes call(CommitRequest.Method method, CommitRequest request, Duration timeout) {
    return tableOf(request, timeout)
        .call(request.anchor(), CommitRequest.SERVICE, method.name(), request.encode());
  }

  /** Makes a call that nothing rests on, to the region of another request's anchor. Never fails. */
  CompletableFuture<Boolean> attempt(
      CommitRequest.Method method, CommitRequest request, CommitRequest anchored) {
    return tableOf(anchored, CommitRequest.LEASE)
        .invoke(anchored.anchor(), CommitRequest.SERVICE, method.name(), request.encode())
        .handle((none, failure) -> failure == null);
  }

  private RoutedTable tableOf(CommitRequest request, Duration timeout) {
    return database.routed(request.parts().get(0).table()).withTimeout(timeout);
  }
}
