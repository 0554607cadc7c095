package basalt.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.simulation.cluster.Fault;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/**
 * Runs the simulation. {@code -Dsimulation.seconds=N} picks a number of seeds that takes about so
 * long, so a slower machine runs the same ones. {@code -Dsimulation.first=S} starts at another.
 */
class SeedsTest {
  private static final int SEEDS_PER_SECOND = 2;

  @Test
  void everyHistoryPassesItsChecks() {
    long first = Long.getLong("simulation.first", 0);
    long count = SEEDS_PER_SECOND * Long.getLong("simulation.seconds", 10);
    Map<Fault, Long> faults = new EnumMap<>(Fault.class);
    long steps = 0;
    for (long seed = first; seed < first + count; seed++) {
      SeedResult result = SeedRun.of(seed);
      result.requireSuccess();
      result.faults().forEach((fault, times) -> faults.merge(fault, times, Long::sum));
      steps += result.steps();
    }
    System.out.printf("%d seeds, %d steps, %s%n", count, steps, faults);
    if (count >= 20) {
      assertThat(faults).as("kinds of fault that struck").hasSize(Fault.values().length);
      assertThat(steps).as("steps that succeeded in spite of them").isGreaterThan(50 * count);
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "simulation.seed", matches = "\\d+")
  void oneSeedLeavesItsHistory() {
    SeedResult result = SeedRun.of(Long.getLong("simulation.seed"));
    result.writeHistory();
    result.requireSuccess();
  }
}
