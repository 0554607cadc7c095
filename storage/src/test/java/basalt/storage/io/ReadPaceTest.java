package basalt.storage.io;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReadPaceTest {
  private static final int BLOCK_BYTES = 4096;
  private static final long FROM_MEMORY_NANOS = 3_000;
  private static final long FROM_DEVICE_NANOS = 5_000_000;
  private static final long FROM_FLASH_NANOS = 200_000;

  private final ReadPace pace = new ReadPace();

  @Test
  void aFileIsSlowUntilItHasProvedQuick() {
    assertThat(pace.isQuick()).isFalse();
    readFromMemory(100);
    assertThat(pace.isQuick()).isTrue();
  }

  @Test
  void sixSlowReadsInARowAreForgivenAndSevenAreNot() {
    readFromMemory(1000);
    for (int read = 0; read < 6; read++) {
      pace.record(FROM_DEVICE_NANOS, BLOCK_BYTES);
    }
    assertThat(pace.isQuick()).isTrue();
    pace.record(FROM_DEVICE_NANOS, BLOCK_BYTES);
    assertThat(pace.isQuick()).isFalse();
  }

  @Test
  void aFileOfWhichATwentiethIsOnASlowDeviceStaysSlow() {
    for (int round = 0; round < 100; round++) {
      readFromMemory(19);
      assertThat(pace.isQuick()).isFalse();
      pace.record(FROM_DEVICE_NANOS, BLOCK_BYTES);
    }
  }

  @ParameterizedTest
  @CsvSource({"0, false", "4, false", "19, true"})
  void flashMayServeAFewOfAQuickFilesReads(int othersForEach, boolean isQuick) {
    for (int round = 0; round < 100; round++) {
      readFromMemory(othersForEach);
      pace.record(FROM_FLASH_NANOS, BLOCK_BYTES);
    }
    assertThat(pace.isQuick()).isEqualTo(isQuick);
  }

  private void readFromMemory(int times) {
    for (int read = 0; read < times; read++) {
      pace.record(FROM_MEMORY_NANOS, BLOCK_BYTES);
    }
  }
}
