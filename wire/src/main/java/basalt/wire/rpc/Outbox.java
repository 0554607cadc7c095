package basalt.wire.rpc;

import basalt.runtime.UnsentReplies;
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
  private final UnsentReplies serverUnsent;
  private final Runnable onDrained;
  private final AtomicLong unsentBytes = new AtomicLong();
  private volatile boolean isAwaited;
  private @Nullable ByteBuf gathered;
  private List<ByteBuf> unflushed = new ArrayList<>();
  private long unflushedBytes;

  /** How many buffers Netty has yet to send. */
  private int queued;

  Outbox(Channel channel, UnsentReplies serverUnsent, Runnable onDrained) {
    this.channel = channel;
    this.serverUnsent = serverUnsent;
    this.onDrained = onDrained;
  }

  /** Any thread. After a yes, the connection is told when the client has caught up. */
  boolean isBacklogged() {
    if (!isOver(unsentBytes.get())) {
      return false;
    }
    isAwaited = true;
    // Again, since the last buffer may have left before the flag was set.
    return isOver(unsentBytes.get());
  }

  private boolean isOver(long bytes) {
    return bytes > BACKLOG_BYTES || (bytes > 0 && serverUnsent.isFull());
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
    serverUnsent.add(buffer.capacity());
  }

  private void discharge(int bytes) {
    serverUnsent.release(bytes);
    long left = unsentBytes.addAndGet(-bytes);
    if (isAwaited && !isOver(left)) {
      isAwaited = false;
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
