package basalt.bench;

import basalt.bench.peer.ServerProcess;
import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.client.Admin;

/**
 * A load at full speed that outlasts memory. It writes every row, and then writes them all again
 * until the time is up, so that the disk need not grow with the server's speed.
 */
final class SustainedLoad {
  /** The key, and the names and values of ten fields. */
  private static final int ROW_BYTES = 23 + 10 * (6 + 100);

  private static final int SECONDS_BEFORE_CRASH = 10;
  private static final int SECONDS_BETWEEN_READINGS = 10;

  private final Running running;
  private final UserTable table;
  private final AtomicLongArray rowsBySecond;
  private long writtenBeforeBytes;
  private LocalTime startTime = LocalTime.MIN;

  private SustainedLoad(Running running) {
    this.running = running;
    table = new UserTable(running.connection(), "usertable", running.options());
    rowsBySecond = new AtomicLongArray(60 * running.options().mode.sustainedMinutes);
  }

  static void run(Peer peer, BenchOptions options) throws Exception {
    try (Running running = Running.start(peer, options)) {
      SustainedLoad load = new SustainedLoad(running);
      load.write();
      load.printSteadiness();
      load.read();
      if (peer == Peer.BASALT) {
        load.restart();
      }
    }
  }

  private void write() throws Exception {
    YcsbWork.warmUpLoads(running.trial(table, Line.LOAD));
    writtenBeforeBytes = running.server().writtenBytes();
    Meter.Step firstPass = table.create();
    long start = System.nanoTime();
    startTime = LocalTime.now(ZoneId.systemDefault());
    LongAdder rows = new LongAdder();
    measure("each row once", () -> count(firstPass.run(), start, rows), rows);
    if (secondsSince(start) < rowsBySecond.length()) {
      writeAgain(start, rows);
    }
  }

  private void writeAgain(long start, LongAdder rows) throws Exception {
    Meter.Step again = table.endlessLoader();
    // Files swell and shrink with compactions, so one reading at the end would be luck.
    ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    List<Future<Double>> readings = new ArrayList<>();
    for (int second = secondsSince(start);
        second < rowsBySecond.length();
        second += SECONDS_BETWEEN_READINGS) {
      readings.add(
          timer.schedule(this::spaceRatio, second - secondsSince(start), TimeUnit.SECONDS));
    }
    timer.shutdown();
    measure(
        "the rows again and again",
        () -> secondsSince(start) < rowsBySecond.length() ? count(again.run(), start, rows) : 0,
        rows);
    printSpace(readings);
  }

  private void printSpace(List<Future<Double>> readings) throws Exception {
    DoubleSummaryStatistics ratios = new DoubleSummaryStatistics();
    for (Future<Double> reading : readings) {
      ratios.accept(reading.get());
    }
    print(
        "meanwhile store files held %.2f times the live bytes on average, and %.2f at most",
        ratios.getAverage(), ratios.getMax());
  }

  private double spaceRatio() throws IOException {
    try (Admin admin = running.connection().getAdmin()) {
      return DiskBenchmark.storedBytes(table.name(), admin)
          / ((double) running.options().rows * ROW_BYTES);
    }
  }

  private long count(long written, long start, LongAdder rows) {
    int second = secondsSince(start);
    if (second < rowsBySecond.length()) {
      rowsBySecond.addAndGet(second, written);
    }
    rows.add(written);
    return written;
  }

  private static int secondsSince(long nanos) {
    return (int) TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - nanos);
  }

  private void measure(String title, Meter.Step step, LongAdder rows) throws Exception {
    BenchOptions options = running.options();
    running.print(title, running.meter(Line.LOAD).measure(options.threads, () -> step));
    print(
        "after %,d rows: wrote %.2f times their bytes; store files hold %.2f times the live bytes",
        rows.sum(),
        (running.server().writtenBytes() - writtenBeforeBytes) / (rows.doubleValue() * ROW_BYTES),
        spaceRatio());
  }

  private void printSteadiness() throws IOException {
    long[] rates = IntStream.range(0, rowsBySecond.length()).mapToLong(rowsBySecond::get).toArray();
    Files.write(
        Path.of(running.data() + "-rows-by-second.txt"),
        LongStream.of(rates).mapToObj(Long::toString).toList());
    Arrays.sort(rates);
    long median = rates[rates.length / 2];
    List<LocalTime> slow =
        IntStream.range(0, rates.length)
            .filter(second -> 2 * rowsBySecond.get(second) < median)
            .mapToObj(startTime::plusSeconds)
            .toList();
    print(
        "rows a second: median %,d, lowest %,d; %d of %d seconds below half the median (none)",
        median, rates[0], slow.size(), rates.length);
    if (!slow.isEmpty()) {
      print("they began at %s; see %s.log", slow, running.data());
    }
  }

  private void read() throws Exception {
    for (Line line : List.of(Line.UNIFORM, Line.A)) {
      running.print(line.title, line.measure(running.trial(table, line)));
    }
    print("peak memory: %,d MB", running.server().residentBytes("VmHWM") >> 20);
  }

  /** Kills the server in the middle of a load, and then stops it cleanly. */
  private void restart() throws Exception {
    BenchOptions options = running.options();
    print("ready in %d ms with no data", running.server().timeToReady().toMillis());
    Meter.run(options.threads, Meter.until(SECONDS_BEFORE_CRASH, table.endlessLoader()));
    running.server().kill();
    for (String stop : List.of("a crash", "a clean stop")) {
      try (ServerProcess server =
          new ServerProcess(
              running.peer().launch(running.data(), options),
              Path.of(running.data() + "-restart.log"))) {
        print(
            "ready in %d ms after %s, with %d ms of CPU",
            server.timeToReady().toMillis(), stop, server.cpuTime().toMillis());
      }
    }
  }

  @FormatMethod
  private void print(String pattern, Object... arguments) {
    System.out.printf(
        "%-7s %s%n", running.peer().title, String.format(Locale.ROOT, pattern, arguments));
  }
}
