package basalt.wire.client;

import basalt.api.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.CorruptedFrameException;
import java.util.Arrays;
import java.util.List;

/**
 * Copies each length-prefixed reply into its own array as it arrives. Netty's decoder would first
 * gather it outside the heap, which costs a scan a quarter of the client's time.
 */
final class ReplyFrames extends ByteToMessageDecoder {
  /** A page of a scan fits. Past this, memory follows what arrives: the length may be garbage. */
  static final int TRUSTED_BYTES = 4 << 20;

  /** Nothing longer is sure to fit an array. */
  private static final int MAX_BYTES = Integer.MAX_VALUE - 64 - Integer.BYTES;

  private static final int BETWEEN_FRAMES = -1;

  private int length = BETWEEN_FRAMES;
  private byte[] frame = Bytes.EMPTY.array();
  private int received;

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (length == BETWEEN_FRAMES) {
      if (in.readableBytes() < Integer.BYTES) {
        return;
      }
      begin(in.readInt());
    } else if (received == frame.length) {
      frame = Arrays.copyOf(frame, (int) Math.min(length, 2L * received));
    }
    int count = Math.min(in.readableBytes(), frame.length - received);
    in.readBytes(frame, received, count);
    received += count;
    if (received == length) {
      out.add(frame);
      length = BETWEEN_FRAMES;
      frame = Bytes.EMPTY.array();
    }
  }

  private void begin(int claimedLength) {
    if (claimedLength < 0 || claimedLength > MAX_BYTES) {
      throw new CorruptedFrameException("a reply has the length " + claimedLength + ".");
    }
    frame = new byte[Math.min(claimedLength, TRUSTED_BYTES)];
    length = claimedLength;
    received = 0;
  }
}
