package basalt.master.placement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * At every step no key has two owners, no table has a hole or an overlap, and no region is served
 * without a write that was acknowledged. Once the faults stop, everything is served. {@code
 * -Dseed=N} replays one history, and {@code -Dseeds=N} runs more.
 */
class SimulationTest {
  private static final int STEPS = 300;

  @Test
  void theClusterStaysSafeAndSettles() {
    Long only = Long.getLong("seed");
    Map<String, Integer> counts = new TreeMap<>();
    (only == null ? LongStream.range(0, Long.getLong("seeds", 1000)) : LongStream.of(only))
        .forEach(
            seed -> run(seed).forEach((what, count) -> counts.merge(what, count, Integer::sum)));
    System.out.println("Steps that succeeded: " + counts);
    if (only == null) {
      assertThat(counts)
          .containsKeys(
              "takeover",
              "split",
              "merge",
              "move",
              "drain",
              "drop",
              "restore",
              "truncate region",
              "sweep");
    }
  }

  @Test
  void aSeedFixesTheWholeHistory() {
    LongStream.range(0, 20).forEach(seed -> assertThat(run(seed)).isEqualTo(run(seed)));
  }

  private static Map<String, Integer> run(long seed) {
    try {
      Simulation simulation = new Simulation(seed);
      for (int step = 0; step < STEPS; step++) {
        simulation.step();
      }
      simulation.settle();
      return simulation.counts;
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError("Replay with -Dseed=" + seed + ": " + e.getMessage(), e);
    }
  }
}
