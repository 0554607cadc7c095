package basalt.bench;

import java.util.Map;
import site.ycsb.workloads.CoreWorkload;

/** Floods a small server with ten times the callers that saturate it, and watches it recover. */
final class Overload {
  static final int HEAP_MEGABYTES = 256;
  private static final int FLOOD_SECONDS = 20;
  private static final int SECONDS_WATCHED = 5;

  private Overload() {}

  static void run(BenchOptions options) throws Exception {
    try (Running running = Running.start(Peer.BASALT, options.withHeap(HEAP_MEGABYTES))) {
      UserTable table = new UserTable(running.connection(), "usertable", options);
      Binding binding = new Binding(running.connection(), table.loaded());
      CoreWorkload mix = table.workload(Map.of("read", 0.5, "update", 0.5));
      Meter.Step usual = () -> mix.doTransaction(binding, null) ? 1 : 0;
      Meter meter = running.meter(Line.A);
      running.print("YCSB A before", meter.warmUpAndMeasure(options.threads, usual));
      Meter.Step load = table.endlessLoader();
      running.print(
          "load, by ten times the threads",
          meter.measure(10 * options.threads, () -> Meter.until(FLOOD_SECONDS, load)));
      for (int second = 1; second <= SECONDS_WATCHED; second++) {
        running.print(
            "YCSB A in second " + second + " after",
            meter.measure(options.threads, () -> Meter.until(1, usual)));
      }
      ScanWork.checkEveryRow(running.trial(table, Line.SCAN));
    }
  }
}
