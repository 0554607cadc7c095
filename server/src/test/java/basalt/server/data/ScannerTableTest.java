package basalt.server.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.runtime.NodeRuntime;
import basalt.storage.read.Step;
import basalt.storage.read.Steps;
import basalt.wire.request.Page;
import basalt.wire.request.PageEnd;
import basalt.wire.request.PageLimits;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScannerTableTest {
  private static final PageLimits LIMITS = new PageLimits(1, 1, 1, 1000, true, 1000);

  private final ScannerTable scanners =
      new ScannerTable(NodeRuntime.system(), new DataLimits(60_000, 100), 1000);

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
      assertThat(scanners.read(kept, -1, ScannerTableTest::fullPage).scannerId()).isEqualTo(kept);
    }
  }

  private long open(long heldBytes) {
    Scanner scanner =
        new Scanner(scanners.newId(), ScanOrigin.UNKNOWN, new Holding(heldBytes), null, LIMITS);
    return scanners.open(scanner, ScannerTableTest::fullPage).scannerId();
  }

  private static Page fullPage(Scanner scanner) {
    return new Page(scanner.id(), PageEnd.FULL, Bytes.EMPTY, 0, 0, 0, 0);
  }
}
