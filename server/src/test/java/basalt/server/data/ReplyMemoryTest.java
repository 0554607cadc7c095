package basalt.server.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Row;
import basalt.api.Selection;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.NodeRuntime;
import basalt.storage.cell.CellTally;
import basalt.storage.read.ListedRows;
import basalt.storage.read.Step;
import basalt.storage.read.Steps;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class ReplyMemoryTest {
  private static final TableSchema SCHEMA = TableSchema.of("t", FamilySchema.of("f"));

  @Test
  void aLargeReplyWaitsItsTurnWhileSmallOnesGoOn() throws Exception {
    ReplyMemory memory =
        new ReplyMemory(NodeRuntime.system().memory(), 16_000, Duration.ofMinutes(1));
    FutureTask<Boolean> second = new FutureTask<>(() -> claim(memory, 0, 9000).close(), true);
    Thread waiting = new Thread(second);
    ReplyMemory.Claim first = claim(memory, 0, 16_000);
    waiting.start();
    while (waiting.getState() != Thread.State.TIMED_WAITING) {
      assertThat(second).isNotDone();
      Thread.onSpinWait();
    }
    claim(memory, 0, 1000).close();
    first.close();
    assertThat(second.get()).isTrue();
  }

  @Test
  void oneThatWaitsTooLongIsToldToRetry() {
    ReplyMemory memory = new ReplyMemory(NodeRuntime.system().memory(), 16_000, Duration.ZERO);
    ReplyMemory.Claim first = claim(memory, 0, 16_000);
    ReplyMemory.Claim second = claim(memory, 0, 7000);
    assertThatThrownBy(() -> claim(memory, 0, 1001)).hasMessageContaining("Try again");
    first.close();
    second.close();
  }

  @Test
  void aReplyMayHoldItsPageAndOneLargestRow() {
    ReplyMemory memory = new ReplyMemory(NodeRuntime.system().memory(), 16_000, Duration.ZERO);
    claim(memory, 50, 16_050).close();
    assertThatThrownBy(() -> claim(memory, 50, 16_051))
        .hasMessageContaining("limit of 16000 bytes");
  }

  /** Returns the claim of a reply with one cell, which counts for so many bytes. */
  private static ReplyMemory.Claim claim(ReplyMemory memory, long pageBytes, int cellBytes) {
    Bytes key = Bytes.of("r");
    Bytes value = Bytes.wrap(new byte[cellBytes - 54]);
    Cell cell = new Cell(key, Bytes.of("f"), Bytes.EMPTY, 1, CellType.PUT, value);
    Steps reader =
        ListedRows.read(
            List.of(new Row(key, List.of(cell))).iterator(), SCHEMA, Selection.ALL, false, 1);
    assertThat(reader.advance()).isEqualTo(Step.CELL);
    ReplyMemory.Claim claim = memory.claim(new CellTally(added -> {}), pageBytes, true);
    claim.addFrom(reader, 0);
    return claim;
  }
}
