package basalt.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {
  private static final long MILLISECOND = 1_000_000;

  @ParameterizedTest
  @CsvSource({"0.3333, 100", "0.6667, 10", "1, 1"})
  void writersWhoTakeAllTheyCanGetTheRateOfThePressure(double pressure, double megabytesPerSecond) {
    WritePacer pace = new WritePacer(0);
    long bytes = 0;
    for (long now = 0; now <= 1000 * MILLISECOND; now += 2 * MILLISECOND) {
      while (pace.tryTake(1000, pressure, now)) {
        bytes += 1000;
      }
    }
    assertThat(bytes / 1e6).isCloseTo(megabytesPerSecond, withinPercentage(1));
  }

  @Test
  void anIdleHourEarnsOnlyAShortBurst() {
    WritePacer pace = new WritePacer(0);
    int writes = 0;
    while (pace.tryTake(1000, 1, 3_600_000 * MILLISECOND)) {
      writes++;
    }
    assertThat(writes).isEqualTo(6);
  }

  @Test
  void aHugeWriteHoldsUpTheNextForATenthOfASecond() {
    WritePacer pace = new WritePacer(0);
    assertThat(pace.tryTake(10 << 20, 1, 0)).isTrue();
    assertThat(pace.tryTake(1, 1, 99 * MILLISECOND)).isFalse();
    assertThat(pace.tryTake(1, 1, 100 * MILLISECOND)).isTrue();
  }
}
