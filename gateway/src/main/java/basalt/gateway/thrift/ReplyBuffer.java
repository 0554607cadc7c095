package basalt.gateway.thrift;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** Gathers the many small writes of a reply. Unlike the JDK's buffer, it takes no lock for each. */
final class ReplyBuffer extends OutputStream {
  private static final int FIRST_BYTES = 4 << 10;
  private static final int MAX_BYTES = 64 << 10;

  private final OutputStream out;
  private byte[] buffer = new byte[FIRST_BYTES];
  private int size;

  ReplyBuffer(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (length > MAX_BYTES - size) {
      drain();
    }
    if (length > MAX_BYTES) {
      out.write(bytes, offset, length);
      return;
    }
    if (length > buffer.length - size) {
      buffer = Arrays.copyOf(buffer, Math.min(MAX_BYTES, 2 * (size + length)));
    }
    System.arraycopy(bytes, offset, buffer, size, length);
    size += length;
  }

  @Override
  public void flush() throws IOException {
    drain();
    out.flush();
  }

  private void drain() throws IOException {
    out.write(buffer, 0, size);
    size = 0;
  }
}
