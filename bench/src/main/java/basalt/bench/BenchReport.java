package basalt.bench;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.FormatMethod;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The figures of all servers side by side, with Basalt's lead over HBase and its targets. */
final class BenchReport {
  private static final double READY_TARGET = 6;

  private final Map<Peer, Duration> timesToReady = new EnumMap<>(Peer.class);
  private final Map<Line, Map<Peer, Sample>> samples = new EnumMap<>(Line.class);

  private record Size(String title, double target) {}

  private final Map<Size, Map<Peer, Long>> memory = new LinkedHashMap<>();

  private final Map<Line, Double> floors;

  /** Takes the microseconds of CPU that a bare server needs, for the lines that have a floor. */
  BenchReport(Map<Line, Double> floors) {
    this.floors = floors;
  }

  /** Returns Basalt's lead on each line that has a target, and that both servers ran. */
  Map<Line, Double> cpuLeads() {
    return samples.entrySet().stream()
        .filter(line -> line.getKey().cpuTarget > 0 && line.getValue().size() > 1)
        .collect(
            Collectors.toMap(
                Map.Entry::getKey, line -> 1 / ratio(line.getValue(), Sample::cpuMicros)));
  }

  void addTimeToReady(Peer peer, Duration time) {
    timesToReady.put(peer, time);
  }

  void addMemory(String title, double target, Peer peer, long bytes) {
    memory
        .computeIfAbsent(new Size(title, target), key -> new EnumMap<>(Peer.class))
        .put(peer, bytes);
  }

  void add(Peer peer, Line line, Sample sample) {
    samples.computeIfAbsent(line, key -> new EnumMap<>(Peer.class)).put(peer, sample);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(format("%n%-29s", ""));
    timesToReady.keySet().forEach(peer -> text.append(format(" | %-33s", peer.title)));
    text.append(isCompared() ? " | Basalt's lead (target)" : "").append(format("%n%-29s", "work"));
    text.append(
        format(" | %12s %8s %11s", "ops/s", "p99 ms", "CPU us/op").repeat(timesToReady.size()));
    text.append(isCompared() ? format(" | %-18s %-18s %s", "CPU", "rate", "floor, CPU us/op") : "");
    samples.forEach((line, byPeer) -> text.append(row(line, byPeer)));

    text.append(format("%n%-29s", "time to ready"));
    timesToReady
        .values()
        .forEach(time -> text.append(format(" | %10.2f s%21s", time.toMillis() / 1e3, "")));
    if (isCompared()) {
      text.append(
          format(
              " | %-18s %s", "", lead(1 / ratio(timesToReady, Duration::toMillis), READY_TARGET)));
    }
    memory.forEach(
        (size, byPeer) -> {
          text.append(format("%n%-29s", size.title()));
          byPeer.values().forEach(bytes -> text.append(format(" | %,9d MB%21s", bytes >> 20, "")));
          text.append(
              isCompared()
                  ? format(
                      " | %-18s %s", "", lead(1 / ratio(byPeer, Long::doubleValue), size.target()))
                  : "");
        });
    return text.toString()
        .lines()
        .map(String::stripTrailing)
        .collect(Collectors.joining("\n", "", "\n"));
  }

  private String row(Line line, Map<Peer, Sample> byPeer) {
    StringBuilder text = new StringBuilder(format("%n%-29s", line.title));
    for (Sample sample : byPeer.values()) {
      text.append(
          format(
              " | %,12.1f %8.2f %,11.2f",
              sample.perSecond(), sample.p99Millis(), sample.cpuMicros()));
    }
    if (line == Line.CSV_IMPORT && samples.containsKey(Line.CSV_PUTS)) {
      text.append(" | over puts: ")
          .append(lead(basaltRate(line) / basaltRate(Line.CSV_PUTS), line.rateTarget));
    } else if (byPeer.size() > 1) {
      text.append(
          format(
              " | %-18s %-18s %s",
              lead(1 / ratio(byPeer, Sample::cpuMicros), line.cpuTarget),
              lead(ratio(byPeer, Sample::perSecond), line.rateTarget),
              floors.containsKey(line) ? format("%.2f", floors.get(line)) : ""));
    }
    return text.toString();
  }

  private double basaltRate(Line line) {
    return requireNonNull(requireNonNull(samples.get(line)).get(Peer.BASALT)).perSecond();
  }

  private boolean isCompared() {
    return timesToReady.containsKey(Peer.BASALT) && timesToReady.containsKey(Peer.HBASE);
  }

  /** Returns Basalt's figure divided by HBase's. */
  private static <T> double ratio(Map<Peer, T> results, ToDoubleFunction<T> figure) {
    return figure.applyAsDouble(requireNonNull(results.get(Peer.BASALT)))
        / figure.applyAsDouble(requireNonNull(results.get(Peer.HBASE)));
  }

  static String lead(double ratio, double target) {
    String times = format("%5.2fx", ratio);
    return target == 0
        ? times
        : format("%s (%.1f)%s", times, target, ratio < target ? " MISS" : "");
  }

  @FormatMethod
  static String format(String pattern, Object... arguments) {
    return String.format(Locale.ROOT, pattern, arguments);
  }
}
