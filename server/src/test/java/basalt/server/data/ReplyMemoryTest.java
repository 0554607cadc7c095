package basalt.server.data;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.CellView;
import org.junit.jupiter.api.Test;

class ReplyMemoryTest {
  private final ReplyMemory memory = new ReplyMemory(1600);
  private final CellView cell = new CellView();

  @Test
  void largeRepliesTakeTurnsWhileSmallOnesGoOn() {
    try (ReplyMemory.Claim first = memory.claim(0, true);
        ReplyMemory.Claim second = memory.claim(0, true)) {
      first.growTo(1600, cell);
      second.growTo(100, cell);
      assertThatThrownBy(() -> second.growTo(101, cell)).hasMessageContaining("Try again");
    }
    try (ReplyMemory.Claim alone = memory.claim(50, true)) {
      alone.growTo(1650, cell);
      assertThatThrownBy(() -> alone.growTo(1651, cell))
          .hasMessageContaining("limit of 1600 bytes");
    }
  }
}
