package basalt.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.ErrorCode;
import basalt.gateway.rows.CallMemory;
import basalt.runtime.Budget;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class SqlFramesTest {
  private static final int MEMORY_BYTES = 100_000;

  private final CallMemory callMemory = new CallMemory(Budget.alone(MEMORY_BYTES));
  private final EmbeddedChannel channel =
      new EmbeddedChannel(new SqlFrames(callMemory, Duration.ofMinutes(1)));

  @Test
  void aRequestArrivesWholeHoweverItIsCut() {
    Random random = new Random(1);
    for (int round = 0; round < 50; round++) {
      byte[] request = new byte[random.nextInt(40_000)];
      random.nextBytes(request);
      ByteBuf bytes = Unpooled.buffer().writeInt(request.length).writeBytes(request);
      while (bytes.isReadable()) {
        int most = Math.min(bytes.readableBytes(), bytes.readerIndex() < 9 ? 3 : 2000);
        channel.writeInbound(bytes.readBytes(1 + random.nextInt(most)));
      }
      SqlFrames.Whole whole = channel.readInbound();
      assertThat(whole.request()).isEqualTo(request);
      whole.claim().close();
    }
  }

  @Test
  void withoutMemoryALargeRequestIsRefusedAndASmallOneIsNot() {
    callMemory.claim().add(MEMORY_BYTES);
    channel.writeInbound(frame(50_000, 50_000), frame(10, 10));
    SqlFrames.Refused refused = channel.readInbound();
    assertThat(refused.cause().code()).isEqualTo(ErrorCode.OVERLOADED);
    assertThat(channel.<SqlFrames.Whole>readInbound().request()).hasSize(10);
  }

  @Test
  void aHalfSentRequestEndsItsConnectionAndFreesItsMemory() {
    channel.writeInbound(frame(10, 10));
    pass(Duration.ofMinutes(2));
    assertThat(channel.isOpen()).isTrue();
    channel.writeInbound(frame(90_000, 80_000));
    assertThatThrownBy(() -> callMemory.claim().add(50_000)).hasMessageContaining("gateway.memory");
    pass(Duration.ofMinutes(2));
    assertThat(channel.isOpen()).isFalse();
    assertThatCode(() -> callMemory.claim().add(MEMORY_BYTES)).doesNotThrowAnyException();
  }

  private void pass(Duration time) {
    channel.advanceTimeBy(time.toSeconds(), TimeUnit.SECONDS);
    channel.runPendingTasks();
    channel.runPendingTasks();
  }

  private static ByteBuf frame(int length, int sent) {
    return Unpooled.buffer().writeInt(length).writeZero(sent);
  }
}
