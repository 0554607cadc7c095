package basalt.wire.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ProceduresTest {
  private final Procedures procedures = new Procedures((nonce, change) -> change.run());
  private final AtomicInteger runs = new AtomicInteger();

  @Test
  void aResentChangeRunsOnce() {
    long id = procedures.run(1, 2, runs::incrementAndGet);
    assertThat(procedures.run(1, 2, runs::incrementAndGet)).isEqualTo(id);
    assertThat(runs).hasValue(1);
  }

  @Test
  void callsWithNoNonceAllRun() {
    procedures.run(0, 0, runs::incrementAndGet);
    procedures.run(0, 0, runs::incrementAndGet);
    assertThat(runs).hasValue(2);
  }

  @Test
  void aChangeThatFailedCanBeTriedAgain() {
    BasaltException full = ErrorCode.UNAVAILABLE.exception("The disk is full.");
    assertThatThrownBy(
            () ->
                procedures.run(
                    1,
                    2,
                    () -> {
                      throw full;
                    }))
        .isSameAs(full);
    procedures.run(1, 2, runs::incrementAndGet);
    assertThat(runs).hasValue(1);
  }

  @Test
  void theOldestNonceIsForgotten() {
    for (int nonce = 1; nonce <= Procedures.REMEMBERED_NONCES + 1; nonce++) {
      procedures.run(1, nonce, () -> {});
    }
    procedures.run(1, 2, runs::incrementAndGet);
    assertThat(runs).hasValue(0);
    procedures.run(1, 1, runs::incrementAndGet);
    assertThat(runs).hasValue(1);
  }
}
