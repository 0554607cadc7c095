package basalt.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.stream.Stream;

/** How long a JVM's JIT compiler has run. Until it is quiet, it is most of a server's CPU time. */
final class CompilerTime {
  private CompilerTime() {}

  /** Returns nothing if the system does not tell, or a thread ended while it was read. */
  static Optional<Duration> of(long pid) {
    try (Stream<Path> threads = Files.list(Path.of("/proc", "" + pid, "task"))) {
      long nanos = 0;
      for (Path thread : threads.toList()) {
        if (Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
          String times = Files.readString(thread.resolve("schedstat"));
          nanos += Long.parseLong(times.substring(0, times.indexOf(' ')));
        }
      }
      return Optional.of(Duration.ofNanos(nanos));
    } catch (IOException e) {
      return Optional.empty();
    }
  }
}
