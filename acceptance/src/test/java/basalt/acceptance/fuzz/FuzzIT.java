package basalt.acceptance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.acceptance.Program;
import basalt.bench.peer.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs Jazzer on each target, in a new folder under {@code acceptance/target} that keeps any input
 * that fails. {@code -Dfuzz.seconds=N} runs it longer.
 */
class FuzzIT {
  private static final String CORPUS = "corpus";

  /** Called by a target, in Jazzer's process. */
  static void addSeeds(List<byte[]> seeds) throws IOException {
    for (int i = 0; i < seeds.size(); i++) {
      Files.write(Path.of(CORPUS, "seed" + i), seeds.get(i));
    }
  }

  @ParameterizedTest
  @ValueSource(
      classes = {
        FilterLanguageTarget.class,
        RpcTarget.class,
        LogTarget.class,
        StoreFileTarget.class
      })
  void noInputCausesAFault(Class<?> target) throws Exception {
    Path folder = Files.createTempDirectory(Checkout.file("acceptance/target"), "fuzz");
    Files.createDirectory(folder.resolve(CORPUS));
    ProcessBuilder jazzer =
        new ProcessBuilder(
            Checkout.jdkTool("java"),
            "-Xmx512m",
            "-cp",
            System.getProperty("java.class.path"),
            "com.code_intelligence.jazzer.Jazzer",
            "--target_class=" + target.getName(),
            "--instrumentation_includes=basalt.**",
            "--custom_hook_includes=basalt.**",
            // Users are meant to give patterns.
            "--disabled_hooks=com.code_intelligence.jazzer.sanitizers.RegexInjection",
            "-max_total_time=" + Integer.getInteger("fuzz.seconds", 10),
            "-seed=1",
            "-timeout=30",
            "-verbosity=0",
            "-print_final_stats=1",
            CORPUS);

    Program run = Program.run(jazzer.directory(folder.toFile()));

    System.out.println(run.output());
    assertThat(run.exitCode()).as(run.output()).isZero();
    assertThat(run.output()).containsPattern("number_of_executed_units: \\d{3,}");
  }
}
