package basalt.server.extension;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.runtime.NodeRuntime;
import org.junit.jupiter.api.Test;

class ObservedMemoryTest {
  private static final int MB = 1 << 20;

  @Test
  void refusesWhatIsLargeUntilTheHolderEnds() {
    ObservedMemory memory = new ObservedMemory(NodeRuntime.system().memory(), MB);
    ObservedMemory.Share alone = memory.open();
    ObservedMemory.Share other = memory.open();
    alone.hold(3 * MB);
    other.hold(1000);
    assertThatThrownBy(() -> other.hold(MB)).hasMessageContaining("Try again");

    alone.close();
    alone.hold(2 * MB);
    other.hold(2 * MB);
    assertThatThrownBy(() -> memory.open().hold(MB)).hasMessageContaining("Try again");
  }
}
