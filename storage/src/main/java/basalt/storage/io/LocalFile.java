package basalt.storage.io;

import basalt.runtime.Clock;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.ClosedChannelException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.util.List;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/**
 * An open local file. A plain {@code FileChannel} closes itself for all threads when one of them is
 * interrupted. An asynchronous channel does not, and here it runs on the calling thread.
 */
final class LocalFile implements Disk.Reader, Disk.Writer {
  /** The JDK copies through a native buffer of each transfer's size, and keeps it per thread. */
  private static final int MAX_TRANSFER_BYTES = 256 << 10;

  private static final ExecutorService CALLING_THREAD = new CallingThread();

  private final AsynchronousFileChannel channel;
  private final Path path;
  private final Clock clock;
  private final Executor syncing;
  private final ReadPace pace = new ReadPace();
  private long writePosition;
  private CompletableFuture<?> startedSync = CompletableFuture.completedFuture(true);

  LocalFile(
      Clock clock,
      Executor syncing,
      Path path,
      Set<OpenOption> options,
      FileAttribute<?>... attributes)
      throws IOException {
    this.clock = clock;
    this.syncing = syncing;
    this.path = path;
    channel = AsynchronousFileChannel.open(path, options, CALLING_THREAD, attributes);
  }

  @Override
  public long size() throws IOException {
    return channel.size();
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) throws IOException {
    long startNanos = clock.nanos();
    for (int done = 0; done < length; ) {
      int count = readSome(slice(into, offset + done, length - done), position + done);
      if (count < 0) {
        throw new EOFException("The file ends at " + (position + done) + ".");
      }
      done += count;
    }
    pace.record(clock.nanos() - startNanos, length);
  }

  /** The system reports a bad sector as a failed read. */
  private int readSome(ByteBuffer into, long position) throws IOException {
    try {
      return result(channel.read(into, position));
    } catch (ClosedChannelException e) {
      throw e;
    } catch (IOException e) {
      throw Format.damaged(
          "File", path.toString(), position, "reading it fails: " + e.getMessage());
    }
  }

  @Override
  public boolean isQuick() {
    return pace.isQuick();
  }

  @Override
  public void append(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      int count = result(channel.write(slice(bytes, offset + done, length - done), writePosition));
      writePosition += count;
      done += count;
    }
  }

  @Override
  public void sync() throws IOException {
    awaitStartedSync();
    channel.force(false);
  }

  @Override
  public void startSync() throws IOException {
    awaitStartedSync();
    startedSync =
        CompletableFuture.runAsync(
            () -> {
              try {
                channel.force(false);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            },
            syncing);
  }

  /** The kernel reports a failed write to one sync only, so that one's outcome must not be lost. */
  private void awaitStartedSync() throws IOException {
    try {
      startedSync.join();
    } catch (CompletionException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  static void syncFolder(Path folder) throws IOException {
    try (AsynchronousFileChannel handle =
        AsynchronousFileChannel.open(folder, Set.of(StandardOpenOption.READ), CALLING_THREAD)) {
      handle.force(true);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private static ByteBuffer slice(byte[] bytes, int offset, int length) {
    return ByteBuffer.wrap(bytes, offset, Math.min(length, MAX_TRANSFER_BYTES));
  }

  private static int result(Future<Integer> finished) throws IOException {
    try {
      return finished.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
    } catch (InterruptedException e) {
      throw new IllegalStateException("A finished transfer cannot be waited for.", e);
    }
  }

  private static final class CallingThread extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }
}
