package basalt.wire.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.concurrent.FastThreadLocal;

/**
 * The buffers in which network threads gather replies. Netty's pool keeps none this large for a
 * thread, and a socket nearly always takes one whole at once, so each thread reuses its last.
 */
final class GatherBuffers {
  private static final int BYTES = 256 << 10;

  private static final FastThreadLocal<ByteBuf> LAST =
      new FastThreadLocal<>() {
        @Override
        protected void onRemoval(ByteBuf buffer) {
          buffer.release();
        }
      };

  private GatherBuffers() {}

  /** Returns an empty buffer with room for at least so much. Whoever sends it releases it. */
  static ByteBuf take(ByteBufAllocator pool, int bytes) {
    if (bytes > BYTES) {
      return pool.ioBuffer(bytes);
    }
    ByteBuf buffer = LAST.getIfExists();
    if (buffer == null || buffer.refCnt() > 1) {
      LAST.remove();
      buffer = pool.ioBuffer(BYTES, BYTES);
      LAST.set(buffer);
    }
    return buffer.clear().retain();
  }
}
