package basalt.storage.io;

import basalt.api.BasaltException;
import basalt.storage.Threads;
import java.io.IOException;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Small, independent pieces of file work. On a shared disk each is mostly waiting for a reply. */
public final class FileWork {
  private static final int THREADS = 8;

  /** One piece. */
  public interface Piece<T> {
    void run(T item) throws IOException;
  }

  private FileWork() {}

  /** Runs them side by side on a shared disk, and in order on any other. None outlasts the call. */
  public static <T> void forEach(Disk disk, Collection<T> items, Piece<T> piece)
      throws IOException {
    if (!disk.isShared() || items.size() < 2) {
      for (T item : items) {
        piece.run(item);
      }
      return;
    }
    ExecutorService threads = Executors.newFixedThreadPool(THREADS, Threads.named("files"));
    try {
      BasaltException.await(
          CompletableFuture.allOf(
              items.stream()
                  .map(item -> CompletableFuture.runAsync(() -> run(piece, item), threads))
                  .toArray(CompletableFuture<?>[]::new)));
    } finally {
      threads.shutdown();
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
