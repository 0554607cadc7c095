package basalt.bench;

import basalt.bench.peer.Checkout;
import basalt.bench.peer.ServerProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** Runs work on client threads, and measures it and the servers' CPU time meanwhile. */
record Meter(List<ServerProcess> servers, BenchOptions options, Path recording) {
  private static final int SIGNIFICANT_DIGITS = 3;

  /** A server is warm once its JIT compiler works less than this share of the time. */
  private static final double QUIET_COMPILER_SHARE = 0.03;

  /** The compiler works in bursts, so one quiet second proves little. */
  private static final Duration QUIET_TIME = Duration.ofSeconds(4);

  /** One call by the client, with its answer checked. Many threads may be in it at once. */
  @FunctionalInterface
  interface Step {
    /** Returns how many operations that was, or 0 if none are left. */
    long run() throws Exception;
  }

  /**
   * Warms up, then measures. Each phase lasts its seconds and then finishes the calls under way.
   */
  Sample warmUpAndMeasure(int threads, Step step) throws Exception {
    warmUp(threads, step);
    return measure(threads, () -> until(options.seconds, step));
  }

  void warmUp(int threads, Step step) throws Exception {
    warmUp(
        () -> {
          run(threads, until(1, step));
          return 0;
        });
  }

  /** Repeats a round of work until the servers' compilers are quiet, or the time for that is up. */
  void warmUp(Step round) throws Exception {
    long start = System.nanoTime();
    long busyAt = start;
    for (int rounds = 0;
        System.nanoTime() - start < TimeUnit.SECONDS.toNanos(options.warmupSeconds)
            && (rounds < 2 || System.nanoTime() - busyAt < QUIET_TIME.toNanos());
        rounds++) {
      long roundStart = System.nanoTime();
      Optional<Duration> before = compilerTime();
      round.run();
      Optional<Duration> spent = compilerTimeSince(before);
      if (spent.isEmpty()
          || spent.get().toNanos() >= QUIET_COMPILER_SHARE * (System.nanoTime() - roundStart)) {
        busyAt = System.nanoTime();
      }
    }
  }

  /** Measures until no operations are left. */
  Sample measure(int threads, Supplier<Step> work) throws Exception {
    profile("JFR.start", "settings=profile " + LockWaits.SETTINGS);
    Histogram latencies = new ConcurrentHistogram(SIGNIFICANT_DIGITS);
    LongAdder operations = new LongAdder();
    Step step = work.get();
    Optional<Duration> compilingBefore = compilerTime();
    List<Duration> cpuBefore = cpuTimes();
    long start = System.nanoTime();
    run(
        threads,
        () -> {
          long called = System.nanoTime();
          long count = step.run();
          if (count > 0) {
            latencies.recordValue(System.nanoTime() - called);
            operations.add(count);
          }
          return count;
        });
    long nanos = System.nanoTime() - start;
    List<Duration> cpuAfter = cpuTimes();
    Optional<Duration> compiling = compilerTimeSince(compilingBefore);
    profile("JFR.stop", "filename=" + recording);
    if (isProfiled()) {
      System.err.println(LockWaits.describe(recording, nanos));
    }
    double count = operations.doubleValue();
    double[] cpuMicros =
        IntStream.range(0, servers.size())
            .mapToDouble(i -> cpuAfter.get(i).minus(cpuBefore.get(i)).toNanos() / 1e3 / count)
            .toArray();
    // Otherwise the one figure says it all.
    if (servers.size() > 1
        || compiling.filter(time -> time.toNanos() > QUIET_COMPILER_SHARE * nanos).isPresent()) {
      System.err.printf(
          Locale.ROOT,
          "        us CPU/op by process: %s; of all that, JIT compilers: %.1f%n",
          DoubleStream.of(cpuMicros)
              .mapToObj(micros -> String.format(Locale.ROOT, "%.1f", micros))
              .toList(),
          compiling.map(time -> time.toNanos() / 1e3 / count).orElse(Double.NaN));
    }
    return new Sample(
        count * 1e9 / nanos,
        latencies.getValueAtPercentile(99) / 1e6,
        DoubleStream.of(cpuMicros).sum());
  }

  /** Runs the step on all threads until no operations are left, unmeasured. */
  static void run(int threads, Step step) throws InterruptedException, ExecutionException {
    AtomicBoolean failed = new AtomicBoolean();
    Callable<Boolean> loop =
        () -> {
          try {
            boolean more = true;
            while (more && !failed.get()) {
              more = step.run() > 0;
            }
            return true;
          } catch (Exception e) {
            failed.set(true);
            throw e;
          }
        };
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      for (Future<Boolean> thread : pool.invokeAll(Collections.nCopies(threads, loop))) {
        thread.get();
      }
    } finally {
      pool.shutdown();
    }
  }

  /** Ends the benchmark: the speed of a wrong answer means nothing. */
  static void check(boolean holds, String fault) {
    if (!holds) {
      throw new IllegalStateException("Wrong answer: " + fault);
    }
  }

  private List<Duration> cpuTimes() {
    return servers.stream().map(ServerProcess::cpuTime).toList();
  }

  private Optional<Duration> compilerTimeSince(Optional<Duration> before) throws IOException {
    return compilerTime().flatMap(after -> before.map(after::minus));
  }

  private Optional<Duration> compilerTime() throws IOException {
    Optional<Duration> sum = Optional.of(Duration.ZERO);
    for (ServerProcess server : servers) {
      Optional<Duration> own = CompilerTime.of(server.pid());
      sum = sum.flatMap(before -> own.map(before::plus));
    }
    return sum;
  }

  /** Returns a step that has no operations left after so many seconds. */
  static Step until(int seconds, Step step) {
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    return () -> System.nanoTime() - end < 0 ? step.run() : 0;
  }

  private boolean isProfiled() {
    return options.profile && servers.get(0).isJava();
  }

  private void profile(String command, String argument) throws IOException, InterruptedException {
    if (isProfiled()) {
      Programs.run(
          Checkout.jdkTool("jcmd"), "" + servers.get(0).pid(), command, "name=bench", argument);
    }
  }
}
