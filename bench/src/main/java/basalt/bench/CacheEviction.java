package basalt.bench;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Platform;
import java.io.File;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Keeps a folder's files out of Linux's cache, as on a machine with no memory to spare. */
final class CacheEviction implements AutoCloseable {
  private static final long INTERVAL_MILLIS = 20;
  private static final int O_RDONLY = 0;
  private static final int POSIX_FADV_DONTNEED = 4;

  private final NativeLibrary libc = NativeLibrary.getInstance(Platform.C_LIBRARY_NAME);
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

  private Future<?> evicting = new CompletableFuture<>();

  void start(Path folder) {
    evicting =
        thread.scheduleWithFixedDelay(
            () -> evict(folder.toFile()), 0, INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** A file may be deleted at any moment. */
  private void evict(File file) {
    File[] children = file.listFiles();
    if (children != null) {
      for (File child : children) {
        evict(child);
      }
      return;
    }
    int descriptor = call("open", file.getPath(), O_RDONLY);
    if (descriptor >= 0) {
      int error = call("posix_fadvise", descriptor, 0L, 0L, POSIX_FADV_DONTNEED);
      call("close", descriptor);
      Meter.check(error == 0, "Linux refuses to evict a file");
    }
  }

  private int call(String function, Object... arguments) {
    return libc.getFunction(function).invokeInt(arguments);
  }

  @Override
  public void close() {
    boolean hasFailed = evicting.isDone();
    thread.shutdown();
    Meter.check(!hasFailed, "files were left in the system's cache");
  }
}
