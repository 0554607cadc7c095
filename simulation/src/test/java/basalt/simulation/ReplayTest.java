package basalt.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A history's hash covers each event, and which thread had each turn at what time. */
class ReplayTest {
  private static final int SEEDS = 4;

  @Test
  void aSeedGivesTheSameHistoryAgainAndInAnotherJvm() throws IOException, InterruptedException {
    List<SeedResult> results = LongStream.range(0, SEEDS).mapToObj(SeedRun::of).toList();
    assertThat(results).extracting(result -> result.trace().hash()).doesNotHaveDuplicates();
    SeedResult again = SeedRun.of(0);
    assertThat(again.trace().lines()).containsExactlyElementsOf(results.get(0).trace().lines());
    assertThat(again.trace().hash()).isEqualTo(results.get(0).trace().hash());

    // It starts at another seed, so that other code is the first to run.
    assertThat(runInAnotherJvm(1, SEEDS - 1))
        .containsExactlyElementsOf(results.stream().skip(1).map(SeedResult::toString).toList());
  }

  private static List<String> runInAnotherJvm(long first, int count)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-ea", "-cp", System.getProperty("java.class.path")));
    command.addAll(List.of(SeedSearch.class.getName(), "" + first, "" + count));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    List<String> lines = process.inputReader().lines().toList();
    assertThat(process.waitFor()).as("%s", lines).isZero();
    return lines.stream().filter(line -> line.startsWith("seed ")).toList();
  }
}
