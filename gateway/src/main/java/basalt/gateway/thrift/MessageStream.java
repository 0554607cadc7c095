package basalt.gateway.thrift;

import basalt.api.ErrorCode;
import basalt.gateway.rows.Allowance;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/** The bytes of one call and its reply. It refuses a call that is too long before reading it. */
final class MessageStream extends TTransport {
  private final InputStream in;
  private final OutputStream out;
  private final int maxBytes;
  private final Allowance.Claim claim;
  private int readBytes;
  private long writtenBytes;

  MessageStream(InputStream in, OutputStream out, int maxBytes, Allowance.Claim claim) {
    this.in = in;
    this.out = out;
    this.maxBytes = maxBytes;
    this.claim = claim;
  }

  int readBytes() {
    return readBytes;
  }

  long writtenBytes() {
    return writtenBytes;
  }

  /** The protocol calls this before it makes room for a string or a list. */
  @Override
  public void checkReadBytesAvailable(long bytes) {
    checkSize(readBytes + bytes);
    claim.add(bytes);
  }

  void checkSize(long bytes) {
    if (bytes > maxBytes) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The call is over the %d bytes of gateway.max.message.size, or is not Thrift.", maxBytes);
    }
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws TTransportException {
    checkSize((long) readBytes + length);
    try {
      int count = in.read(buffer, offset, length);
      readBytes += Math.max(0, count);
      return count;
    } catch (IOException e) {
      throw new TTransportException(e);
    }
  }

  @Override
  public void write(byte[] buffer, int offset, int length) throws TTransportException {
    writtenBytes += length;
    try {
      out.write(buffer, offset, length);
    } catch (IOException e) {
      throw new TTransportException(e);
    }
  }

  @Override
  public TConfiguration getConfiguration() {
    return TConfiguration.DEFAULT;
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  // The socket is the connection's, and each message has a stream of its own.

  @Override
  public void open() {}

  @Override
  public void close() {}

  @Override
  public void updateKnownMessageSize(long size) {}

  @Override
  public void resetMessageSizeAndConsumedBytes(long size) {}
}
