package basalt.server.replication;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.replication.Feed;
import basalt.api.replication.Peer;
import basalt.runtime.Budget;
import basalt.runtime.Clock;
import basalt.runtime.Lane;
import basalt.runtime.NodeRuntime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when each of a node's regions sends to one peer. Those that fail have threads of their
 * own, and no table gets all of the rest, so whatever can get through does. Safe for many threads.
 */
final class PeerSender {
  private static final Logger LOG = LoggerFactory.getLogger(PeerSender.class);
  private static final int DELIVERIES = 4;
  private static final int DELIVERIES_OF_TABLE = 3;
  private static final int RETRIES = 2;
  private static final int MAX_JOINED_REGIONS = 64;

  /** What a delivery holds: a page of changes as objects, as a cell block, and its reply. */
  private static final long DELIVERY_BYTES = 4 << 20;

  private static final Duration BUSY_INTERVAL = Duration.ofMillis(4);
  private static final Duration IDLE_INTERVAL = Duration.ofMillis(50);
  private static final long IDLE_AFTER_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** A delivery under way. */
  private record Job(List<Outlet> outlets, boolean isRetry) {
    TableName table() {
      return outlets.get(0).table();
    }
  }

  private final Clock clock;
  private final Site.Connector connector;
  private final Runnable checkLease;
  private final Lane lane;
  private final Budget memory;
  private final Map<TableName, Feed> counts = new ConcurrentHashMap<>();
  private volatile Peer peer;
  private volatile PeerConnection connection;
  private volatile List<Outlet> outlets = List.of();
  private volatile boolean isClosed;

  // Guarded by this.
  private final List<Job> jobs = new ArrayList<>();
  private @Nullable Future<?> nextLook;
  private long lastWorkNanos;
  private long quietUntilNanos;

  PeerSender(
      NodeRuntime runtime,
      Site.Connector connector,
      Runnable checkLease,
      Budget memory,
      Peer peer) {
    this.memory = memory;
    clock = runtime.clock();
    this.connector = connector;
    this.checkLease = checkLease;
    this.peer = peer;
    connection = new PeerConnection(connector, peer);
    lane = runtime.scheduler().lane("replication", DELIVERIES + RETRIES + 1);
    lastWorkNanos = clock.nanos();
    quietUntilNanos = lastWorkNanos;
  }

  /** From its return on, nothing that is written later is sent against these settings. */
  void follow(Peer changed, List<Outlet> present) {
    peer = changed;
    outlets = present;
    counts.keySet().retainAll(present.stream().map(Outlet::table).toList());
    if (!connection.serves(changed)) {
      connection.close();
      connection = new PeerConnection(connector, changed);
    }
    look();
  }

  private synchronized void look() {
    if (nextLook != null) {
      nextLook.cancel(false);
    }
    if (isClosed || !peer.isEnabled() || outlets.isEmpty()) {
      return;
    }
    long nowNanos = clock.nanos();
    if (nowNanos - quietUntilNanos >= 0) {
      startDue(nowNanos);
    }
    boolean isIdle = nowNanos - lastWorkNanos > IDLE_AFTER_NANOS;
    nextLook = lane.after(isIdle ? IDLE_INTERVAL : BUSY_INTERVAL, this::look);
  }

  private void startDue(long nowNanos) {
    List<Job> due = new ArrayList<>();
    Map<TableName, Job> joined = new LinkedHashMap<>();
    for (Outlet outlet :
        outlets.stream()
            .filter(one -> one.isDue(nowNanos))
            .sorted(Comparator.comparingLong(one -> one.dueNanos() - nowNanos))
            .toList()) {
      boolean isAlone = outlet.isFailing() || outlet.hasMore();
      Job job = isAlone ? null : joined.get(outlet.table());
      if (job == null || job.outlets().size() == MAX_JOINED_REGIONS) {
        job = new Job(new ArrayList<>(), outlet.isFailing());
        due.add(job);
      }
      job.outlets().add(outlet);
      if (!isAlone) {
        joined.put(outlet.table(), job);
      }
    }
    for (Job job : due) {
      if (hasRoomFor(job) && takeMemory()) {
        jobs.add(job);
        job.outlets().forEach(outlet -> outlet.isBusy = true);
        lastWorkNanos = job.isRetry() ? lastWorkNanos : nowNanos;
        lane.execute(() -> run(job));
      }
    }
  }

  private boolean hasRoomFor(Job job) {
    List<Job> alike = jobs.stream().filter(other -> other.isRetry() == job.isRetry()).toList();
    long ofTable = alike.stream().filter(other -> other.table().equals(job.table())).count();
    // With a limit, one batch at a time shows how long the next must wait.
    return (peer.bandwidth() == 0 || alike.isEmpty())
        && (job.isRetry()
            ? alike.size() < RETRIES && ofTable == 0
            : alike.size() < DELIVERIES && ofTable < DELIVERIES_OF_TABLE);
  }

  /** A peer's first delivery always starts, so that one which hangs holds up no other. */
  private boolean takeMemory() {
    if (jobs.stream().allMatch(Job::isRetry)) {
      memory.add(DELIVERY_BYTES);
      return true;
    }
    return memory.tryTake(DELIVERY_BYTES, memory.limitBytes());
  }

  private void run(Job job) {
    try {
      Delivery.run(this, connection, job.outlets());
    } catch (RuntimeException e) {
      job.outlets().forEach(outlet -> fail(outlet, BasaltException.from(e)));
    } finally {
      end(job);
    }
  }

  private synchronized void end(Job job) {
    memory.release(jobs.remove(job) ? DELIVERY_BYTES : 0);
    job.outlets().forEach(outlet -> outlet.isBusy = false);
    if (job.isRetry() || job.outlets().stream().anyMatch(Outlet::hasMore)) {
      look();
    }
  }

  /** Returns none while the peer is to get nothing. */
  Set<Bytes> familiesOf(Outlet outlet) {
    Peer now = peer;
    return now.isEnabled() && !isClosed ? now.familiesOf(outlet.region.spec().schema()) : Set.of();
  }

  /** A node that has lost its regions must not overwrite what their heirs have sent. */
  void beforeSending() {
    try {
      checkLease.run();
    } catch (BasaltException e) {
      throw new BasaltException(ErrorCode.NOT_SERVING, e.getMessage(), e);
    }
  }

  synchronized void count(TableName table, long rows, long bytes) {
    counts.merge(
        table,
        new Feed(peer.id(), table, 0, rows, bytes, rows == 0 ? 0 : clock.millis(), 0, ""),
        Feed::plus);
    long bandwidth = peer.bandwidth();
    if (bandwidth > 0) {
      long nowNanos = clock.nanos();
      quietUntilNanos =
          (nowNanos - quietUntilNanos > 0 ? nowNanos : quietUntilNanos)
              + TimeUnit.SECONDS.toNanos(bytes) / bandwidth;
    }
  }

  void fail(Outlet outlet, BasaltException cause) {
    if (cause.code() == ErrorCode.DEADLINE_EXCEEDED || cause.code() == ErrorCode.TABLE_NOT_FOUND) {
      connection.doubtIdentity();
    }
    if (outlet.fail(cause) && !isClosed) {
      LOG.warn(
          "Cannot send changes of {} to peer {}, and will keep trying. {}",
          outlet.region.info(),
          peer.id(),
          cause.getMessage());
    }
  }

  /** It may block. */
  Stream<Feed> status() {
    return Stream.concat(
        counts.values().stream(), outlets.stream().map(outlet -> outlet.status(peer.id())));
  }

  /** Sends nothing more. What is on its way may still arrive. */
  void close() {
    synchronized (this) {
      isClosed = true;
      // Those that have not begun never will.
      memory.release(jobs.size() * DELIVERY_BYTES);
      jobs.clear();
      lane.close();
    }
    connection.close();
  }
}
