package basalt.wire.rpc;

import basalt.api.Bytes;
import basalt.runtime.Budget;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/**
 * Cuts a byte stream into length-prefixed frames. Memory grows with the bytes that arrive, not with
 * the length that a frame claims, and counts against the server's budget.
 */
final class FrameReader {
  /** Enough of a refused frame to find its call id. */
  private static final int HEAD_BYTES = 16;

  private static final int SMALL_BYTES = 64 << 10;

  /** Receives frames. */
  interface Listener {
    int maxFrameBytes();

    void onFrame(byte[] frame);

    /** Gets the first bytes of a frame that is too large, or that there is no memory for now. */
    void onRefused(byte[] head, int frameBytes);
  }

  private final Listener listener;
  private final Budget budget;
  private final long largeFramesLimit;
  private int lengthBytesRead;
  private int length;
  private int received;
  private boolean discarding;
  private byte[] partial = Bytes.EMPTY.array();

  FrameReader(Listener listener, Budget budget) {
    this.listener = listener;
    this.budget = budget;
    // Large frames never take it all, so that they cannot shut out small ones.
    this.largeFramesLimit = budget.limitBytes() - budget.limitBytes() / 4;
  }

  boolean isInsideFrame() {
    return lengthBytesRead > 0;
  }

  /** Consumes some of the input, and delivers one frame at most. */
  void read(ByteBuf in) {
    while (lengthBytesRead < Integer.BYTES) {
      if (!in.isReadable()) {
        return;
      }
      length = length << 8 | in.readUnsignedByte();
      lengthBytesRead++;
    }
    if (length < 0) {
      throw new FatalConnectionException("A frame has the length " + length + ".");
    }
    int count = Math.min(in.readableBytes(), length - received);
    if (discarding) {
      in.skipBytes(count);
      received += count;
      endIfComplete();
    } else if (received == 0 && count == length && length <= listener.maxFrameBytes()) {
      byte[] frame = new byte[length];
      in.readBytes(frame);
      lengthBytesRead = 0;
      listener.onFrame(frame);
    } else {
      accumulate(in, received < HEAD_BYTES ? Math.min(count, HEAD_BYTES - received) : count);
    }
  }

  private void accumulate(ByteBuf in, int count) {
    if (received + count > partial.length) {
      int capacity =
          (int)
              Math.min(
                  length, Math.max(received + count, Math.max(4L * partial.length, SMALL_BYTES)));
      if (capacity <= SMALL_BYTES) {
        budget.add(capacity - partial.length);
      } else if (!budget.tryTake(capacity - partial.length, Math.max(largeFramesLimit, length))) {
        refuse();
        return;
      }
      partial = Arrays.copyOf(partial, capacity);
    }
    in.readBytes(partial, received, count);
    received += count;
    if (received >= HEAD_BYTES && length > listener.maxFrameBytes()) {
      refuse();
    } else if (received == length) {
      byte[] frame = partial;
      release();
      endIfComplete();
      listener.onFrame(frame);
    }
  }

  private void refuse() {
    byte[] head = Arrays.copyOf(partial, HEAD_BYTES);
    release();
    discarding = true;
    listener.onRefused(head, length);
  }

  private void endIfComplete() {
    if (received == length) {
      lengthBytesRead = 0;
      received = 0;
      discarding = false;
    }
  }

  /** Whether the frame being read can never be accepted. */
  boolean isOversized() {
    return lengthBytesRead == Integer.BYTES && length > listener.maxFrameBytes();
  }

  void release() {
    budget.release(partial.length);
    partial = Bytes.EMPTY.array();
  }
}
