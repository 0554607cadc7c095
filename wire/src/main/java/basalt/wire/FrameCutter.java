package basalt.wire;

import basalt.api.Bytes;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a byte stream into frames that each follow their length, in four bytes. Memory grows with
 * the bytes that arrive, not with the length that a frame claims. One thread at a time.
 */
public final class FrameCutter {
  /** Enough of a dropped frame to find its call id. */
  private static final int HEAD_BYTES = 16;

  /** What one protocol allows. */
  public interface Rules {
    /**
     * Returns false to drop a frame of this length, or throws if the stream cannot go on. It may be
     * asked again.
     */
    boolean accepts(int frameBytes);

    /**
     * Returns false to drop a frame that is arriving in pieces, rather than give it a larger array.
     */
    default boolean mayGrow(int frameBytes, int heldBytes, int wantedBytes) {
      return true;
    }

    /** Hears that the cutter no longer holds the array that it was allowed. */
    default void onReleased(int heldBytes) {}

    /** Gets the first bytes of a frame whose others will be skipped. */
    default void onDropped(byte[] head, int frameBytes) {}
  }

  private final Rules rules;
  private final int trustedBytes;
  private int lengthBytesRead;
  private int length;
  private int received;
  private boolean isDropping;
  private byte[] partial = Bytes.EMPTY.array();

  /** Takes how large a frame's first array may be, on the word of its length alone. */
  public FrameCutter(Rules rules, int trustedBytes) {
    this.rules = rules;
    this.trustedBytes = trustedBytes;
  }

  public boolean isInsideFrame() {
    return lengthBytesRead > 0;
  }

  /** Returns the length of the frame that is arriving, or 0 if that is not known. */
  public int frameBytes() {
    return lengthBytesRead == Integer.BYTES ? length : 0;
  }

  /** Consumes some of the input, and returns a frame if that completes one. */
  public byte @Nullable [] read(ByteBuf in) {
    for (; lengthBytesRead < Integer.BYTES; lengthBytesRead++) {
      if (!in.isReadable()) {
        return null;
      }
      length = length << 8 | in.readUnsignedByte();
    }
    boolean isAccepted = rules.accepts(length);
    int count = Math.min(in.readableBytes(), length - received);
    byte[] frame = null;
    if (isDropping) {
      in.skipBytes(count);
      received += count;
    } else if (count == length && isAccepted) {
      frame = new byte[length];
      in.readBytes(frame);
      received = length;
    } else if (!gather(in, received < HEAD_BYTES ? Math.min(count, HEAD_BYTES - received) : count)
        || (!isAccepted && received >= Math.min(length, HEAD_BYTES))) {
      byte[] head = Arrays.copyOf(partial, HEAD_BYTES);
      release();
      isDropping = true;
      rules.onDropped(head, length);
    } else if (received == length) {
      frame = partial;
      release();
    }
    if (received == length) {
      lengthBytesRead = 0;
      received = 0;
      isDropping = false;
    }
    return frame;
  }

  /** Consumes so many bytes, and returns whether there was room for them. */
  private boolean gather(ByteBuf in, int count) {
    int from = received;
    received += count;
    if (received > partial.length) {
      int capacity =
          (int) Math.min(length, Math.max(received, Math.max(4L * partial.length, trustedBytes)));
      if (!rules.mayGrow(length, partial.length, capacity)) {
        in.skipBytes(count);
        return false;
      }
      partial = Arrays.copyOf(partial, capacity);
    }
    in.readBytes(partial, from, count);
    return true;
  }

  /** Lets go of the frame that is arriving. */
  public void release() {
    rules.onReleased(partial.length);
    partial = Bytes.EMPTY.array();
  }
}
