package basalt.storage.region;

import basalt.api.admin.NodeStatus;
import basalt.runtime.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The background work that is running, for operators to watch. Safe for many threads. */
public final class Tasks {
  private final Set<Running> running = ConcurrentHashMap.newKeySet();
  private final Clock clock;

  public Tasks(Clock clock) {
    this.clock = clock;
  }

  /** One task, which is listed until it is closed. */
  public final class Running implements AutoCloseable {
    private final NodeStatus.Task.Kind kind;
    private final String subject;
    private final long startNanos = clock.nanos();
    private volatile double progress;

    private Running(NodeStatus.Task.Kind kind, String subject) {
      this.kind = kind;
      this.subject = subject;
    }

    /** Notes how much is done. The total may be an estimate. */
    public void advance(double done, double total) {
      progress = total > 0 ? Math.min(1, done / total) : 0;
    }

    @Override
    public void close() {
      running.remove(this);
    }
  }

  public Running start(NodeStatus.Task.Kind kind, String subject) {
    Running task = new Running(kind, subject);
    running.add(task);
    return task;
  }

  /** Returns them oldest first. */
  public List<NodeStatus.Task> list() {
    long nowNanos = clock.nanos();
    return running.stream()
        .map(
            task ->
                new NodeStatus.Task(
                    task.kind,
                    task.subject,
                    TimeUnit.NANOSECONDS.toMillis(Math.max(0, nowNanos - task.startNanos)),
                    task.progress))
        .sorted(Comparator.comparingLong(NodeStatus.Task::ageMillis).reversed())
        .toList();
  }
}
