package basalt.wire.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.DefaultMaxMessagesRecvByteBufAllocator;

/**
 * Gives a connection its thread's small buffer to read into, or a large one while it needs that. So
 * one read usually empties the socket, and small requests take nothing from the pool.
 */
final class ReceiveBuffers extends DefaultMaxMessagesRecvByteBufAllocator {
  private static final int LARGE_BYTES = 256 << 10;

  @Override
  public ExtendedHandle newHandle() {
    return new MaxMessageHandle() {
      private boolean wasBusy;

      @Override
      public int guess() {
        return wasBusy || totalBytesRead() >= ThreadBuffers.REQUEST_BYTES
            ? LARGE_BYTES
            : ThreadBuffers.REQUEST_BYTES;
      }

      @Override
      public ByteBuf allocate(ByteBufAllocator pool) {
        return ThreadBuffers.REQUESTS.take(pool, guess());
      }

      @Override
      public void readComplete() {
        if (totalBytesRead() > 0) {
          wasBusy = totalBytesRead() >= ThreadBuffers.REQUEST_BYTES;
        }
      }
    };
  }
}
