package basalt.cli;

import static java.util.Objects.requireNonNull;

import basalt.transfer.Counts;
import basalt.transfer.Progress;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that shows its progress on standard error, and ends with counts on standard output. */
abstract class ProgressCommand implements Callable<Integer> {
  @Spec @Nullable CommandSpec spec;

  abstract Counts run(Progress progress) throws IOException;

  @Override
  public Integer call() throws IOException {
    String counts =
        run(new Progress(requireNonNull(spec).commandLine().getErr()::println)).toString();
    if (!counts.isEmpty()) {
      print(counts);
    }
    return 0;
  }

  final void print(String line) {
    requireNonNull(spec).commandLine().getOut().println(line);
  }
}
