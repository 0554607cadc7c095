package basalt.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(10)
class LeasesTest {
  private static final Leases.Admission<String> ANYONE = (thing, isBorrowed) -> true;

  private final List<String> closed = new CopyOnWriteArrayList<>();
  private long nowNanos;
  private final Clock clock =
      new Clock() {
        @Override
        public long millis() {
          return 0;
        }

        @Override
        public long nanos() {
          return nowNanos;
        }
      };
  private final Leases<String> leases =
      new Leases<>(NodeRuntime.of(clock, Randomness.seeded(1)), 4, closed::add);

  @Test
  void idsWrapAroundPastThoseInUse() {
    long first = add("first");
    long second = add("second");
    long third = add("third");
    assertThat(List.of(first, second, third)).containsExactlyInAnyOrder(1L, 2L, 3L);
    leases.end(second);
    assertThat(leases.newId()).isEqualTo(second);
  }

  @Test
  void onlyUseRenewsALeaseAndOneThatIsBorrowedIsNotIdle() {
    long used = add("used");
    long refused = add("refused");
    long borrowed = add("borrowed");
    nowNanos += 100;
    assertThat(leases.borrow(refused, (thing, isBorrowed) -> false)).isNull();
    assertThat(leases.borrow(borrowed, ANYONE)).isEqualTo("borrowed");
    assertThat(leases.borrow(used, ANYONE)).isEqualTo("used");
    leases.giveBack(used, true);

    List<String> idle = new ArrayList<>();
    List.of(refused, borrowed).forEach(id -> leases.ifIdle(id, idle::add));
    assertThat(idle).containsExactly("refused");
    assertThat(leases.oldestFirst(thing -> true)).containsExactly(refused, borrowed, used);
    leases.expire((thing, idleNanos) -> idleNanos > 50);
    assertThat(closed).containsExactly("refused");
  }

  @Test
  void aThingIsClosedOnceAfterItsLastCallAndNoCallThatWaitedGetsIt() {
    long id = add("thing");
    assertThat(leases.borrow(id, ANYONE)).isEqualTo("thing");
    CompletableFuture<Boolean> admitted = new CompletableFuture<>();
    CompletableFuture<String> waiting =
        CompletableFuture.supplyAsync(
            () -> leases.borrow(id, (thing, isBorrowed) -> admitted.complete(isBorrowed)));
    assertThat(admitted.join()).isTrue();

    leases.endAll();
    assertThat(closed).isEmpty();
    leases.giveBack(id, true);
    assertThat(waiting.join()).isNull();
    leases.end(id);
    assertThat(closed).containsExactly("thing");
    assertThat(leases.size()).isZero();
  }

  private long add(String thing) {
    long id = leases.newId();
    leases.add(id, thing);
    nowNanos++;
    return id;
  }
}
