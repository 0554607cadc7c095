package basalt.server.index;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.runtime.Clock;
import basalt.runtime.WouldBlock;
import basalt.storage.index.EntrySender;
import basalt.storage.index.Preparation;
import basalt.storage.log.Commit;
import basalt.storage.region.Region;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The writes of one request to regions with global indexes. One thread at a time.
 *
 * <p>A write whose entries are on other nodes must wait for them. If its result is known without
 * storing it, as a put's is, it is put off to the end of the request, so that the entries of the
 * whole batch travel together. Writes to one row keep their order.
 */
public final class IndexedWrites {
  /** Rows that other writers keep changing may need new entries again and again. */
  private static final long MAX_NANOS = TimeUnit.SECONDS.toNanos(20);

  private record Waiting(Region region, Write write, Preparation preparation) {}

  private final Commit commit;
  private final EntrySender sender;
  private final Executor workers;
  private final List<Lock> rowLocks;
  private final Clock clock;
  private final List<Waiting> waiting = new ArrayList<>();
  private final Set<Bytes> waitingRows = new HashSet<>();

  /** Why writes that were said to be applied are not. */
  private @Nullable BasaltException failure;

  IndexedWrites(
      Commit commit, EntrySender sender, Executor workers, List<Lock> rowLocks, Clock clock) {
    this.clock = clock;
    this.commit = commit;
    this.sender = sender;
    this.workers = workers;
    this.rowLocks = rowLocks;
  }

  /** Works as {@link Region#write} does. */
  public WriteResult write(Region region, Write write, Nonce nonce, boolean mayBlock) {
    boolean isBehind = !waiting.isEmpty() && rowsOf(write).anyMatch(waitingRows::contains);
    // A unique index may refuse the write, so its result is not known beforehand.
    boolean mayBeRefused = region.indexes().hasUnique();
    if (mayBeRefused) {
      requireBlocking(mayBlock);
    }
    if (!write.isSafeToRepeat() || write.mutations().isEmpty() || mayBeRefused) {
      if (isBehind) {
        requireBlocking(mayBlock);
        storeWaiting();
      }
      return storeNow(region, write, nonce, mayBlock);
    }
    Preparation preparation = new Preparation();
    preparation.setRehearsal(isBehind);
    if (region.write(write, nonce, commit, mayBlock, preparation) == null) {
      preparation.setRehearsal(false);
      waiting.add(new Waiting(region, write, preparation));
      rowsOf(write).forEach(waitingRows::add);
    }
    return WriteResult.APPLIED;
  }

  private WriteResult storeNow(Region region, Write write, Nonce nonce, boolean mayBlock) {
    if (failure != null) {
      throw failure;
    }
    try (Preparation preparation = new Preparation()) {
      WriteResult result = region.write(write, nonce, commit, mayBlock, preparation);
      if (result != null) {
        return result;
      }
      requireBlocking(mayBlock);
      // Increments of one indexed counter take turns, or all would prepare the same next value.
      Lock turn =
          rowLocks.get(Math.floorMod(write.mutations().get(0).row().hashCode(), rowLocks.size()));
      boolean isFirst = turn.tryLock();
      if (!isFirst) {
        turn.lock();
      }
      try {
        for (long startNanos = clock.nanos(); result == null; isFirst = true) {
          if (isFirst) {
            deliver(List.of(preparation), startNanos);
          }
          result = region.write(write, nonce, commit, true, preparation);
        }
        return result;
      } finally {
        turn.unlock();
      }
    }
  }

  /** Calls back once the writes that were put off have joined the commit, or with why not. */
  public void finish(Consumer<@Nullable BasaltException> callback) {
    if (waiting.isEmpty()) {
      callback.accept(failure);
      return;
    }
    try {
      workers.execute(
          () -> {
            storeWaiting();
            callback.accept(failure);
          });
    } catch (RejectedExecutionException e) {
      abandon();
      callback.accept(ErrorCode.OVERLOADED.exception("Too many writes are waiting for indexes."));
    }
  }

  private void storeWaiting() {
    try {
      for (long startNanos = clock.nanos(); !waiting.isEmpty(); ) {
        deliver(waiting.stream().map(Waiting::preparation).toList(), startNanos);
        waitingRows.clear();
        List<Waiting> left = new ArrayList<>();
        for (Waiting next : waiting) {
          if (rowsOf(next.write()).noneMatch(waitingRows::contains)
              && next.region().write(next.write(), Nonce.NONE, commit, true, next.preparation())
                  != null) {
            next.preparation().close();
          } else {
            left.add(next);
            rowsOf(next.write()).forEach(waitingRows::add);
          }
        }
        waiting.clear();
        waiting.addAll(left);
      }
    } catch (RuntimeException | Error e) {
      failure = BasaltException.from(e);
      abandon();
    }
  }

  private void abandon() {
    waiting.forEach(next -> next.preparation().close());
    waiting.clear();
    waitingRows.clear();
  }

  private void deliver(List<Preparation> preparations, long startNanos) {
    if (clock.nanos() - startNanos > MAX_NANOS) {
      throw ErrorCode.OVERLOADED.exception(
          "Other writes keep changing the indexed columns of a row. Try again.");
    }
    Preparation.fulfil(preparations, sender);
  }

  private static Stream<Bytes> rowsOf(Write write) {
    return Stream.concat(
        write.mutations().stream().map(Mutation::row),
        write.conditions().stream().map(Condition::row));
  }

  private static void requireBlocking(boolean mayBlock) {
    if (!mayBlock) {
      throw WouldBlock.SIGNAL;
    }
  }
}
