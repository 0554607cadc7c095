package basalt.simulation;

import basalt.simulation.cluster.Fault;
import basalt.simulation.schedule.Trace;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * What one seed led to.
 *
 * @param steps the clients' steps that succeeded while faults struck
 * @param failure null if every check held
 */
record SeedResult(long seed, Trace trace, Map<Fault, Long> faults, long steps, Throwable failure) {
  /** Throws if a check failed, and leaves the history in a file. */
  void requireSuccess() {
    if (failure != null) {
      throw new AssertionError(
          "Seed %d fails: %s%nIts history is in %s".formatted(seed, failure, writeHistory()),
          failure);
    }
  }

  Path writeHistory() {
    List<String> lines = new ArrayList<>(trace.lines());
    if (failure != null) {
      StringWriter stack = new StringWriter();
      failure.printStackTrace(new PrintWriter(stack));
      lines.add(stack.toString());
      lines.addAll(trace.stacks());
    }
    try {
      Path folder = Files.createDirectories(Path.of("target", "histories"));
      return Files.write(folder.resolve(seed + ".txt"), lines).toAbsolutePath();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return "seed %d, history %016x, %d steps, %s%s"
        .formatted(
            seed,
            trace.hash(),
            steps,
            faults,
            failure == null ? "" : ", FAILED: " + failure.toString().replace('\n', ' '));
  }
}
