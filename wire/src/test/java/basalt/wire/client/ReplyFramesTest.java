package basalt.wire.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplyFramesTest {
  private final EmbeddedChannel channel = new EmbeddedChannel(new ReplyFrames());

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void repliesArriveWholeHoweverTheStreamIsCut(long seed) {
    Random random = new Random(seed);
    List<ByteBuffer> sent = new ArrayList<>();
    ByteBuf stream = Unpooled.buffer();
    for (int i = 0; i < 200; i++) {
      int length = i % 70 == 9 ? ReplyFrames.TRUSTED_BYTES * (1 + i / 100) : 0;
      byte[] reply = new byte[length + random.nextInt(3) * random.nextInt(40)];
      random.nextBytes(reply);
      sent.add(ByteBuffer.wrap(reply));
      stream.writeInt(reply.length).writeBytes(reply);
    }
    while (stream.isReadable()) {
      int piece = 1 + random.nextInt(random.nextInt(100) == 0 ? 1 << 20 : 9);
      channel.writeInbound(stream.readRetainedSlice(Math.min(piece, stream.readableBytes())));
    }
    assertThat(channel.inboundMessages())
        .map(reply -> ByteBuffer.wrap((byte[]) reply))
        .isEqualTo(sent);
  }

  @Test
  void theAnswerOfAnotherKindOfServerTakesLittleMemory() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    channel.writeInbound(Unpooled.copiedBuffer("HTTP/1.1 400", StandardCharsets.US_ASCII));
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(16 << 20);
    assertThat(channel.inboundMessages()).isEmpty();
  }

  @Test
  void aNegativeLengthIsRefused() {
    assertThatThrownBy(() -> channel.writeInbound(Unpooled.copyInt(-5)))
        .hasMessage("a reply has the length -5.");
  }

  @Test
  void aLengthThatNoArrayHoldsIsRefused() {
    assertThatThrownBy(() -> channel.writeInbound(Unpooled.copyInt(Integer.MAX_VALUE)))
        .hasMessage("a reply has the length 2147483647.");
  }
}
