package basalt.wire.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The replies of one connection. Those made during one turn of its network thread leave in one
 * write. It counts what the client has yet to read, so that work for such a client can wait.
 */
final class Outbox {
  private static final int BACKLOG_BYTES = 4 << 20;

  private final Channel channel;
  private final AtomicLong serverUnsentBytes;
  private final Runnable onDrained;
  private final AtomicLong unsentBytes = new AtomicLong();
  private @Nullable ByteBuf gathered;

  Outbox(Channel channel, AtomicLong serverUnsentBytes, Runnable onDrained) {
    this.channel = channel;
    this.serverUnsentBytes = serverUnsentBytes;
    this.onDrained = onDrained;
  }

  /** Any thread. */
  boolean isBacklogged() {
    return unsentBytes.get() > BACKLOG_BYTES;
  }

  /** Any thread. */
  long unsentBytes() {
    return unsentBytes.get();
  }

  /** Network thread only. The reply leaves at the next {@link #flush}. */
  void add(Reply reply) {
    int size = reply.sizeBytes();
    if (gathered != null && gathered.writableBytes() < size) {
      flush();
    }
    if (gathered == null) {
      gathered = GatherBuffers.take(channel.alloc(), size);
    }
    reply.writeTo(gathered);
  }

  /**
   * Any thread: encodes the reply now, and returns the step that sends it on the network thread.
   */
  Runnable prepare(Reply reply, List<ByteBuf> laterCells) {
    ByteBuf head = channel.alloc().ioBuffer(reply.sizeBytes());
    reply.writeTo(head);
    ByteBuf frame =
        laterCells.isEmpty()
            ? head
            : channel
                .alloc()
                .compositeDirectBuffer(laterCells.size() + 1)
                .addComponent(true, head)
                .addComponents(true, laterCells);
    int size = charge(frame);
    return () -> send(frame, size);
  }

  /** Network thread only. */
  void flush() {
    ByteBuf frames = gathered;
    if (frames != null) {
      gathered = null;
      send(frames, charge(frames));
    }
  }

  // By capacity, since that is what a client that does not read makes us hold.
  private int charge(ByteBuf frames) {
    unsentBytes.addAndGet(frames.capacity());
    serverUnsentBytes.addAndGet(frames.capacity());
    return frames.capacity();
  }

  private void send(ByteBuf frames, int charged) {
    channel
        .writeAndFlush(frames)
        .addListener(
            sent -> {
              serverUnsentBytes.addAndGet(-charged);
              long before = unsentBytes.getAndAdd(-charged);
              if (before > BACKLOG_BYTES && before - charged <= BACKLOG_BYTES) {
                onDrained.run();
              }
            });
  }
}
