package basalt.bench;

import org.apache.hadoop.hbase.client.Admin;
import com.google.errorprone.annotations.FormatMethod;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * A load at full speed that outlasts memory. It writes every row, and then writes them all again
 * until the time is up, so that the disk need not grow with the server's speed.
 */
final class SustainedLoad {
  /** The key, and the names and values of ten fields. */
  private static final int ROW_BYTES = 23 + 10 * (6 + 100);

  private final Running running;
  private final UserTable table;
  private final AtomicLongArray rowsBySecond;

  private SustainedLoad(Running running) {
    this.running = running;
    table = new UserTable(running.connection(), "usertable", running.options());
    rowsBySecond = new AtomicLongArray(60 * running.options().sustainedMinutes);
  }

  static void run(Peer peer, Options options) throws Exception {
    try (Running running = Running.start(peer, options)) {
      SustainedLoad load = new SustainedLoad(running);
      load.write();
      load.printSteadiness();
      load.read();
    }
  }

  private void write() throws Exception {
    Meter.Step firstPass = table.create();
    long start = System.nanoTime();
    LongAdder rows = new LongAdder();
    measure("each row once", () -> count(firstPass.run(), start, rows), rows);
    AtomicReference<Meter.Step> pass = new AtomicReference<>(table.loader());
    measure(
        "the rows again and again",
        () -> {
          long written = 0;
          while (written == 0 && secondsSince(start) < rowsBySecond.length()) {
            Meter.Step current = pass.get();
            written = current.run();
            if (written == 0) {
              pass.compareAndSet(current, table.loader());
            }
          }
          return count(written, start, rows);
        },
        rows);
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
    Options options = running.options();
    running.print(title, running.meter(Line.LOAD).measure(options.threads, () -> step));
    try (Admin admin = running.connection().getAdmin()) {
      print(
          "after %,d rows: wrote %.2f times their bytes; store files hold %.2f times the live"
              + " bytes",
          rows.sum(),
          running.server().writtenBytes() / (rows.doubleValue() * ROW_BYTES),
          DiskBenchmark.storedBytes(table.name(), admin) / ((double) options.rows * ROW_BYTES));
    }
  }

  private void printSteadiness() throws IOException {
    long[] rates = IntStream.range(0, rowsBySecond.length()).mapToLong(rowsBySecond::get).toArray();
    Files.write(
        Path.of(running.data() + "-rows-by-second.txt"),
        LongStream.of(rates).mapToObj(Long::toString).toList());
    Arrays.sort(rates);
    long median = rates[rates.length / 2];
    print(
        "rows a second: median %,d, lowest %,d; %d of %d seconds below half the median (none)",
        median,
        rates[0],
        LongStream.of(rates).filter(rate -> 2 * rate < median).count(),
        rates.length);
  }

  private void read() throws Exception {
    for (Line line : List.of(Line.UNIFORM, Line.A)) {
      running.print(
          line.title,
          line.measure(
              new Trial(
                  running.peer(),
                  running.connection(),
                  table,
                  running.meter(line),
                  running.options())));
    }
    print("peak memory: %,d MB", running.server().residentBytes("VmHWM") >> 20);
  }

  @FormatMethod
  private void print(String pattern, Object... arguments) {
    System.out.printf(
        "%-7s %s%n", running.peer().title, String.format(Locale.ROOT, pattern, arguments));
  }
}
