package basalt.gateway.rows;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.runtime.Budget;
import org.junit.jupiter.api.Test;

class AllowanceTest {
  private static final long MB = 1 << 20;

  private final Allowance allowance = new Allowance(Budget.alone(16 * MB));

  @Test
  void aScanThatIsUnderWayGoesOnWhileNewCallsAreRefused() {
    Allowance.Claim scan = allowance.claim();
    scan.add(2 * MB);
    allowance.claim().add(13 * MB);
    assertIsFullFor(2 * MB);

    scan.replaceWith(6 * MB);
    assertIsFullFor(1);
    assertThatThrownBy(() -> scan.replaceWith(8 * MB)).hasMessageContaining("Try again");

    scan.replaceWith(MB);
    allowance.claim().add(MB);
    assertIsFullFor(MB);
    scan.close();
    allowance.claim().add(MB);
  }

  private void assertIsFullFor(long bytes) {
    assertThatThrownBy(() -> allowance.claim().add(bytes)).hasMessageContaining("Try again");
  }
}
