package basalt.acceptance.differential;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.acceptance.Node;
import basalt.bench.peer.Checkout;
import basalt.bench.peer.Launch;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends the same random history to a model, to real HBase and to Basalt, which meanwhile flushes,
 * compacts, splits, merges and restarts. {@code -Ddifferential.seeds=N} runs more histories, and
 * {@code -Ddifferential.first=SEED} starts at another.
 */
class DifferentialIT {
  private static final int STEPS = 2500;

  @AutoClose private static final Node BASALT = new Node();
  @AutoClose private static ServerProcess hbase;
  @AutoClose private static Connection toHbase;

  @BeforeAll
  static void startHbase() throws Exception {
    Path data = Files.createTempDirectory(Checkout.file("acceptance/target"), "hbase");
    hbase =
        new ServerProcess(
            Launch.hbase(List.of("-Xmx1g", "-XX:TieredStopAtLevel=1"), data, Ports.free()),
            data.resolve("log"));
    toHbase =
        ConnectionFactory.createConnection(Node.withDeadlines(hbase.ports().clientSettings()));
  }

  static LongStream seeds() {
    long first = Long.getLong("differential.first", 0);
    return LongStream.range(first, first + Long.getLong("differential.seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyAnswerAgrees(long seed) throws Exception {
    TableName name = TableName.valueOf("history" + seed);
    toHbase.getAdmin().createTable(Model.describe(name));
    BASALT.connection().getAdmin().createTable(Model.describe(name));
    Dice dice = new Dice(seed);
    Model model = new Model();
    Reads reads = new Reads(dice, model);
    Writes writes = new Writes(dice, model);
    for (int i = 0; i < STEPS; i++) {
      Step step =
          switch (dice.below(10)) {
            case 0, 1 -> writes.single();
            case 2 -> writes.batch();
            case 3 -> writes.conditional();
            case 4, 5, 6 -> reads.get();
            default -> reads.scan();
          };
      compare(name, "seed " + seed + ", step " + i, step, !dice.emptyQualifiers);
      if (dice.oneIn(40)) {
        disturb(name, dice);
        compare(
            name, "seed " + seed + ", after step " + i, reads.everything(), !dice.emptyQualifiers);
      }
    }
  }

  private static void compare(TableName name, String where, Step step, boolean asksHbase) {
    String expected = step.expected() == null ? null : Step.show(step.expected());
    if (asksHbase && !step.misleadsHbase()) {
      String answer = ask(() -> step.call().on(toHbase.getTable(name)));
      if (expected != null) {
        assertThat(answer)
            .as("HBase against the model at %s: %s", where, step.description())
            .isEqualTo(expected);
      }
      expected = answer;
    }
    if (expected != null) {
      assertThat(ask(() -> step.call().on(BASALT.connection().getTable(name))))
          .as("Basalt at %s: %s", where, step.description())
          .isEqualTo(expected);
    }
  }

  private static String ask(Callable<Object> call) {
    try {
      return Step.show(call.call());
    } catch (Exception e) {
      return e.toString();
    }
  }

  /** Compactions are not waited for, so that they overlap the next steps. */
  private static void disturb(TableName name, Dice dice) throws Exception {
    Admin admin = BASALT.connection().getAdmin();
    byte[] key = dice.row();
    switch (dice.below(30)) {
      case 0 -> {
        BASALT.kill();
        BASALT.start();
      }
      case 1 -> {
        BASALT.stop();
        BASALT.start();
      }
      case 2, 3, 4, 5 -> {
        if (admin.getRegions(name).stream()
            .noneMatch(region -> Arrays.equals(region.getStartKey(), key))) {
          admin.split(name, key);
        }
      }
      case 6, 7 -> {
        List<RegionInfo> regions = admin.getRegions(name);
        if (regions.size() > 1) {
          admin
              .mergeRegionsAsync(
                  new byte[][] {regions.get(0).getRegionName(), regions.get(1).getRegionName()},
                  false)
              .get();
        }
      }
      case 8, 9, 10 -> admin.majorCompact(name);
      case 11, 12, 13 -> admin.compact(name);
      default -> admin.flush(name);
    }
  }
}
