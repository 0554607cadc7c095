package basalt.server.data;

import basalt.api.Bytes;
import basalt.api.RegionInfo;
import basalt.api.admin.TrafficSample;
import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import basalt.runtime.Randomness;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Keeps a random sample of a node's requests over the last hour, in bounded memory. The busier the
 * node, the fewer it picks, so a request nearly always costs just one random number. Safe for many
 * threads.
 */
public final class TrafficSampler {
  private static final long WINDOW_MILLIS = 5_000;
  private static final int WINDOW_SAMPLES = 2048;

  /** Windows older than this are thinned out. */
  private static final long DETAILED_MILLIS = 60_000;

  private static final int THINNED_SAMPLES = 64;
  private static final long KEPT_MILLIS = 3_600_000;
  private static final int MAX_WEIGHT = 1 << 30;

  private record Picked(RegionInfo region, Bytes key, long atMillis, boolean isWrite, long bytes) {}

  /** Samples that each stand for the same number of requests. */
  private static final class Window {
    final long startMillis;
    List<Picked> picked = new ArrayList<>();
    int weight;

    Window(long startMillis, int weight) {
      this.startMillis = startMillis;
      this.weight = weight;
    }

    void thinTo(int samples, Randomness random) {
      while (picked.size() > samples && weight < MAX_WEIGHT) {
        picked =
            picked.stream()
                .filter(one -> random.nextBoolean())
                .collect(Collectors.toCollection(ArrayList::new));
        weight *= 2;
      }
    }
  }

  private final Clock clock;
  private final Randomness random;
  private final boolean isOn;

  // Guarded by this. Oldest first.
  private final Deque<Window> thinned = new ArrayDeque<>();
  private final Deque<Window> detailed = new ArrayDeque<>();

  /** The open window's: one request in so many is picked. A power of two. */
  private volatile int weight = 1;

  public TrafficSampler(NodeRuntime runtime, boolean isOn) {
    this.clock = runtime.clock();
    this.random = runtime.random();
    this.isOn = isOn;
  }

  /** Whether to {@link #add} the request at hand. */
  public boolean picks() {
    return isOn && (random.nextInt() & (weight - 1)) == 0;
  }

  public synchronized void add(RegionInfo region, Bytes key, boolean isWrite, long bytes) {
    long nowMillis = clock.millis();
    Window open = advance(nowMillis);
    Bytes kept = Bytes.copyOf(key.array(), 0, Math.min(key.length(), TrafficSample.MAX_KEY_BYTES));
    open.picked.add(new Picked(region, kept, nowMillis, isWrite, bytes));
    open.thinTo(WINDOW_SAMPLES, random);
    weight = open.weight;
  }

  /** Call it now and then, so that a node that has gone quiet picks more often again. */
  public synchronized void tick() {
    weight = advance(clock.millis()).weight;
  }

  private Window advance(long nowMillis) {
    Window last = detailed.peekLast();
    if (last != null && Math.abs(nowMillis - last.startMillis) < WINDOW_MILLIS) {
      return last;
    }
    long requests = last == null ? 0 : (long) last.picked.size() * last.weight;
    Window open =
        new Window(
            nowMillis,
            Integer.highestOneBit(
                (int) Math.max(1, Math.min(MAX_WEIGHT, requests / WINDOW_SAMPLES))));
    detailed.add(open);
    while (Math.abs(nowMillis - detailed.getFirst().startMillis)
        > DETAILED_MILLIS + WINDOW_MILLIS) {
      Window old = detailed.removeFirst();
      old.thinTo(THINNED_SAMPLES, random);
      thinned.add(old);
    }
    while (!thinned.isEmpty()
        && Math.abs(nowMillis - thinned.getFirst().startMillis) > KEPT_MILLIS) {
      thinned.removeFirst();
    }
    return open;
  }

  /** Returns the samples of the last so long, oldest first. */
  public synchronized List<TrafficSample> last(Duration period) {
    long nowMillis = clock.millis();
    long maxAgeMillis =
        period.compareTo(Duration.ofMillis(KEPT_MILLIS)) < 0 ? period.toMillis() : KEPT_MILLIS;
    return Stream.concat(thinned.stream(), detailed.stream())
        .filter(window -> nowMillis - window.startMillis <= maxAgeMillis + WINDOW_MILLIS)
        .flatMap(
            window ->
                window.picked.stream()
                    .map(
                        one ->
                            new TrafficSample(
                                one.region(),
                                one.key(),
                                Math.max(0, nowMillis - one.atMillis()),
                                one.isWrite(),
                                one.bytes(),
                                window.weight)))
        .filter(sample -> sample.ageMillis() <= maxAgeMillis)
        .toList();
  }
}
