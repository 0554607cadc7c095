package basalt.cluster.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.runtime.NodeRuntime;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** A node in a process of its own, whose messages go to a file. */
public final class NodeProcess {
  /** The node prints this, and then its address, when it is ready. */
  public static final String ADDRESS_PREFIX = "hbase.client.bootstrap.servers=";

  /** Before that it prints this, and then its HTTP port's address. */
  public static final String JDBC_PREFIX = "jdbc:basalt://";

  private static final int LINES_OF_FAILURE = 10;

  private final Process process;
  private final Path log;
  private final CompletableFuture<Optional<String>> address = new CompletableFuture<>();

  private volatile String jdbcUrl = "";

  private NodeProcess(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  /** The node's input stays open, and ends with this process. */
  public static NodeProcess start(List<String> command, Path log) throws IOException {
    NodeProcess node =
        new NodeProcess(
            new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start(),
            log);
    NodeRuntime.system().scheduler().start("node-output", node::readOutput);
    return node;
  }

  private void readOutput() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        if (line.contains(JDBC_PREFIX)) {
          jdbcUrl = line.substring(line.indexOf(JDBC_PREFIX));
        }
        int at = line.indexOf(ADDRESS_PREFIX);
        if (at >= 0) {
          address.complete(Optional.of(line.substring(at + ADDRESS_PREFIX.length())));
        }
      }
      address.complete(Optional.empty());
    } catch (IOException e) {
      address.complete(Optional.empty());
    }
  }

  /** Waits until the node is ready, and returns its {@code HOST:PORT}. */
  public String awaitAddress() throws IOException {
    Optional<String> found = address.join();
    if (found.isEmpty()) {
      List<String> lines = Files.readAllLines(log);
      throw new IOException(
          "A node did not start. "
              + log
              + " ends:\n"
              + String.join(
                  "\n", lines.subList(Math.max(0, lines.size() - LINES_OF_FAILURE), lines.size())));
    }
    return found.get();
  }

  /** Returns its JDBC URL, once it is ready. */
  public String jdbcUrl() {
    return jdbcUrl;
  }

  /** Unlike the process itself, its handle can send SIGTERM without closing the node's input. */
  public ProcessHandle handle() {
    return process.toHandle();
  }

  /** Completes with the exit status. */
  public CompletableFuture<Integer> exit() {
    return process.onExit().thenApply(Process::exitValue);
  }
}
