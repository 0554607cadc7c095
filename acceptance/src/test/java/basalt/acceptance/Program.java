package basalt.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Another program that has run to its end. */
public record Program(int exitCode, String output) {
  public static Program run(ProcessBuilder command) throws IOException, InterruptedException {
    Path output = Files.createTempFile("basalt", ".out");
    Process process = command.redirectErrorStream(true).redirectOutput(output.toFile()).start();
    try {
      return new Program(process.waitFor(), new String(Files.readAllBytes(output), UTF_8));
    } finally {
      process.destroyForcibly();
      Files.delete(output);
    }
  }

  /** Returns the output of a program that must succeed. */
  public static String succeed(ProcessBuilder command) throws IOException, InterruptedException {
    Program ended = run(command);
    assertThat(ended.exitCode).as("%s%n%s", command.command(), ended.output).isZero();
    return ended.output;
  }

  static String succeed(String... words) throws IOException, InterruptedException {
    return succeed(new ProcessBuilder(words));
  }
}
