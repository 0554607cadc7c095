package basalt.storage.file;

import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import java.io.Closeable;
import java.io.IOException;

/** A store file being written, which gathers short pieces into long writes. */
final class PageOutput implements Closeable {
  private static final int WRITE_BYTES = 256 << 10;

  /** Syncing as it goes keeps a large file from holding up the log's syncs all at once. */
  private static final int SYNC_BYTES = 8 << 20;

  private final Disk.Writer file;
  private final Encoder unwritten = new Encoder();
  private long writtenBytes;
  private long syncedBytes;

  PageOutput(Disk.Writer file) {
    this.file = file;
  }

  /** Returns the offset in the file of the next byte. */
  long position() {
    return writtenBytes + unwritten.size();
  }

  /** Returns where a few bytes can be added at the position. */
  Encoder unwritten() {
    return unwritten;
  }

  void put(byte[] bytes, int offset, int length) throws IOException {
    if (unwritten.size() + length > WRITE_BYTES) {
      drain();
    }
    if (length > WRITE_BYTES) {
      append(bytes, offset, length);
    } else {
      unwritten.putRaw(bytes, offset, length);
    }
  }

  /** Writes what is left, and syncs. */
  void finish() throws IOException {
    drain();
    file.finish();
  }

  private void drain() throws IOException {
    append(unwritten.array(), 0, unwritten.size());
    unwritten.truncate(0);
  }

  private void append(byte[] bytes, int offset, int length) throws IOException {
    if (writtenBytes - syncedBytes >= SYNC_BYTES) {
      file.startSync();
      syncedBytes = writtenBytes;
    }
    file.append(bytes, offset, length);
    writtenBytes += length;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
