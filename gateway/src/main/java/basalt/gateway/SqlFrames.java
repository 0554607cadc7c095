package basalt.gateway;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.gateway.rows.CallMemory;
import basalt.sql.protocol.SqlCall;
import basalt.sql.value.Unpacker;
import basalt.wire.FrameCutter;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Gathers the requests of one JDBC connection, within the gateway's memory and patience. */
final class SqlFrames extends ByteToMessageDecoder implements FrameCutter.Rules {
  /** A commit or a cancellation must get through however full the memory is. */
  private static final int UNCOUNTED_BYTES = 16 << 10;

  /** What became of one request. */
  sealed interface Frame {}

  /** Whoever takes it closes the claim. */
  @SuppressWarnings("ArrayRecordComponent") // It is passed on, never compared.
  record Whole(byte[] request, CallMemory.Claim claim) implements Frame {}

  /** Its bytes were read and dropped, so the connection can go on. */
  record Refused(BasaltException cause) implements Frame {}

  private final CallMemory callMemory;
  private final Duration patience;
  private final FrameCutter cutter = new FrameCutter(this, UNCOUNTED_BYTES);
  private CallMemory.Claim claim;
  private int claimedBytes;
  private @Nullable BasaltException refusal;
  private @Nullable Future<?> timeout;

  SqlFrames(CallMemory callMemory, Duration patience) {
    this.callMemory = callMemory;
    this.patience = patience;
    claim = callMemory.claim();
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) {
    byte[] request = cutter.read(in);
    if (!cutter.isInsideFrame()) {
      out.add(finish(request));
    } else if (timeout == null) {
      timeout = closeAfter(patience, context);
    }
  }

  static Future<?> closeAfter(Duration patience, ChannelHandlerContext context) {
    return context
        .executor()
        .schedule(
            () -> {
              context.close().addListener(ChannelFutureListener.CLOSE_ON_FAILURE);
            },
            patience.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  @Override
  public boolean accepts(int length) {
    if (length < 0 || length > SqlCall.MAX_REQUEST_BYTES) {
      throw Unpacker.malformed();
    }
    return true;
  }

  @Override
  public boolean mayGrow(int length, int heldBytes, int wantedBytes) {
    try {
      claim.add(length > UNCOUNTED_BYTES ? wantedBytes - heldBytes : 0);
      claimedBytes = wantedBytes;
    } catch (BasaltException e) {
      refusal = e;
      claim.close();
    }
    return refusal == null;
  }

  private Frame finish(byte @Nullable [] request) {
    // One that came in a single piece has not been claimed yet.
    Frame frame =
        request != null && mayGrow(request.length, claimedBytes, request.length)
            ? new Whole(request, claim)
            : new Refused(requireNonNull(refusal));
    stopTimeout();

    claim = callMemory.claim();
    claimedBytes = 0;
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
