package basalt.server.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.storage.read.Step;
import basalt.storage.read.Steps;
import basalt.wire.data.DataPlane;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScannersTest {
  private static final DataPlane.PageLimits LIMITS =
      new DataPlane.PageLimits(1, 1, 1, 1000, true, 1000);

  private final Scanners scanners = new Scanners(new DataLimits(60_000, 100), 1000);

  /** A read that has not ended, and holds memory. */
  private record Holding(long heldBytes) implements Steps {
    @Override
    public Step advance() {
      return Step.PAUSE;
    }

    @Override
    public CellView cell() {
      return new CellView();
    }

    @Override
    public Bytes position() {
      return Bytes.EMPTY;
    }

    @Override
    public boolean hasMoreRows() {
      return true;
    }

    @Override
    public void skipRowsTo(Bytes key) {}

    @Override
    public long rowsScanned() {
      return 0;
    }
  }

  @Test
  void idleScannersThatHoldTooMuchAreClosedOldestFirst() {
    long empty = open(0);
    long oldest = open(400);
    long renewed = open(300);
    long older = open(300);
    scanners.renew(renewed, -1);
    long newest = open(400);
    for (long closed : List.of(oldest, older)) {
      assertThatThrownBy(() -> scanners.renew(closed, -1))
          .hasFieldOrPropertyWithValue("code", ErrorCode.SCANNER_EXPIRED);
    }
    for (long kept : List.of(empty, renewed, newest)) {
      assertThat(scanners.read(kept, -1, ScannersTest::fullPage).scannerId()).isEqualTo(kept);
    }
  }

  private long open(long heldBytes) {
    Scanner scanner =
        new Scanner(
            scanners.newId(),
            new Holding(heldBytes),
            null,
            null,
            LIMITS,
            new ReplyMemory(1000, Duration.ZERO));
    return scanners.open(scanner, ScannersTest::fullPage).scannerId();
  }

  private static DataPlane.Page fullPage(Scanner scanner) {
    return new DataPlane.Page(scanner.id(), DataPlane.PageEnd.FULL, Bytes.EMPTY, 0, 0, 0, 0);
  }
}
