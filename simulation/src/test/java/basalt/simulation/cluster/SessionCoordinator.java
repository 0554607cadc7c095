package basalt.simulation.cluster;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.admin.ServerName;
import basalt.server.coordination.Coordinator;
import basalt.simulation.schedule.SeededScheduler;
import basalt.simulation.schedule.SimulatedProcess;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** One node's session in the {@link SessionTable}. It hears of changes late, or not at all. */
final class SessionCoordinator implements Coordinator {
  private static final int BEATS_PER_SESSION = 4;

  private final SeededScheduler scheduler;
  private final SessionTable sessions;
  private final ServerName self;
  private final BooleanSupplier isInReach;
  private final SimulatedProcess process;
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private List<ServerName> nodes;
  private long leaseEndNanos;
  private boolean isBeating;
  private Runnable listener = () -> {};

  SessionCoordinator(
      SeededScheduler scheduler,
      SessionTable sessions,
      ServerName self,
      BooleanSupplier isInReach) {
    this.scheduler = scheduler;
    this.sessions = sessions;
    this.self = self;
    this.isInReach = isInReach;
    process = scheduler.process();
    sessions.open(
        self, () -> scheduler.after(scheduler.random().nextLong(20_000_000), this::beatSoon));
    nodes = sessions.nodes();
    renewLease();
    beatRegularly();
  }

  private void beatRegularly() {
    if (process.isAlive() && !ended.isDone()) {
      beatSoon();
      scheduler.after(sessions.timeoutNanos / BEATS_PER_SESSION, this::beatRegularly);
    }
  }

  private void beatSoon() {
    if (!isBeating) {
      isBeating = true;
      process.execute(this::beat);
    }
  }

  private void beat() {
    if (!ended.isDone() && isInReach.getAsBoolean()) {
      if (!sessions.renew(self)) {
        end();
      } else {
        renewLease();
        if (!nodes.equals(sessions.nodes())) {
          nodes = sessions.nodes();
          listener.run();
        }
      }
    }
    isBeating = false;
  }

  private void renewLease() {
    leaseEndNanos = scheduler.nanos() + sessions.timeoutNanos * 9 / 10;
  }

  private void end() {
    if (ended.complete(true)) {
      listener.run();
    }
  }

  /** Completes once the node knows that its session is over. */
  CompletableFuture<Boolean> ended() {
    return ended;
  }

  @Override
  public ServerName self() {
    return self;
  }

  @Override
  public ServerName master() {
    checkLease();
    return nodes.get(0);
  }

  @Override
  public List<ServerName> nodes() {
    return ended.isDone() ? List.of() : nodes;
  }

  @Override
  public String clusterId() {
    return sessions.clusterId;
  }

  @Override
  public void checkLease() {
    if (ended.isDone() || scheduler.nanos() >= leaseEndNanos) {
      throw new BasaltException(ErrorCode.UNAVAILABLE, self + " has no lease.", null);
    }
  }

  @Override
  public void onChange(Runnable newListener) {
    listener = newListener;
    newListener.run();
  }

  @Override
  public void announceMaster(String clusterId) {}

  @Override
  public void close() {
    end();
    if (process.isAlive() && isInReach.getAsBoolean()) {
      sessions.close(self);
    }
  }
}
