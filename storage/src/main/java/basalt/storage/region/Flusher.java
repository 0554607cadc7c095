package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.storage.compaction.Rewriter;
import basalt.storage.memtable.Memtable;
import basalt.storage.memtable.RowLookahead;
import basalt.storage.view.RegionView;
import basalt.storage.view.Store;
import basalt.storage.view.VersionHolds;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves a region's memtables to files, all families together, one flush at a time.
 *
 * <p>It syncs the log first. So it takes only writes that are visible, and a file never holds a
 * write that is later than one a crash could lose.
 */
final class Flusher {
  private static final Logger LOG = LoggerFactory.getLogger(Flusher.class);

  final VersionHolds holds;

  private final RegionState state;
  private final Publisher publisher;
  private final Runnable afterFlush;

  // Guarded by the region's lock.
  private boolean running;
  private @Nullable CompletableFuture<Boolean> next;

  private volatile @Nullable BasaltException failure;

  Flusher(RegionState state, Publisher publisher, Runnable afterFlush) {
    this.state = state;
    holds = new VersionHolds(state.resources.clock());
    this.publisher = publisher;
    this.afterFlush = afterFlush;
  }

  /** Returns why the last flush failed, until one succeeds. */
  Optional<BasaltException> failure() {
    return Optional.ofNullable(failure);
  }

  /** Completes once all writes so far are in published files, with whether there were any. */
  CompletableFuture<Boolean> flush() {
    CompletableFuture<Boolean> done =
        state.locked(
            () -> {
              next = next == null ? new CompletableFuture<>() : next;
              return next;
            });
    startIfWanted();
    return done;
  }

  /** Has a flush start as soon as it can. A failure is logged, and retried later. */
  void request() {
    state.change(() -> next = next == null ? new CompletableFuture<>() : next);
    startIfWanted();
  }

  /** Starts a flush unless one is under way, or the last one failed and awaits its retry. */
  void requestIfIdle() {
    if (failure == null && state.locked(() -> !running)) {
      request();
    }
  }

  private void startIfWanted() {
    record Round(CompletableFuture<Boolean> done, int generations) {}
    Round round =
        state.locked(
            () -> {
              CompletableFuture<Boolean> done = running ? null : next;
              if (done == null) {
                return null;
              }
              next = null;
              running = true;
              if (!state.closed) {
                state.freeze();
              }
              return new Round(done, state.generations.size() - 1);
            });
    if (round == null) {
      return;
    }
    Runnable write =
        () ->
            state
                .resources
                .flushes()
                .execute(
                    () -> end(round.done(), round.generations(), tryWrite(round.generations())));
    if (round.generations() == 0) {
      write.run();
      return;
    }
    state
        .resources
        .log()
        .sync(
            logFailure -> {
              if (logFailure == null) {
                write.run();
              } else {
                end(round.done(), 0, logFailure);
              }
            });
  }

  private @Nullable BasaltException tryWrite(int generations) {
    try {
      RegionView view = state.acquireView();
      try {
        if (generations > 0) {
          write(view, generations);
        }
      } finally {
        view.release();
      }
      publisher.publish();
      return state.closed ? state.notServing() : null;
    } catch (IOException | RuntimeException | Error e) {
      BasaltException cause = BasaltException.from(e);
      return new BasaltException(
          cause.code(), "Cannot flush region " + state.info + ": " + cause.getMessage(), e);
    }
  }

  private void write(RegionView view, int generations) throws IOException {
    Set<Memtable> flushing =
        state.locked(
            () ->
                state.generations.stream()
                    .skip(state.generations.size() - generations)
                    .flatMap(generation -> generation.memtables.values().stream())
                    .collect(Collectors.toSet()));
    // The entries of indexes were made on the promise that a flush drops what it can.
    boolean keepsVersions = holds.isHeld() && view.layout.indexes().isEmpty();
    try (Publisher.Output output = publisher.newOutput()) {
      for (Store store : view.stores) {
        List<Memtable> memtables =
            store.memtables().stream()
                .filter(memtable -> flushing.contains(memtable) && !memtable.isEmpty())
                .toList();
        if (memtables.isEmpty()) {
          continue;
        }
        long nowMillis = state.resources.clock().millis();
        Rewriter rewriter =
            keepsVersions
                ? Rewriter.keepingAll(store.family())
                : state.rewriterOf(store, false, 0, nowMillis);
        RowLookahead lookahead = memtables.get(0).sortForWalk();
        BooleanSupplier beforeEachRow =
            () -> {
              lookahead.passRow();
              return state.closed;
            };
        if (!output.write(
            new Store(store.family(), memtables, List.of()), rewriter, beforeEachRow)) {
          return;
        }
      }
      output.installFlush(generations);
    }
  }

  private void end(
      CompletableFuture<Boolean> done, int generations, @Nullable BasaltException cause) {
    if (cause != null && failure == null && !state.closed) {
      LOG.error("{}", cause.getMessage());
    }
    failure = state.closed ? null : cause;
    state.locked(() -> running = false);
    if (cause == null) {
      if (generations > 0) {
        state.afterRewrite.accept(Region.Rewrite.FLUSH);
      }
      afterFlush.run();
      done.complete(generations > 0);
    } else {
      done.completeExceptionally(cause);
    }
    startIfWanted();
  }
}
