package basalt.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.simulation.agent.Agent;
import java.lang.instrument.UnmodifiableClassException;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plants the bug {@code -Dsimulation.bug=NAME}, or with {@code -Dsimulation.bugs} each in turn, and
 * counts seeds to catch it.
 */
class PlantedBugTest {
  private static final int MAX_SEEDS = Integer.getInteger("simulation.bugs.seeds", 1000);

  private static final int SEEDS_TO_LOAD_CLASSES = 20;

  static List<PlantedBug> bugs() {
    return Boolean.getBoolean("simulation.bugs")
        ? List.of(PlantedBug.values())
        : List.of(PlantedBug.valueOf(System.getProperty("simulation.bug", "LOG_IS_NOT_SYNCED")));
  }

  @ParameterizedTest
  @MethodSource("bugs")
  void isCaught(PlantedBug bug) throws UnmodifiableClassException {
    Optional<SeedResult> caught;
    Agent.skip(List.of(bug.call));
    try {
      caught =
          LongStream.range(0, MAX_SEEDS)
              .mapToObj(SeedRun::of)
              .takeWhile(result -> result.seed() < SEEDS_TO_LOAD_CLASSES || bug.call.isFound())
              .filter(result -> result.failure() != null)
              .findFirst();
    } finally {
      Agent.skip(List.of());
    }
    assertThat(bug.call.isFound()).as("a call of %s", bug.call).isTrue();
    assertThat(caught).as("a failure in %d seeds", MAX_SEEDS).isPresent();
    long seed = caught.get().seed();
    System.out.printf("%s is caught in %d seeds: %s%n", bug, seed + 1, caught.get().failure());
    SeedRun.of(seed).requireSuccess();
  }
}
