package basalt.wire.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.ArrayList;
import java.util.List;

/**
 * The buffers in which network threads build replies. Netty's pool keeps none this large for a
 * thread, and a socket nearly always takes one whole at once, so each thread reuses its last few.
 */
final class ThreadBuffers {
  static final int BYTES = 128 << 10;

  private static final int MAX_KEPT = 6;

  private static final FastThreadLocal<List<ByteBuf>> KEPT =
      new FastThreadLocal<>() {
        @Override
        protected List<ByteBuf> initialValue() {
          return new ArrayList<>();
        }

        @Override
        protected void onRemoval(List<ByteBuf> buffers) {
          buffers.forEach(ByteBuf::release);
        }
      };

  private ThreadBuffers() {}

  /** Returns an empty buffer with room for at least so much. Whoever sends it releases it. */
  static ByteBuf take(ByteBufAllocator pool, int bytes) {
    if (bytes > BYTES) {
      return pool.directBuffer(bytes, bytes);
    }
    List<ByteBuf> kept = KEPT.get();
    for (int i = 0; i < kept.size(); i++) {
      if (kept.get(i).refCnt() == 1) {
        return kept.get(i).clear().retain();
      }
    }
    ByteBuf buffer = pool.directBuffer(BYTES, BYTES);
    if (kept.size() == MAX_KEPT) {
      kept.remove(0).release();
    }
    kept.add(buffer);
    return buffer.retain();
  }
}
