package basalt.transfer.phoenix;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.sql.sequence.Sequence;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class PhoenixSequenceTest {
  private static final String VOID_CACHES = "ALTER SEQUENCE S CACHE 1";

  private static List<String> statements(long increment, boolean isSpent, long nextInBasalt) {
    PhoenixSequence sequence =
        new PhoenixSequence(
            new PhoenixName("", "", "S"), 1, 50, increment, 1, 99, 1, false, isSpent);
    return sequence.statements(
        Optional.of(
            new Sequence(
                0,
                BigInteger.valueOf(nextInBasalt),
                increment,
                1,
                99,
                1,
                false,
                OptionalLong.empty())));
  }

  @Test
  void aSequenceOnlyMovesOn() {
    assertThat(statements(3, false, 40)).containsExactly("ALTER SEQUENCE S RESTART WITH 50");
    assertThat(statements(-3, false, 60)).containsExactly("ALTER SEQUENCE S RESTART WITH 50");
    assertThat(statements(3, false, 60)).containsExactly(VOID_CACHES);
    assertThat(statements(-3, false, 40)).containsExactly(VOID_CACHES);
    assertThat(statements(3, false, 100)).containsExactly(VOID_CACHES);
  }

  @Test
  void aSpentOneLosesItsLastValueAfterAnInterruptionToo() {
    assertThat(statements(1, true, 99)).containsExactly(VOID_CACHES, "SELECT NEXT VALUE FOR S");
    assertThat(statements(1, true, 100)).containsExactly(VOID_CACHES);
  }
}
