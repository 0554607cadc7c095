package basalt.server.index;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Shard;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.index.EntryPage;
import basalt.api.index.IndexDefinition;
import basalt.runtime.Clock;
import basalt.storage.index.Claim;
import basalt.storage.index.EntryChange;
import basalt.storage.index.EntrySender;
import basalt.storage.index.UnsettledKeys;
import basalt.storage.transaction.SequenceClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;

/**
 * Calls the regions of indexes, and of indexed tables, to keep them in step. Safe for many threads.
 */
final class IndexClient implements EntrySender, AutoCloseable {

  /** Writers hold a thread while they wait. If this is not enough, their clients try again. */
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** A larger call would first queue for a writer's thread, and those may all be waiting for it. */
  private static final int MAX_CALL_BYTES = 128 << 10;

  private final Supplier<Database> database;
  private final Clock clock;
  private final SequenceClock sequences;
  private final Runnable checkLease;
  private final Set<Runnable> aborts = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  IndexClient(
      Supplier<Database> database, Clock clock, SequenceClock sequences, Runnable checkLease) {
    this.sequences = sequences;
    this.database = database;
    this.clock = clock;
    this.checkLease = checkLease;
  }

  @Override
  public void deliver(List<EntryChange> changes) {
    long issuedMillis = clock.millis();
    // What a node has read counts only if no other had taken over its regions by then.
    checkLease.run();
    List<KeyedItems<?>> tables = new ArrayList<>();
    changes.stream()
        .collect(Collectors.groupingBy(EntryChange::index))
        .forEach(
            (index, ofIndex) ->
                tables.add(
                    new KeyedItems<>(
                        IndexDefinition.tableOf(index),
                        IndexMessages.APPLY,
                        ofIndex,
                        EntryChange::key,
                        EntryChange::sizeBytes,
                        some ->
                            IndexMessages.encode(
                                new IndexMessages.Apply(index, issuedMillis, some)))));
    send(tables);
  }

  @Override
  public void requireUnique(List<Claim> claims, long ownAttempt) {
    claims.stream()
        .collect(Collectors.groupingBy(Claim::index))
        .forEach(
            (index, ofIndex) ->
                reaching(
                    () ->
                        new UniqueCheck(
                                database
                                    .get()
                                    .table(IndexDefinition.tableOf(index))
                                    .withTimeout(TIMEOUT),
                                database.get().table(ofIndex.get(0).table()).withTimeout(TIMEOUT),
                                new IndexMessages.Keys(index, ownAttempt, List.of()),
                                this::await)
                            .run(ofIndex)));
  }

  /** Has the regions of the indexed table settle entries that were found in a global index. */
  void settle(TableName table, long index, List<UnsettledKeys> suspects) {
    send(
        List.of(
            new KeyedItems<>(
                table,
                IndexMessages.SETTLE,
                suspects,
                suspect -> suspect.of().row(),
                suspect -> suspect.keys().get(0).length(),
                some -> IndexMessages.encodeSettle(index, some))));
  }

  private void send(List<KeyedItems<?>> tables) {
    reaching(
        () -> {
          List<CompletableFuture<?>> calls = new ArrayList<>();
          tables.forEach(items -> items.start(calls));
          await(CompletableFuture.allOf(calls.toArray(CompletableFuture<?>[]::new)));
        });
  }

  private static void reaching(Runnable calls) {
    try {
      calls.run();
    } catch (BasaltException e) {
      // None of these is about the indexed table, and its next try may see another set of indexes.
      throw switch (e.code()) {
        case DAMAGED, INTERNAL, DUPLICATE_KEY -> e;
        case CONFLICT ->
            new BasaltException(ErrorCode.OVERLOADED, e.getMessage() + " Try again.", e);
        default ->
            new BasaltException(
                ErrorCode.UNAVAILABLE, "An index is out of reach. " + e.getMessage(), e);
      };
    }
  }

  private void await(CompletableFuture<?> calls) {
    Runnable abort =
        () -> calls.completeExceptionally(ErrorCode.UNAVAILABLE.exception("The node is stopping."));
    aborts.add(abort);
    try {
      if (closed) {
        abort.run();
      }
      BasaltException.await(calls);
    } finally {
      aborts.remove(abort);
    }
  }

  /** Ends all waiting, though not the calls. */
  @Override
  public void close() {
    closed = true;
    aborts.forEach(Runnable::run);
  }

  /** Items for one table, each for the region that holds its key. */
  private final class KeyedItems<T> {
    private final Table table;
    private final String method;
    private final List<T> items;
    private final Function<T, Bytes> keyOf;
    private final ToIntFunction<T> sizeOf;
    private final Function<List<T>, Bytes> encoder;

    KeyedItems(
        TableName table,
        String method,
        List<T> items,
        Function<T, Bytes> keyOf,
        ToIntFunction<T> sizeOf,
        Function<List<T>, Bytes> encoder) {
      this.table = database.get().table(table).withTimeout(TIMEOUT);
      this.method = method;
      this.items = items.stream().sorted(Comparator.comparing(keyOf)).toList();
      this.keyOf = keyOf;
      this.sizeOf = sizeOf;
      this.encoder = encoder;
    }

    void start(List<CompletableFuture<?>> calls) {
      for (Shard shard : table.shards(spanOf(items))) {
        List<T> own = within(items, shard.range());
        for (int from = 0, to = 0; from < own.size(); from = to) {
          for (long bytes = 0; to < own.size() && bytes < MAX_CALL_BYTES; to++) {
            bytes += sizeOf.applyAsInt(own.get(to));
          }
          calls.add(call(shard, own.subList(from, to)));
        }
      }
    }

    /** Goes on after a region that has split, with the items that it did not take. */
    private CompletableFuture<Boolean> call(Shard shard, List<T> some) {
      if (some.isEmpty()) {
        return CompletableFuture.completedFuture(true);
      }
      KeyRange span = spanOf(some);
      Bytes request = encoder.apply(some);
      return table
          .invoke(shard.withRange(span), false, EntryPage.SERVICE, method, request)
          .thenCompose(
              answer -> {
                if (!answer.response().isEmpty()) {
                  sequences.raise(answer.response().toLong());
                }
                return call(shard, within(some, new KeyRange(answer.range().end(), span.end())));
              });
    }

    private KeyRange spanOf(List<T> sorted) {
      return new KeyRange(
          keyOf.apply(sorted.get(0)), keyOf.apply(sorted.get(sorted.size() - 1)).successor());
    }

    private List<T> within(List<T> sorted, KeyRange range) {
      return sorted.stream().filter(item -> range.contains(keyOf.apply(item))).toList();
    }
  }
}
