package basalt.bench;

import java.io.IOException;

/** Runs other programs. */
final class Programs {
  private Programs() {}

  /** Waits for the program, showing only its errors, and throws if it fails. */
  static void run(String... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    if (process.waitFor() != 0) {
      throw new IOException(String.join(" ", command) + " failed.");
    }
  }
}
