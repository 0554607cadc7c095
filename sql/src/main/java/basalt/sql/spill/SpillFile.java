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
import java.util.function.IntConsumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file of pages, made at the first write. It has no name once it is open, so not even a
 * killed process leaves it behind. One thread at a time.
 */
final class SpillFile implements AutoCloseable {
  /** The JDK copies through a native buffer of each transfer's size, and keeps it per thread. */
  private static final int MAX_TRANSFER_BYTES = 256 << 10;

  /** Where a page is in the file. */
  record Extent(long position, int length, int checksum) {}

  private final IntConsumer beforeWrite;
  private @Nullable FileChannel file;
  private long sizeBytes;

  /** Takes what is told the size of each write, and may refuse it. */
  SpillFile(IntConsumer beforeWrite) {
    this.beforeWrite = beforeWrite;
  }

  long sizeBytes() {
    return sizeBytes;
  }

  Extent write(byte[] bytes, int length) {
    beforeWrite.accept(length);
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
        done += file.write(slice(bytes, done, length), sizeBytes + done);
      }
    } catch (IOException e) {
      throw new SqlFailure(SqlError.STORAGE, "Cannot write a temporary file: " + e, e);
    }

    sizeBytes += length;
    return new Extent(sizeBytes - length, length, checksum(bytes, length));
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

  @Override
  public void close() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
