package basalt.storage.region;

import basalt.api.admin.NodeStatus;
import basalt.storage.write.Arrivals;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** Counts the changes that a node has stored for other sites. Safe for many threads. */
public final class Intake {
  private final LongAdder rows = new LongAdder();
  private volatile long lastMillis;
  private volatile long lastAgeMillis;

  void add(Arrivals arrivals, long nowMillis) {
    rows.add(arrivals.count());
    lastMillis = nowMillis;
    lastAgeMillis = Math.max(0, nowMillis - arrivals.latestMillis());
  }

  public Map<NodeStatus.Figure, Long> figures() {
    return Map.of(
        NodeStatus.Figure.RECEIVED_ROWS, rows.sum(),
        NodeStatus.Figure.LAST_RECEIVED_MILLIS, lastMillis,
        NodeStatus.Figure.LAST_RECEIVED_AGE_MILLIS, lastAgeMillis);
  }
}
