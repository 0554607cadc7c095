package basalt.acceptance.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.acceptance.Program;
import basalt.bench.peer.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs Jazzer on each target, in a new folder under {@code acceptance/target} that keeps any input
 * that fails. {@code -Dfuzz.seconds=N} runs it longer.
 */
class FuzzIT {
  private static final String CORPUS = "corpus";
  private static final Pattern ENOUGH_RUNS = Pattern.compile("number_of_executed_units: \\d{3,}");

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
    String output = fuzz(target, "-max_total_time=" + Integer.getInteger("fuzz.seconds", 10));
    if (!ENOUGH_RUNS.matcher(output).find()) {
      // On a busy machine, the time has gone into loading classes.
      output = fuzz(target, "-runs=200");
    }

    assertThat(output).containsPattern(ENOUGH_RUNS);
  }

  private static String fuzz(Class<?> target, String limit) throws Exception {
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
            limit,
            "-seed=1",
            "-timeout=30",
            "-verbosity=0",
            "-print_final_stats=1",
            CORPUS);
    String output = Program.succeed(jazzer.directory(folder.toFile()));
    System.out.println(output);
    return output;
  }
}
