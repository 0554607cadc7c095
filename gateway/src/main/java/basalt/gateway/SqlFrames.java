package basalt.gateway;

import basalt.api.BasaltException;
import basalt.gateway.rows.Allowance;
import basalt.sql.protocol.Call;
import basalt.sql.value.Unpacker;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gathers the requests of one JDBC connection, within the gateway's memory and patience. */
final class SqlFrames extends ByteToMessageDecoder {
  /** A commit or a cancellation must get through however full the memory is. */
  private static final int UNCOUNTED_BYTES = 16 << 10;

  private static final int BETWEEN_FRAMES = -1;

  /** What became of one request. */
  sealed interface Frame {}

  /** Whoever takes it closes the claim. */
  @SuppressWarnings("ArrayRecordComponent") // It is passed on, never compared.
  record Whole(byte[] request, Allowance.Claim claim) implements Frame {}

  /** Its bytes were read and dropped, so the connection can go on. */
  record Refused(BasaltException cause) implements Frame {}

  private final Allowance allowance;
  private final Duration patience;
  private final List<byte[]> pieces = new ArrayList<>();
  private Allowance.Claim claim;
  private int length = BETWEEN_FRAMES;
  private int received;
  private @Nullable BasaltException refusal;
  private @Nullable Future<?> timeout;

  SqlFrames(Allowance allowance, Duration patience) {
    this.allowance = allowance;
    this.patience = patience;
    claim = allowance.claim();
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    if (length == BETWEEN_FRAMES) {
      if (in.readableBytes() < Integer.BYTES) {
        return;
      }
      int announced = in.readInt();
      if (announced < 0 || announced > Call.MAX_REQUEST_BYTES) {
        in.skipBytes(in.readableBytes());
        throw Unpacker.malformed();
      }
      length = announced;
    }
    take(in.readSlice(Math.min(in.readableBytes(), length - received)));
    if (received == length) {
      out.add(finish());
    } else if (timeout == null) {
      timeout =
          context
              .executor()
              .schedule(
                  () -> {
                    context.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
                  },
                  patience.toMillis(),
                  TimeUnit.MILLISECONDS);
    }
  }

  private void take(ByteBuf piece) {
    received += piece.readableBytes();
    if (refusal != null) {
      return;
    }
    try {
      if (length > UNCOUNTED_BYTES) {
        claim.add((long) Allowance.OBJECT_BYTES + piece.readableBytes());
      }
      pieces.add(ByteBufUtil.getBytes(piece));
    } catch (BasaltException e) {
      refusal = e;
      pieces.clear();
      claim.close();
    }
  }

  private Frame finish() {
    ByteBuffer request = ByteBuffer.allocate(refusal == null ? length : 0);
    pieces.forEach(request::put);
    Frame frame = refusal == null ? new Whole(request.array(), claim) : new Refused(refusal);
    stopTimeout();
    pieces.clear();
    claim = allowance.claim();
    length = BETWEEN_FRAMES;
    received = 0;
    refusal = null;
    return frame;
  }

  private void stopTimeout() {
    if (timeout != null) {
      timeout.cancel(false);
      timeout = null;
    }
  }

  @Override
  protected void handlerRemoved0(ChannelHandlerContext context) {
    stopTimeout();
    claim.close();
  }
}
