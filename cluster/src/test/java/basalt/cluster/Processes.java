package basalt.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import basalt.cluster.local.NodeProcess;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** Starts, signals and waits for the processes of a test. */
final class Processes {
  private Processes() {}

  /** Returns a new folder for the messages of processes. */
  static Path newLogFolder() throws IOException {
    return Files.createTempDirectory(
        Files.createDirectories(Path.of("target", "node-logs")), "run");
  }

  static NodeProcess start(Class<?> program, List<String> arguments, Path log, String... jvmOptions)
      throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dorg.slf4j.simpleLogger.showDateTime=true",
                "-Dorg.slf4j.simpleLogger.dateTimeFormat=HH:mm:ss.SSS",
                "-Dorg.slf4j.simpleLogger.log.org.apache=error",
                "-Dorg.slf4j.simpleLogger.log.BlockStateChange=error",
                "-cp",
                System.getProperty("java.class.path")));
    command.addAll(List.of(jvmOptions));
    command.add(program.getName());
    command.addAll(arguments);
    return NodeProcess.start(command, log);
  }

  /** For the started program, which so ends with its test. */
  static void haltAtEndOfInput() throws IOException {
    System.in.transferTo(OutputStream.nullOutputStream());
    Runtime.getRuntime().halt(1);
  }

  static void signal(NodeProcess process, String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.handle().pid())
                .start()
                .waitFor())
        .isZero();
  }

  static void kill(NodeProcess process) {
    process.handle().destroyForcibly();
    process.exit().join();
  }

  static void until(String what, Callable<Boolean> condition) {
    await(what)
        .atMost(Duration.ofSeconds(120))
        .pollInterval(Duration.ofMillis(20))
        .dontCatchUncaughtExceptions()
        .until(condition);
  }
}
