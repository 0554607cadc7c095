package basalt.bench.peer;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A running server. It ends with this JVM at the latest. */
public final class ServerProcess implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(3);
  private static final int POLL_MILLIS = 10;

  private final Process process;
  private final Ports ports;
  private final Thread reaper;
  private final Duration timeToReady;

  /** Returns once the server is ready. Its output goes to {@code log}. */
  public ServerProcess(Launch launch, Path log) throws IOException, InterruptedException {
    long start = System.nanoTime();
    ports = launch.ports();
    process = launch.command().redirectErrorStream(true).redirectOutput(log.toFile()).start();
    reaper = new Thread(process::destroyForcibly);
    Runtime.getRuntime().addShutdownHook(reaper);
    while (!Files.readString(log, ISO_8859_1).contains(launch.readyText())) {
      if (process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS)
          || System.nanoTime() - start > PATIENCE.toNanos()) {
        kill();
        throw new IOException(
            "The server did not start. It printed:\n" + Files.readString(log, ISO_8859_1));
      }
    }
    timeToReady = Duration.ofNanos(System.nanoTime() - start);
  }

  public Ports ports() {
    return ports;
  }

  boolean isAlive() {
    return process.isAlive();
  }

  public boolean isJava() {
    return process.info().command().filter(program -> program.endsWith("/java")).isPresent();
  }

  public long pid() {
    return process.pid();
  }

  public Duration timeToReady() {
    return timeToReady;
  }

  /** Returns the user and system time so far of its threads and living children, by the kernel. */
  public Duration cpuTime() {
    Duration own =
        process
            .info()
            .totalCpuDuration()
            .orElseThrow(() -> new IllegalStateException("The server has exited."));
    return process
        .children()
        .flatMap(child -> child.info().totalCpuDuration().stream())
        .reduce(own, Duration::plus);
  }

  /** Returns a size from Linux's account of the process: VmRSS now, or VmHWM at its highest. */
  public long residentBytes(String field) throws IOException {
    return 1024 * account("status", field);
  }

  /** Returns how much it has written to files so far. */
  public long writtenBytes() throws IOException {
    return account("io", "write_bytes");
  }

  /** Counts what Linux lists of the process: its threads as task, or its open files as fd. */
  public long count(String list) throws IOException {
    try (Stream<Path> entries = Files.list(Path.of("/proc", "" + pid(), list))) {
      return entries.count();
    }
  }

  private long account(String file, String field) throws IOException {
    return Files.readAllLines(Path.of("/proc", "" + pid(), file)).stream()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .sum();
  }

  /** Ends it as {@code kill -9} does. */
  public void kill() {
    process.destroyForcibly().onExit().join();
    Runtime.getRuntime().removeShutdownHook(reaper);
  }

  /** Asks it to stop, and waits until it has. */
  @Override
  public void close() {
    process.destroy();
    process.onExit().completeOnTimeout(process, PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
    kill();
  }
}
