package basalt.wire.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.ArrayList;
import java.util.List;

/**
 * Buffers that each network thread reuses. One is nearly always free again within the turn that
 * took it, and finding it here costs a fraction of asking Netty's pool.
 */
final class ThreadBuffers {
  static final int REPLY_BYTES = 128 << 10;
  static final int REQUEST_BYTES = 16 << 10;
  static final ThreadBuffers REPLIES = new ThreadBuffers(REPLY_BYTES);
  static final ThreadBuffers REQUESTS = new ThreadBuffers(REQUEST_BYTES);
  private static final int MAX_KEPT = 6;

  private final int keptBytes;
  private final FastThreadLocal<List<ByteBuf>> keptByThread =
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

  private ThreadBuffers(int keptBytes) {
    this.keptBytes = keptBytes;
  }

  /** Returns an empty buffer with room for at least so much. Whoever uses it up releases it. */
  ByteBuf take(ByteBufAllocator pool, int bytes) {
    if (bytes > keptBytes) {
      return pool.directBuffer(bytes, bytes);
    }
    List<ByteBuf> kept = keptByThread.get();
    for (int i = 0; i < kept.size(); i++) {
      if (kept.get(i).refCnt() == 1) {
        return kept.get(i).clear().retain();
      }
    }
    ByteBuf buffer = pool.directBuffer(keptBytes, keptBytes);
    if (kept.size() == MAX_KEPT) {
      kept.remove(0).release();
    }
    kept.add(buffer);
    return buffer.retain();
  }
}
