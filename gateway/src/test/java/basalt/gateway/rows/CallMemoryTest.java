package basalt.gateway.rows;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.runtime.Budget;
import org.junit.jupiter.api.Test;

class CallMemoryTest {
  private static final long MB = 1 << 20;

  private final CallMemory callMemory = new CallMemory(Budget.alone(16 * MB));

  @Test
  void aScanThatIsUnderWayGoesOnWhileNewCallsAreRefused() {
    CallMemory.Claim scan = callMemory.claim();
    scan.add(2 * MB);
    callMemory.claim().add(13 * MB);
    assertIsFullFor(2 * MB);

    scan.replaceWith(6 * MB);
    assertIsFullFor(1);
    assertThatThrownBy(() -> scan.replaceWith(8 * MB)).hasMessageContaining("Try again");

    scan.replaceWith(MB);
    callMemory.claim().add(MB);
    assertIsFullFor(MB);
    scan.close();
    callMemory.claim().add(MB);
  }

  private void assertIsFullFor(long bytes) {
    assertThatThrownBy(() -> callMemory.claim().add(bytes)).hasMessageContaining("Try again");
  }
}
