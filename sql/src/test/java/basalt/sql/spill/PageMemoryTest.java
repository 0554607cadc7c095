package basalt.sql.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.runtime.Budget;
import basalt.sql.spill.PageMemory.Account;
import basalt.sql.spill.PageMemory.Account.Hold;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class PageMemoryTest {
  private static final int MB = 1 << 20;
  private static final Runnable GO_ON = () -> {};

  private final PageMemory memory = new PageMemory(Budget.alone(4 * MB), Duration.ZERO);

  @Test
  void oneStatementAtATimeMayGoBeyondWhatAllShare() {
    Account first = memory.open();
    Account second = memory.open();
    Account third = memory.open();
    assertThat(first.tryHold(4 * MB)).isNotNull();
    assertThat(second.mayReadAhead()).isFalse();
    assertThat(second.tryHold(MB)).isNull();

    Hold beyond = second.reserve(8 * MB, GO_ON);
    assertThatThrownBy(() -> second.reserve(MB, GO_ON)).hasMessageContaining("a larger heap");
    assertThatThrownBy(() -> third.reserve(MB, GO_ON)).hasMessageContaining("Try again");
    Hold small = third.reserve(1000, GO_ON);
    assertThatThrownBy(() -> small.resize(MB)).hasMessageContaining("Try again");

    beyond.release();
    small.resize(8 * MB);
  }

  @Test
  void aStatementThatEndsGivesBackAllAndTakesNoMore() {
    Account ended = memory.open();
    Hold hold = ended.reserve(3 * MB, GO_ON);
    ended.close();
    hold.release();
    assertThat(ended.tryHold(MB)).isNull();

    Account next = memory.open();
    assertThat(next.tryHold(4 * MB)).isNotNull();
    assertThat(next.tryHold(MB)).isNull();
  }

  @Test
  void aStatementWaitsUntilAnotherMakesRoom() throws InterruptedException {
    PageMemory patient = new PageMemory(Budget.alone(4 * MB), Duration.ofMinutes(1));
    Hold shared = patient.open().reserve(4 * MB, GO_ON);
    patient.open().reserve(MB, GO_ON);
    CountDownLatch waits = new CountDownLatch(1);
    CompletableFuture<Hold> waiting =
        CompletableFuture.supplyAsync(() -> patient.open().reserve(MB, waits::countDown));
    waits.await();
    assertThat(waiting).isNotDone();

    shared.resize(3 * MB);
    assertThat(waiting).succeedsWithin(Duration.ofSeconds(30));
  }
}
