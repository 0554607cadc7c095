package basalt.wire.rpc;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.MessageToByteEncoder;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class OutboxTest {
  private static final int PIECE_BYTES = 20_000;

  @Test
  void aFrameThatLosesAPieceEndsItsConnectionAndIsNotSent() {
    ByteBuf lost = Unpooled.wrappedBuffer(new byte[PIECE_BYTES + 1]);
    ByteBuf later = Unpooled.wrappedBuffer(new byte[PIECE_BYTES]);
    EmbeddedChannel channel =
        new EmbeddedChannel(
            new MessageToByteEncoder<ByteBuf>() {
              @Override
              protected void encode(ChannelHandlerContext context, ByteBuf piece, ByteBuf out) {
                if (piece.readableBytes() > PIECE_BYTES) {
                  throw new IllegalStateException("This piece cannot be wrapped.");
                }
                out.writeBytes(piece);
              }
            });
    AtomicLong unsentBytes = new AtomicLong();
    Outbox outbox = new Outbox(channel, unsentBytes, () -> {});

    outbox.add(Reply.of(1, new FieldWriter(0), List.of(lost, later)));
    outbox.flush();

    assertThat(channel.isOpen()).isFalse();
    assertThat(channel.outboundMessages()).isEmpty();
    assertThat(unsentBytes).hasValue(0);
    assertThat(List.of(lost, later)).allMatch(piece -> piece.refCnt() == 0);
  }
}
