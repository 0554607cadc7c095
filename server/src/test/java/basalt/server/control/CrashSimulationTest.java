package basalt.server.control;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.BasaltException;
import basalt.api.TableName;
import basalt.api.admin.TableStatus;
import basalt.storage.io.ForgetfulDisk;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random writes, splits, merges, schema changes, snapshots, restores and drops, on a disk that
 * fails single operations and loses power. All that was acknowledged must survive, and a step that
 * was cut off must have happened wholly or not at all. The seed fixes the steps; background threads
 * vary where the faults fall. {@code -Dseeds=N} runs more.
 */
@Timeout(60)
class CrashSimulationTest {
  private static final int BOOTS = 6;
  private static final int MAX_OPERATIONS_PER_BOOT = 250;

  private final List<String> history = new ArrayList<>();

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 60));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void changesAreAtomicAndDurable(long seed) throws IOException {
    Random random = new Random(seed);
    ForgetfulDisk disk = new ForgetfulDisk(seed);
    List<Model> allowed = List.of(Model.empty());
    for (int boot = 0; boot < BOOTS; boot++) {
      try (TestNode node = new TestNode(disk)) {
        Model model = Model.observe(node);
        assertThat(model).as("seed %d after %s", seed, history).isIn(allowed);
        disk.losePowerAfter(random.nextInt(MAX_OPERATIONS_PER_BOOT));
        disk.failOnceAfter(random.nextInt(MAX_OPERATIONS_PER_BOOT));
        allowed =
            runUntilThePowerFails(node, disk, model, new Moves(new Random(random.nextLong())));
        disk = disk.reboot();
        history.add("POWER CUT");
      }
    }
    try (TestNode node = new TestNode(disk)) {
      assertThat(Model.observe(node)).as("seed %d after %s", seed, history).isIn(allowed);
      deleteEverything(node);
    }
    try (TestNode node = new TestNode(disk)) {
      node.admin.sweep();
    }
    assertThat(disk.paths()).noneMatch(path -> path.startsWith("data/"));
    assertThat(disk.openFiles()).isEmpty();
  }

  /** Returns the states that the database may be in at the next boot. */
  private List<Model> runUntilThePowerFails(
      TestNode node, ForgetfulDisk disk, Model start, Moves moves) {
    Model model = start;
    while (true) {
      Moves.Move move = moves.next(model);
      Model changed = model.copy();
      move.expect().accept(changed);
      history.add(move.name());
      // As a client would, try until it works. The log takes a moment to recover from a fault.
      while (!succeeds(node, move)) {
        if (disk.hasLostPower()) {
          return List.of(model, changed);
        }
        assertThat(Thread.interrupted()).withFailMessage(() -> "Stuck after " + history).isFalse();
        Thread.yield();
      }
      model = changed;
    }
  }

  private boolean succeeds(TestNode node, Moves.Move move) {
    try {
      move.run().accept(node);
      return true;
    } catch (BasaltException e) {
      assertThat(e.code().isRetriable()).withFailMessage(() -> e + " after " + history).isTrue();
      return false;
    }
  }

  private static void deleteEverything(TestNode node) {
    node.admin.snapshots().forEach(snapshot -> node.admin.deleteSnapshot(snapshot.name()));
    for (TableStatus table : node.admin.tables()) {
      if (!table.name().equals(TableName.META)) {
        if (table.enabled()) {
          node.admin.disableTable(table.name());
        }
        node.admin.deleteTable(table.name());
      }
    }
  }
}
