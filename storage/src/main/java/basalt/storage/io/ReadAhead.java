package basalt.storage.io;

import java.io.IOException;

/** Reads a file in large pieces, for a caller that walks it in small ones. One thread at a time. */
public final class ReadAhead implements Disk.Reader {
  private static final int WINDOW_BYTES = 4 << 20;

  private final Disk.Reader file;
  private final long size;
  private final byte[] window;
  private long windowStart;
  private long windowEnd;

  /** Takes the file's size, and how much of it to read at once. */
  public ReadAhead(Disk.Reader file, long size, int windowBytes) {
    this.file = file;
    this.size = size;
    window = new byte[(int) Math.min(size, windowBytes)];
  }

  public static Disk.Reader open(Disk disk, String path) throws IOException {
    Disk.Reader file = disk.open(path);
    try {
      return new ReadAhead(file, file.size(), WINDOW_BYTES);
    } catch (IOException e) {
      file.close();
      throw e;
    }
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void read(long position, byte[] into, int offset, int length) throws IOException {
    if (length > window.length || position + length > size) {
      file.read(position, into, offset, length);
      return;
    }
    if (position < windowStart || position + length > windowEnd) {
      int count = (int) Math.min(window.length, size - position);
      windowEnd = 0;
      file.read(position, window, 0, count);
      windowStart = position;
      windowEnd = position + count;
    }
    System.arraycopy(window, (int) (position - windowStart), into, offset, length);
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
