package basalt.gateway.thrift;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.gateway.rows.CallMemory;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.thrift.TBaseHelper;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one call and its reply. It refuses a call that is too long before reading it. One
 * for which there is no memory is read to its end and not kept, so the connection can go on.
 */
final class MessageStream extends TTransport {
  /** A name that announces no more than this may be read with no memory for it. */
  private static final int SMALL_BYTES = 64 << 10;

  /** Takes the protocol past a value that it was about to make room for. */
  private static final class Skipped extends TTransportException {
    private static final long serialVersionUID = 1;
  }

  /** What the protocol is about to read. */
  private enum Ahead {
    NAME,
    BINARY,
    ITEMS
  }

  private final InputStream in;
  private final OutputStream out;
  private final int maxBytes;
  private final CallMemory.Claim claim;
  private int readBytes;
  private long writtenBytes;
  private Ahead ahead = Ahead.NAME;
  private @Nullable BasaltException refusal;

  MessageStream(InputStream in, OutputStream out, int maxBytes, CallMemory.Claim claim) {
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

  /** Returns why the call has not been kept, if it has not. */
  @Nullable BasaltException refusal() {
    return refusal;
  }

  /** Claims memory for a part of the call. Returns false if the call is not being kept. */
  boolean keeps(long bytes) {
    if (refusal == null) {
      try {
        claim.add(bytes);
      } catch (BasaltException e) {
        refusal = e;
        claim.close();
      }
    }
    return refusal == null;
  }

  /** Returns nothing if the call is not being kept. */
  Bytes readBinary(TProtocol protocol) throws TException {
    ahead = Ahead.BINARY;
    try {
      return Bytes.wrap(TBaseHelper.byteBufferToByteArray(protocol.readBinary()));
    } catch (Skipped e) {
      return Bytes.EMPTY;
    } finally {
      ahead = Ahead.NAME;
    }
  }

  /** Reads the start of a list or map. */
  interface Start<T> {
    T read() throws TException;
  }

  /** However many items it announces, they claim their memory one by one. */
  <T> T readStart(Start<T> start) throws TException {
    ahead = Ahead.ITEMS;
    try {
      return start.read();
    } finally {
      ahead = Ahead.NAME;
    }
  }

  /** The protocol calls this before it makes room for a string or a list. */
  @Override
  public void checkReadBytesAvailable(long bytes) throws TTransportException {
    checkSize(readBytes + bytes);
    if (ahead == Ahead.ITEMS || keeps(bytes)) {
      return;
    }
    if (ahead == Ahead.BINARY) {
      skip((int) bytes);
      throw new Skipped();
    }
    if (bytes > SMALL_BYTES) {
      throw requireNonNull(refusal);
    }
  }

  private void skip(int bytes) throws TTransportException {
    try {
      in.skipNBytes(bytes);
      readBytes += bytes;
    } catch (IOException e) {
      throw new TTransportException(e);
    }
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
