package basalt.wire.rpc;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The replies of one connection. Those made during one turn of its network thread leave in one
 * write. It counts what the client has yet to read, so that work for such a client can wait.
 */
final class Outbox {
  private static final int BACKLOG_BYTES = 4 << 20;

  /** A reply up to this size is copied to join others. A longer one leaves in its own buffers. */
  private static final int MAX_GATHERED_BYTES = 16 << 10;

  /** Replies leave before the turn ends once they have this size, while they are in the cache. */
  private static final int EAGER_BYTES = 96 << 10;

  private final Channel channel;
  private final AtomicLong serverUnsentBytes;
  private final Runnable onDrained;
  private final AtomicLong unsentBytes = new AtomicLong();
  private @Nullable ByteBuf gathered;
  private List<ByteBuf> unflushed = new ArrayList<>();
  private long unflushedBytes;

  /** How many buffers Netty has yet to send. */
  private int queued;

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

  /** Network thread only. The reply leaves by the next {@link #flush}. */
  void add(Reply reply) {
    int size = reply.sizeBytes();
    if (size > MAX_GATHERED_BYTES) {
      prepare(reply).run();
      return;
    }
    if (gathered != null && gathered.writableBytes() < size) {
      flush();
    }
    if (gathered == null) {
      gathered = ThreadBuffers.REPLIES.take(channel.alloc(), size);
    }
    reply.moveTo(gathered);
  }

  /** Any thread: counts the reply now, and returns the step that adds it on the network thread. */
  Runnable prepare(Reply reply) {
    List<ByteBuf> frame = reply.toBuffers(channel.alloc());
    frame.forEach(this::charge);
    return () -> {
      frame.forEach(this::hold);
      if (unflushedBytes >= EAGER_BYTES) {
        flush();
      }
    };
  }

  /** Network thread only. */
  void flush() {
    ByteBuf frames = gathered;
    if (frames != null) {
      gathered = null;
      charge(frames);
      hold(frames);
    }
    if (unflushed.isEmpty()) {
      return;
    }
    List<ByteBuf> buffers = unflushed;
    unflushed = new ArrayList<>();
    unflushedBytes = 0;
    if (queued == 0) {
      DirectWrites.attempt(channel, buffers);
    }
    for (ByteBuf buffer : buffers) {
      if (buffer.isReadable()) {
        queue(buffer);
      } else {
        discharge(buffer.capacity());
        buffer.release();
      }
    }
    if (queued > 0) {
      channel.flush();
    }
  }

  private void hold(ByteBuf buffer) {
    unflushed.add(buffer);
    unflushedBytes += buffer.readableBytes();
  }

  // By capacity, since that is what a client that does not read makes us hold.
  private void charge(ByteBuf buffer) {
    unsentBytes.addAndGet(buffer.capacity());
    serverUnsentBytes.addAndGet(buffer.capacity());
  }

  private void discharge(int bytes) {
    serverUnsentBytes.addAndGet(-bytes);
    long before = unsentBytes.getAndAdd(-bytes);
    if (before > BACKLOG_BYTES && before - bytes <= BACKLOG_BYTES) {
      onDrained.run();
    }
  }

  private void queue(ByteBuf buffer) {
    int charged = buffer.capacity();
    queued++;
    channel
        .write(buffer)
        .addListener(
            sent -> {
              queued--;
              // After a part of a frame is lost, the client would take what follows for the rest.
              if (!sent.isSuccess()) {
                channel.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
              }
              discharge(charged);
            });
  }
}
