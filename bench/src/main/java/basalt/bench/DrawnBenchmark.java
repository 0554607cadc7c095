package basalt.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;

/** Measures {@link DrawnShape drawn shapes} on each server, and sums up Basalt's lead in CPU. */
final class DrawnBenchmark {

  private DrawnBenchmark() {}

  static void run(Set<Peer> peers, BenchOptions options) throws Exception {
    List<DrawnShape> shapes =
        LongStream.range(options.seed, options.seed + options.mode.drawnShapes)
            .mapToObj(DrawnShape::of)
            .toList();
    Map<Peer, List<Sample>> samples = new EnumMap<>(Peer.class);
    for (Peer peer : peers) {
      try (Running running = Running.start(peer, options)) {
        for (DrawnShape shape : shapes) {
          Sample sample =
              new DrawnTable(running.connection(), shape)
                  .measure(running.meter("seed-" + shape.seed()));
          running.print("seed " + shape.seed(), sample);
          samples.computeIfAbsent(peer, key -> new ArrayList<>()).add(sample);
        }
      }
    }
    List<Sample> own = samples.get(Peer.BASALT);
    List<Sample> theirs = samples.get(Peer.HBASE);
    if (own == null || theirs == null) {
      shapes.forEach(System.out::println);
      return;
    }
    double[] leads = new double[shapes.size()];
    for (int i = 0; i < leads.length; i++) {
      leads[i] = theirs.get(i).cpuMicros() / own.get(i).cpuMicros();
      System.out.printf(Locale.ROOT, "%6.1f  seed %s%n", leads[i], shapes.get(i));
    }
    Arrays.sort(leads);
    System.out.printf(
        Locale.ROOT,
        "HBase's CPU divided by Basalt's: worst %.1f, median %.1f, geometric mean %.1f%n",
        leads[0],
        (leads[(leads.length - 1) / 2] + leads[leads.length / 2]) / 2,
        Math.exp(Arrays.stream(leads).map(Math::log).sum() / leads.length));
  }
}
