package basalt.bench;

import basalt.api.BasaltException;
import basalt.api.Database;
import basalt.bench.peer.ServerProcess;
import basalt.client.Basalt;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;

/**
 * What sampling adds to the cheapest requests. The difference is far below the drift between runs,
 * so a server with it and one without take short turns at the same work.
 */
final class SamplingWork {
  private static final int ROWS = 100_000;
  private static final int TURN_REQUESTS = 40_000;
  private static final int PIPELINE = 32;
  private static final int THREADS = 4;

  /** One of the two servers. */
  private static final class Side implements AutoCloseable {
    final ServerProcess server;
    final Database database;
    final ReadingsTable readings;

    Side(Path data, boolean samples, BenchOptions options)
        throws IOException, InterruptedException {
      List<String> settings = new ArrayList<>(options.settings);
      settings.add("traffic.sampling=" + samples);
      server =
          new ServerProcess(
              Peer.basalt(data.toString(), settings, options), Path.of(data + ".log"));
      database = Basalt.connect("127.0.0.1:" + server.ports().rpc());
      readings = ReadingsTable.create(database, "readings", 0);
      readings.load(ROWS);
    }

    /** Returns the server's CPU time for one turn. */
    Duration takeTurn(ToLongFunction<ReadingsTable> work) throws Exception {
      AtomicLong left = new AtomicLong(TURN_REQUESTS);
      Duration before = server.cpuTime();
      Meter.run(THREADS, () -> left.addAndGet(-PIPELINE) < 0 ? 0 : work.applyAsLong(readings));
      return server.cpuTime().minus(before);
    }

    @Override
    public void close() {
      database.close();
      server.kill();
    }
  }

  private SamplingWork() {}

  static void measure(Path folder, BenchOptions options) throws Exception {
    try (Side with = new Side(folder.resolve("with"), true, options);
        Side without = new Side(folder.resolve("without"), false, options)) {
      compare("pipelined gets", with, without, SamplingWork::getSome, options);
      compare(
          "batched puts",
          with,
          without,
          readings -> readings.put(ThreadLocalRandom.current().nextInt(ROWS - PIPELINE), PIPELINE),
          options);
    }
  }

  private static long getSome(ReadingsTable readings) {
    ThreadLocalRandom.current()
        .longs(PIPELINE, 0, ROWS)
        .mapToObj(readings::getLater)
        .toList()
        .forEach(BasaltException::await);
    return PIPELINE;
  }

  private static void compare(
      String title,
      Side with,
      Side without,
      ToLongFunction<ReadingsTable> work,
      BenchOptions options)
      throws Exception {
    Meter.run(
        1,
        Meter.until(
            options.warmupSeconds,
            () -> 1 + with.takeTurn(work).plus(without.takeTurn(work)).toNanos()));
    List<Long> withNanos = new ArrayList<>();
    List<Long> withoutNanos = new ArrayList<>();
    Meter.run(
        1,
        Meter.until(
            options.seconds,
            () -> {
              withNanos.add(with.takeTurn(work).toNanos());
              withoutNanos.add(without.takeTurn(work).toNanos());
              return 1;
            }));
    double withMicros = microsPerRequest(withNanos);
    double withoutMicros = microsPerRequest(withoutNanos);
    System.out.printf(
        Locale.ROOT,
        "%-16s %.3f us CPU with sampling, %.3f without: %+.1f%% (target 2%%) over %d turns each%n",
        title,
        withMicros,
        withoutMicros,
        100 * (withMicros / withoutMicros - 1),
        withNanos.size());
  }

  /** Takes the middle half of the turns, as a flush or a collection falls wholly into one. */
  private static double microsPerRequest(List<Long> turnNanos) {
    int quarter = turnNanos.size() / 4;
    return turnNanos.stream()
            .mapToLong(Long::longValue)
            .sorted()
            .skip(quarter)
            .limit(turnNanos.size() - 2L * quarter)
            .average()
            .orElseThrow()
        / 1e3
        / TURN_REQUESTS;
  }
}
