package basalt.server.monitor;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.TableName;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.TrafficSample;
import basalt.runtime.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Stream;

/** How long a node's requests take, and which were slow. Safe for many threads. */
public final class RequestTimes {
  private static final int KEPT_SLOW = 100;

  private record Slow(
      NodeStatus.Operation operation,
      Bytes region,
      Bytes row,
      int actions,
      long endNanos,
      long tookNanos) {}

  private static final class Histogram {
    final LongAdder[] counts =
        Stream.generate(LongAdder::new).limit(NodeStatus.Latency.BUCKETS).toArray(LongAdder[]::new);
    final LongAdder totalNanos = new LongAdder();
  }

  private final Map<NodeStatus.Operation, Histogram> histograms =
      new EnumMap<>(NodeStatus.Operation.class);
  private final Clock clock;
  private final long slowNanos;

  // Guarded by this. Newest first.
  private final Deque<Slow> slow = new ArrayDeque<>();
  private long slowCount;

  public RequestTimes(Clock clock, Duration slowFrom) {
    this.clock = clock;
    slowNanos = slowFrom.toNanos();
    for (NodeStatus.Operation operation : NodeStatus.Operation.values()) {
      histograms.put(operation, new Histogram());
    }
  }

  /** Notes so many actions, which began together and have just ended together. */
  void add(NodeStatus.Operation operation, Bytes region, Bytes row, int actions, long startNanos) {
    long endNanos = clock.nanos();
    long tookNanos = endNanos - startNanos;
    Histogram histogram = requireNonNull(histograms.get(operation));
    histogram.counts[NodeStatus.Latency.bucketOf(tookNanos)].add(actions);
    histogram.totalNanos.add(tookNanos * actions);
    if (tookNanos >= slowNanos) {
      Bytes kept =
          Bytes.copyOf(row.array(), 0, Math.min(row.length(), TrafficSample.MAX_KEY_BYTES));
      // No region has a longer name, but a client may send one.
      addSlow(
          new Slow(
              operation,
              region.length() > 2 * Cell.MAX_ROW_BYTES ? Bytes.EMPTY : region,
              kept,
              actions,
              endNanos,
              tookNanos));
    }
  }

  private synchronized void addSlow(Slow request) {
    slowCount++;
    slow.addFirst(request);
    if (slow.size() > KEPT_SLOW) {
      slow.removeLast();
    }
  }

  List<NodeStatus.Latency> latencies() {
    return histograms.entrySet().stream()
        .map(
            one ->
                new NodeStatus.Latency(
                    one.getKey(),
                    Stream.of(one.getValue().counts).map(LongAdder::sum).toList(),
                    one.getValue().totalNanos.sum()))
        .toList();
  }

  synchronized long slowCount() {
    return slowCount;
  }

  /** Leaves out those whose region's table is not known. */
  synchronized List<NodeStatus.SlowRequest> slowRequests(
      Function<Bytes, Optional<TableName>> tableOf) {
    long nowNanos = clock.nanos();
    return slow.stream()
        .flatMap(
            one ->
                tableOf
                    .apply(one.region())
                    .map(
                        table ->
                            new NodeStatus.SlowRequest(
                                one.operation(),
                                table,
                                one.row(),
                                one.actions(),
                                TimeUnit.NANOSECONDS.toMillis(nowNanos - one.endNanos()),
                                TimeUnit.NANOSECONDS.toMillis(one.tookNanos())))
                    .stream())
        .toList();
  }
}
