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

  private final MemoryPool pool;
  private long usedBytes;
  private @Nullable FileChannel file;
  private long fileBytes;

  public Workspace(MemoryPool pool) {
    this.pool = pool;
  }

  public long usedBytes() {
    return usedBytes;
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
      ByteBuffer buffer = ByteBuffer.wrap(bytes, 0, length);
      while (buffer.hasRemaining()) {
        file.write(buffer, fileBytes + buffer.position());
      }
    } catch (IOException e) {
      throw new SqlFailure(SqlError.STORAGE, "Cannot write a temporary file: " + e, e);
    }
    pool.countSpill(length);
    fileBytes += length;
    return new Extent(fileBytes - length, length, checksum(bytes, length));
  }

  byte[] read(Extent extent) {
    ByteBuffer buffer = ByteBuffer.allocate(extent.length());
    try {
      int count = 0;
      while (buffer.hasRemaining() && count >= 0) {
        count = requireNonNull(file).read(buffer, extent.position() + buffer.position());
      }
    } catch (IOException e) {
      throw new SqlFailure(SqlError.STORAGE, "Cannot read a temporary file: " + e, e);
    }
    if (checksum(buffer.array(), extent.length()) != extent.checksum()) {
      throw SqlError.STORAGE.exception("A temporary file is damaged. Check the disk.");
    }
    return buffer.array();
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
