package basalt.server.control;

import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.Database;
import basalt.api.RegionInfo;
import basalt.api.Table;
import basalt.api.admin.Admin;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexScan;
import basalt.api.schema.FamilySchema;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import basalt.server.Node;
import basalt.server.coordination.LocalCoordinator;
import basalt.server.settings.Settings;
import basalt.storage.io.ForgetfulDisk;
import basalt.storage.io.ManualClock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Every kind of write, load, schema change, compaction, split and restore, in random order and with
 * faults. Whenever the table is at rest, each index must agree with a full scan. The seed fixes the
 * steps; background threads vary the rest. {@code -Dseeds=N} runs more.
 */
@Timeout(60)
class IndexSimulationTest {
  private static final Duration PATIENT = Duration.ofSeconds(30);
  private static final Duration HASTY = Duration.ofMillis(20);

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 30));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void indexesAgreeWithAFullScanAndKeepNoGarbage(long seed) throws IOException {
    ManualClock clock = new ManualClock();
    IndexMoves moves = new IndexMoves(seed, clock);
    try (Node node = open(new ForgetfulDisk(seed), clock)) {
      Database database = node.database();
      moves.createTable(database.admin());
      for (int step = 0; step < 200; step++) {
        moves.step(database, PATIENT);
        if (step % 2 == 0) {
          moves.check(database);
        }
      }
      checkGarbageGoes(node, clock, moves);
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void indexesAreRightAfterAPowerCutAtAnyPoint(long seed) throws IOException {
    ManualClock clock = new ManualClock();
    IndexMoves moves = new IndexMoves(seed, clock);
    Random random = new Random(seed);
    ForgetfulDisk disk = new ForgetfulDisk(seed);
    for (int boot = 0; boot < 5; boot++) {
      Node node = open(disk, clock);
      if (boot == 0) {
        moves.createTable(node.admin());
      }
      moves.check(node.database());
      disk.losePowerAfter(random.nextInt(300));
      disk.failOnceAfter(random.nextInt(1200));
      while (!disk.hasLostPower()) {
        moves.step(node.database(), HASTY);
      }
      disk = disk.reboot();
      moves.log("POWER CUT: " + catchThrowable(node::close));
    }
    try (Node node = open(disk, clock)) {
      moves.check(node.database());
      checkGarbageGoes(node, clock, moves);
    }
  }

  /** Once nothing can expire or be uncovered any more, each row in an index has one entry. */
  private static void checkGarbageGoes(Node node, ManualClock clock, IndexMoves moves) {
    Database database = node.database();
    Admin admin = database.admin();
    moves.check(database);
    clock.advance(Duration.ofMinutes(20).toMillis());
    for (FamilySchema family : admin.table(IndexMoves.TABLE).schema().families()) {
      admin.modifyFamily(IndexMoves.TABLE, family.with("KEEP_DELETED_CELLS", "FALSE"));
    }
    for (RegionInfo region : IndexMoves.regions(admin, IndexMoves.TABLE)) {
      admin.flush(List.of(region));
      node.regions().serving(region.name(), true).compact(null, true).join();
    }
    for (IndexDefinition index : IndexDefinition.of(admin.table(IndexMoves.TABLE).schema())) {
      Table table = database.table(IndexMoves.TABLE);
      long rows = table.scan(IndexScan.of(index.name())).stream().count();
      TestCluster.await(
          () -> {
            node.indexes().sweep();
            return IndexOracle.countEntries(database, IndexMoves.TABLE, index) == rows;
          });
    }
    moves.check(database);
  }

  static Node open(ForgetfulDisk disk, ManualClock clock) throws IOException {
    return Node.open(
        disk,
        NodeRuntime.of(clock, Randomness.SYSTEM),
        Settings.of(Map.of("log.segment.size", "16kb")),
        LocalCoordinator.withoutNetwork(NodeRuntime.of(clock, Randomness.SYSTEM)));
  }
}
