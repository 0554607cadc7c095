package basalt.client;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.Get;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.Row;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.admin.Admin;
import basalt.client.index.ReadyIndexes;
import basalt.wire.client.RegionRoute;
import basalt.wire.client.TablePosition;
import basalt.wire.client.Transport;
import basalt.wire.request.Deadline;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What the tables of one database share: the transport, location caches, nonces and bounds. */
final class RoutedDatabase implements Database, KnownRoutes, Transport.Retrier {
  static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(1);

  /** A flush or a snapshot can take long on a large table. */
  private static final Duration ADMIN_TIMEOUT = Duration.ofMinutes(10);

  private static final int MAX_OUTSTANDING_CALLS = 4096;

  /** On a node, the callers of the HTTP port choose the names, which need not exist. */
  private static final int MAX_CACHED_TABLES = 10_000;

  private final Transport transport;
  private final Map<TableName, RouteCache> routes = new ConcurrentHashMap<>();
  private final Set<WriteBuffer> openBuffers = ConcurrentHashMap.newKeySet();
  private final Semaphore places = new Semaphore(MAX_OUTSTANDING_CALLS);
  private final long nonceGroup;
  private final AtomicLong lastNonce = new AtomicLong();

  private final ReadyIndexes indexes = new ReadyIndexes(this);

  RoutedDatabase(Transport transport) {
    this.transport = transport;
    nonceGroup = transport.runtime().random().uniqueLong();
  }

  @Override
  public Admin admin() {
    return transport.admin(this);
  }

  @Override
  public Transaction begin() {
    return begin(false);
  }

  @Override
  public Transaction beginReading() {
    return begin(true);
  }

  private Transaction begin(boolean isReadOnly) {
    BufferedTransaction transaction =
        new BufferedTransaction(
            this, isReadOnly ? 0 : transport.runtime().random().uniqueLong(), isReadOnly);
    transaction.snapshot();
    return transaction;
  }

  @Override
  public <T extends @Nullable Object> T transact(Function<Transaction, T> work) {
    return new TransactionRuns(this).untilCommitted(work);
  }

  @Override
  public Table table(TableName name) {
    return routed(name);
  }

  RoutedTable routed(TableName name) {
    if (routes.size() > MAX_CACHED_TABLES) {
      routes.clear();
    }
    return new RoutedTable(
        this,
        name,
        routes.computeIfAbsent(name, key -> new RouteCache(transport, key)),
        DEFAULT_TIMEOUT);
  }

  @Override
  public @Nullable RegionRoute routeOf(TableName table, Bytes row) {
    RouteCache known = routes.get(table);
    return known == null ? null : known.cached(TablePosition.ofRow(row));
  }

  @Override
  public RegionInfo regionAt(TableName table, TablePosition position, Duration timeout) {
    return BasaltException.await(
            routed(table).routes().find(position, transport.runtime().deadlineAfter(timeout)))
        .region();
  }

  @Override
  public CompletableFuture<Row> getOnce(RegionRoute route, Get get, Deadline deadline) {
    return Futures.guard(() -> transport.get(route, get, deadline));
  }

  @Override
  public <T> T run(Function<Deadline, CompletableFuture<T>> attempt) {
    Deadline retryUntil = transport.runtime().deadlineAfter(DEFAULT_TIMEOUT);
    return BasaltException.await(
        Retries.run(
            transport.runtime(),
            retryUntil,
            () -> attempt.apply(transport.runtime().deadlineAfter(ADMIN_TIMEOUT))));
  }

  ReadyIndexes indexes() {
    return indexes;
  }

  Transport transport() {
    return transport;
  }

  Set<WriteBuffer> openBuffers() {
    return openBuffers;
  }

  Nonce nonceFor(Write write) {
    return new Nonce(nonceGroup, write.isSafeToRepeat() ? 0 : lastNonce.incrementAndGet());
  }

  /**
   * Starts an asynchronous call once there is a place for it, and returns futures for the caller.
   */
  <T> List<CompletableFuture<T>> admit(Supplier<List<CompletableFuture<T>>> call) {
    places.acquireUninterruptibly();
    List<CompletableFuture<T>> results = List.of();
    try {
      results = call.get();
      return results.stream().map(result -> Futures.handOver(transport.runtime(), result)).toList();
    } finally {
      Futures.whenDone(
          CompletableFuture.allOf(results.toArray(CompletableFuture<?>[]::new)),
          none -> places.release(),
          cause -> places.release());
    }
  }

  @Override
  public void close() {
    try (transport) {
      closeAll(List.copyOf(openBuffers).iterator());
    }
  }

  private static void closeAll(Iterator<WriteBuffer> buffers) {
    BasaltException first = null;
    while (buffers.hasNext()) {
      try {
        buffers.next().close();
      } catch (BasaltException e) {
        if (first == null) {
          first = e;
        } else {
          first.addSuppressed(e);
        }
      }
    }
    if (first != null) {
      throw first;
    }
  }
}
