package basalt.runtime;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Things that callers come back to by an id, such as scanners. One call at a time borrows each. A
 * lease may end at any moment, but its thing is closed only once no call has it. Safe for many
 * threads.
 */
public final class Leases<T> {
  /** Says whether a call may have a thing. It may throw instead, and must not wait. */
  @FunctionalInterface
  public interface Admission<T> {
    boolean admits(T thing, boolean isBorrowed);
  }

  /** Says whether a lease is over. A thing that is borrowed has been idle for no time. */
  @FunctionalInterface
  public interface Expiry<T> {
    boolean hasExpired(T thing, long idleNanos);
  }

  /** Guarded by itself. */
  private static final class Lease<T> {
    final T thing;
    final ReentrantLock turn = new ReentrantLock();

    /** The calls that have the thing, or wait for their turn. */
    int calls;

    volatile long idleSinceNanos;
    volatile boolean hasEnded;

    Lease(T thing, long nowNanos) {
      this.thing = thing;
      this.idleSinceNanos = nowNanos;
    }
  }

  private final Map<Long, Lease<T>> byId = new ConcurrentHashMap<>();
  private final Clock clock;
  private final long idBound;
  private final Consumer<T> close;

  /** Starts anywhere, so that an id from before a restart is not taken for a new one. */
  private final AtomicLong lastId;

  /** Takes the number that ids stay below, and what closes a thing without waiting. */
  public Leases(NodeRuntime runtime, long idBound, Consumer<T> close) {
    this.clock = runtime.clock();
    this.idBound = idBound;
    this.close = close;
    this.lastId = new AtomicLong(runtime.random().nextLong(idBound));
  }

  public int size() {
    return byId.size();
  }

  /** Returns an id above zero that no lease has. */
  public long newId() {
    long id;
    do {
      id = lastId.incrementAndGet() % idBound;
    } while (id == 0 || byId.containsKey(id));
    return id;
  }

  public void add(long id, T thing) {
    byId.put(id, new Lease<>(thing, clock.nanos()));
  }

  /** Returns a thing without borrowing it. */
  public @Nullable T find(long id) {
    Lease<T> lease = byId.get(id);
    return lease == null ? null : lease.thing;
  }

  /**
   * Waits until no other call has the thing, and returns it. The same thread must then {@link
   * #giveBack give it back}. Returns null if the lease is unknown or over, or the call not
   * admitted.
   */
  public @Nullable T borrow(long id, Admission<T> admission) {
    Lease<T> lease = byId.get(id);
    if (lease == null) {
      return null;
    }
    synchronized (lease) {
      if (lease.hasEnded || !admission.admits(lease.thing, lease.calls > 0)) {
        return null;
      }
      lease.calls++;
    }
    lease.turn.lock();
    if (lease.hasEnded) {
      giveBack(id, false);
      return null;
    }
    return lease.thing;
  }

  public void giveBack(long id, boolean keepsLease) {
    Lease<T> lease = requireNonNull(byId.get(id));
    synchronized (lease) {
      lease.calls--;
      lease.idleSinceNanos = clock.nanos();
      lease.hasEnded |= !keepsLease;
      lease.turn.unlock();
      if (lease.hasEnded) {
        end(id);
      }
    }
  }

  /** Acts on a thing unless it is borrowed, and without renewing its lease. It must not wait. */
  public void ifIdle(long id, Consumer<T> action) {
    Lease<T> lease = byId.get(id);
    if (lease != null) {
      synchronized (lease) {
        if (lease.calls == 0 && !lease.hasEnded) {
          action.accept(lease.thing);
        }
      }
    }
  }

  /** Returns the ids of some things, from the one that was given back longest ago. */
  public List<Long> oldestFirst(Predicate<T> isWanted) {
    long nowNanos = clock.nanos();
    return byId.entrySet().stream()
        .filter(lease -> isWanted.test(lease.getValue().thing))
        .map(lease -> Map.entry(lease.getKey(), lease.getValue().idleSinceNanos - nowNanos))
        .sorted(Map.Entry.comparingByValue())
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Ends a lease, if there is one. It does not wait for a call that has the thing. */
  public void end(long id) {
    Lease<T> lease = byId.get(id);
    if (lease != null) {
      synchronized (lease) {
        lease.hasEnded = true;
        if (lease.calls == 0 && byId.remove(id, lease)) {
          close.accept(lease.thing);
        }
      }
    }
  }

  public void expire(Expiry<T> expiry) {
    byId.forEach(
        (id, lease) -> {
          synchronized (lease) {
            long idleNanos = lease.calls > 0 ? 0 : clock.nanos() - lease.idleSinceNanos;
            if (!lease.hasEnded && expiry.hasExpired(lease.thing, idleNanos)) {
              end(id);
            }
          }
        });
  }

  public void endAll() {
    byId.keySet().forEach(this::end);
  }
}
