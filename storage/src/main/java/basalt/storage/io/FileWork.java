package basalt.storage.io;

import basalt.api.BasaltException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;

/** Small, independent pieces of file work. On a shared disk each is mostly waiting for a reply. */
public final class FileWork {
  private static final int THREADS = 8;

  /** One piece. */
  public interface Piece<T> {
    void run(T item) throws IOException;
  }

  private FileWork() {}

  /**
   * Runs them side by side if the disk has threads for that, or else in order. None outlasts the
   * call.
   */
  public static <T> void forEach(Disk disk, Collection<T> items, Piece<T> piece)
      throws IOException {
    Optional<Executor> threads = items.size() < 2 ? Optional.empty() : disk.waitingThreads();
    if (threads.isEmpty()) {
      for (T item : items) {
        piece.run(item);
      }
      return;
    }
    Semaphore turns = new Semaphore(THREADS);
    List<CompletableFuture<?>> started = new ArrayList<>();
    try {
      for (T item : items) {
        turns.acquireUninterruptibly();
        started.add(
            CompletableFuture.runAsync(() -> run(piece, item), threads.get())
                .whenComplete((done, failure) -> turns.release()));
      }
    } finally {
      BasaltException.await(CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new)));
    }
  }

  private static <T> void run(Piece<T> piece, T item) {
    try {
      piece.run(item);
    } catch (IOException e) {
      throw BasaltException.from(e);
    }
  }
}
