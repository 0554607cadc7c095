package basalt.sql.spill;

import static java.util.Objects.requireNonNull;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** The memory and the temporary file of one statement. One thread at a time. */
public final class Workspace implements AutoCloseable {
  /** Less than this is not worth a spill, or a word with the pool. */
  static final int GRAIN_BYTES = 64 << 10;

  /** So that a runaway join cannot fill the disk. */
  private static final long MAX_FILE_BYTES = 16L << 30;

  /** The JDK copies through a native buffer of each transfer's size, and keeps it per thread. */
  private static final int MAX_TRANSFER_BYTES = 256 << 10;

  private final StatementMemory pool;
  private long usedBytes;
  private @Nullable FileChannel file;
  private long fileBytes;
  private boolean hasSorter;

  public Workspace(StatementMemory pool) {
    this.pool = pool;
  }

  public long usedBytes() {
    return usedBytes;
  }

  public boolean hasSorter() {
    return hasSorter;
  }

  void noteSorter() {
    hasSorter = true;
  }

  public Claim claim() {
    return new Claim();
  }

  /** What one operator holds in memory. */
  public final class Claim {
    private long countedBytes;
    private boolean isAllowed = true;

    private Claim() {}

    /** Says how much it holds now. If this returns false, it must spill or stop growing. */
    public boolean holds(long bytes) {
      if (bytes - countedBytes >= GRAIN_BYTES || bytes < countedBytes) {
        long change = bytes - countedBytes;
        countedBytes = bytes;
        usedBytes += change;
        isAllowed = pool.take(change, usedBytes) || bytes < 4 * GRAIN_BYTES;
      }
      return isAllowed;
    }

    public void release() {
      holds(0);
    }
  }

  /** Where some bytes are in the file. */
  record Extent(long position, int length, int checksum) {}

  Extent write(byte[] bytes, int length) {
    if (fileBytes + length > MAX_FILE_BYTES) {
      throw SqlError.LIMIT.exception(
          "The statement needs over %d GB of temporary space.", MAX_FILE_BYTES >> 30);
    }
    try {
      if (file == null) {
        file =
            FileChannel.open(
                Files.createTempFile("basalt-sql-", ".spill"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
      }
      for (int done = 0; done < length; ) {
        done += file.write(slice(bytes, done, length), fileBytes + done);
      }
    } catch (IOException e) {
      throw new SqlFailure(SqlError.STORAGE, "Cannot write a temporary file: " + e, e);
    }
    pool.countSpill(length);
    fileBytes += length;
    return new Extent(fileBytes - length, length, checksum(bytes, length));
  }

  byte[] read(Extent extent) {
    byte[] bytes = new byte[extent.length()];
    try {
      for (int done = 0, count = 0; done < bytes.length && count >= 0; done += count) {
        count =
            requireNonNull(file).read(slice(bytes, done, bytes.length), extent.position() + done);
      }
    } catch (IOException e) {
      throw new SqlFailure(SqlError.STORAGE, "Cannot read a temporary file: " + e, e);
    }
    if (checksum(bytes, extent.length()) != extent.checksum()) {
      throw SqlError.STORAGE.exception("A temporary file is damaged. Check the disk.");
    }
    return bytes;
  }

  private static ByteBuffer slice(byte[] bytes, int from, int to) {
    return ByteBuffer.wrap(bytes, from, Math.min(to - from, MAX_TRANSFER_BYTES));
  }

  private static int checksum(byte[] bytes, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, 0, length);
    return (int) checksum.getValue();
  }

  /** Gives back all memory and deletes the file. Nothing that was made in it may be used again. */
  @Override
  public void close() {
    if (usedBytes != 0) {
      pool.take(-usedBytes, 0);
      usedBytes = 0;
    }
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
