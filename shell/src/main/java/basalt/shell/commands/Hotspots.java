package basalt.shell.commands;

import basalt.api.TableName;
import basalt.api.admin.RegionTraffic;
import basalt.api.admin.TrafficSample;
import basalt.shell.language.ScriptValue;
import basalt.shell.output.Printer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The {@code hotspots} command: the busiest regions and keys, and what would help each. */
final class Hotspots {
  private static final int DEFAULT_SECONDS = 60;
  private static final int MAX_SECONDS = 3600;
  private static final int DEFAULT_REGIONS = 5;
  private static final int SHOWN_KEYS = 3;

  /** A key with less than this share of its region's requests is not worth naming. */
  private static final double LEAST_KEY_SHARE = 0.02;

  /** The busiest server's load, as a multiple of the mean, that needs no remedy. */
  private static final double EVEN_ENOUGH = 1.3;

  private final Invocation call;
  private final int servers;
  private final double seconds;
  private final long requests;

  private Hotspots(Invocation call, List<TrafficSample> samples) {
    this.call = call;
    servers = call.admin().metrics().servers().size();
    seconds =
        Math.max(1, samples.stream().mapToLong(TrafficSample::ageMillis).max().orElse(0) / 1e3);
    requests = samples.stream().mapToLong(TrafficSample::weight).sum();
  }

  static ScriptValue show(Invocation call) {
    Optional<TableName> only =
        call.optional().map(name -> call.admin().table(call.tableName(name)).name());
    Keywords options = call.keywords(Set.of("SECONDS", "LIMIT"));
    long seconds =
        options
            .get("SECONDS")
            .map(given -> given.number(1, MAX_SECONDS))
            .orElse((long) DEFAULT_SECONDS);
    long limit =
        options
            .get("LIMIT")
            .map(given -> given.number(1, Integer.MAX_VALUE))
            .orElse((long) DEFAULT_REGIONS);
    List<TrafficSample> samples = call.admin().traffic(Duration.ofSeconds(seconds));
    List<RegionTraffic> regions =
        RegionTraffic.of(
            samples,
            table ->
                only.map(table::equals).orElse(true) && call.admin().findTable(table).isPresent()
                    ? call.admin().regions(table)
                    : List.of());
    if (regions.isEmpty()) {
      call.out().line("No request was sampled in the last " + seconds + " seconds.");
    }
    Hotspots report = new Hotspots(call, samples);
    Map<String, ScriptValue> shown = new HashMap<>();
    regions.stream()
        .limit(limit)
        .forEachOrdered(traffic -> shown.put(traffic.region().toString(), report.show(traffic)));
    call.out().footer(shown.size());
    return call.hash(shown);
  }

  private ScriptValue show(RegionTraffic traffic) {
    Printer out = call.out();
    long writes = traffic.writes();
    String load =
        String.format(
            Locale.ROOT,
            "%d%% of all requests: %,.0f reads/s, %,.0f writes/s, %,.0f kB/s",
            percent(traffic.requests(), requests),
            (traffic.requests() - writes) / seconds,
            writes / seconds,
            traffic.bytes() / seconds / 1024);
    String keys =
        traffic.hotKeys().stream()
            .limit(SHOWN_KEYS)
            .filter(key -> key.requests() >= LEAST_KEY_SHARE * traffic.requests())
            .map(
                key ->
                    "'"
                        + key.key().brief()
                        + "' "
                        + percent(key.requests(), traffic.requests())
                        + "%")
            .collect(Collectors.joining(", "));
    String server = traffic.location().server().address();
    String advice = advise(traffic);
    out.line(traffic.region() + " on " + server);
    out.line("  " + load);
    out.line("  hottest keys: " + (keys.isEmpty() ? "none stands out" : keys));
    out.line("  " + advice);
    return Description.hash(
        call,
        Map.of(
            "server",
            server,
            "load",
            load,
            "keys",
            keys,
            "shape",
            traffic.shape().name(),
            "advice",
            advice));
  }

  private String advise(RegionTraffic traffic) {
    return switch (traffic.shape()) {
      case HOT_ROW ->
          "One row takes most of it, and no split can part a row. "
              + (2 * traffic.writes() > traffic.requests()
                  ? "Spread it over several rows and combine them on reading, or batch its writes."
                  : "Cache it in the application, or keep copies under several keys.");
      case RISING ->
          traffic.region().bucket().isSalted()
              ? "Its keys rise or fall with time, and SALT_BUCKETS spreads them already."
                  + (dealsEvenly(traffic.region().bucket().count())
                      ? ""
                      : " A table with a multiple of "
                          + servers
                          + " buckets would load the servers evenly.")
              : "Its keys rise or fall with time, so a split would only move the hot end. Create"
                  + " the table with SALT_BUCKETS, or lead the key with a hash or with what"
                  + " varies.";
      case SPREAD ->
          "A split at '"
              + traffic.splitKey().orElseThrow().brief()
              + "' would halve it. "
              + (servers > 1
                  ? "The master splits and moves it once its server has more than its share."
                  : "That helps only with more servers.");
      case UNSTEADY -> "Its requests are too few or too unsteady to show a remedy.";
    };
  }

  private boolean dealsEvenly(int buckets) {
    int mostOnOne = (buckets + servers - 1) / servers;
    return mostOnOne <= EVEN_ENOUGH * buckets / servers;
  }

  private static long percent(long part, long whole) {
    return Math.round(100.0 * part / whole);
  }
}
