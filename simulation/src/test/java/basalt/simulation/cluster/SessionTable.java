package basalt.simulation.cluster;

import basalt.api.admin.ServerName;
import basalt.simulation.schedule.SeededScheduler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Stands in for ZooKeeper: the live nodes, oldest first. One that falls silent is struck out. */
final class SessionTable {
  final long timeoutNanos;
  final String clusterId;

  private final SeededScheduler scheduler;
  private final Map<ServerName, Long> heardAtNanos = new LinkedHashMap<>();
  private final Map<ServerName, Runnable> watchers = new LinkedHashMap<>();

  SessionTable(SeededScheduler scheduler) {
    this.scheduler = scheduler;
    clusterId = new UUID(scheduler.random().nextLong(), 0).toString();
    timeoutNanos = TimeUnit.MILLISECONDS.toNanos(scheduler.random().nextInt(150, 600));
  }

  void open(ServerName node, Runnable watcher) {
    heardAtNanos.put(node, scheduler.nanos());
    watchers.put(node, watcher);
    scheduler.trace().add("session of " + node + " begins");
    watchers.values().forEach(Runnable::run);
    expireIfSilent(node);
  }

  /** Returns false if the session has ended. */
  boolean renew(ServerName node) {
    return heardAtNanos.replace(node, scheduler.nanos()) != null;
  }

  void close(ServerName node) {
    if (heardAtNanos.remove(node) != null) {
      watchers.remove(node);
      scheduler.trace().add("session of " + node + " ends");
      watchers.values().forEach(Runnable::run);
    }
  }

  List<ServerName> nodes() {
    return List.copyOf(heardAtNanos.keySet());
  }

  private void expireIfSilent(ServerName node) {
    Long heard = heardAtNanos.get(node);
    long leftNanos = heard == null ? 0 : heard + timeoutNanos - scheduler.nanos();
    if (leftNanos > 0) {
      scheduler.after(leftNanos, () -> expireIfSilent(node));
    } else {
      close(node);
    }
  }
}
