package basalt.server.data;

import static java.util.Objects.requireNonNull;

import basalt.api.ErrorCode;
import basalt.runtime.Budget;
import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import basalt.wire.request.Page;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * All of a node's scanners that wait for their next call, each under a lease. Safe for many
 * threads.
 */
public final class ScannerTable {
  /** A scanner and the calls it has had. Whoever takes it out of its idle state may use it. */
  private static final class Lease {
    final Scanner scanner;
    long nextCall;
    long idleSinceNanos;

    /** What the scanner is charged while it is idle. */
    long heldBytes;

    boolean busy;
    boolean cancelled;

    Lease(Scanner scanner, long nowNanos) {
      idleSinceNanos = nowNanos;
      this.scanner = scanner;
    }
  }

  private final Clock clock;
  private final DataLimits limits;
  private final Map<Long, Lease> leases = new ConcurrentHashMap<>();

  /** Starts anywhere, so that an id from before a restart is not taken for a new scanner's. */
  private final AtomicLong lastId;

  private final long maxHeldBytes;
  private final Budget held;

  /** Takes the most that idle scanners together may hold of store files. */
  ScannerTable(NodeRuntime runtime, DataLimits limits, long maxHeldBytes) {
    this.clock = runtime.clock();
    this.lastId = new AtomicLong(runtime.random().nextLong(1L << 60));
    this.limits = limits;
    this.maxHeldBytes = maxHeldBytes;
    held = runtime.memory().own(maxHeldBytes);
  }

  public int leaseMillis() {
    return limits.scanLeaseMillis();
  }

  public ScanOrigin originOf(long id) {
    Lease lease = leases.get(id);
    return lease == null ? ScanOrigin.UNKNOWN : lease.scanner.origin();
  }

  /** Whether reading on may wait for other regions, or run users' code. */
  public boolean waitsForOthers(long id) {
    Lease lease = leases.get(id);
    return lease != null && lease.scanner.waitsForOthers();
  }

  long newId() {
    if (leases.size() >= limits.maxScanners()) {
      throw ErrorCode.OVERLOADED.exception(
          "%d scanners are open, which is the limit. Close some, or try again.",
          limits.maxScanners());
    }
    return lastId.incrementAndGet();
  }

  /** Reads a new scanner's first page, and then keeps or closes it. */
  Page open(Scanner scanner, Function<Scanner, Page> read) {
    Page page = null;
    try {
      page = read.apply(scanner);
      return page;
    } finally {
      if (page != null && page.end().leavesScannerOpen()) {
        Lease lease = new Lease(scanner, clock.nanos());
        charge(lease, scanner.heldBytes());
        leases.put(scanner.id(), lease);
        makeRoomFor(lease);
      } else {
        scanner.close();
      }
    }
  }

  /** Reads a later page. */
  Page read(long id, long callNumber, Function<Scanner, Page> read) {
    Scanner scanner = borrow(id, callNumber);
    Page page = null;
    try {
      page = read.apply(scanner);
      return page;
    } finally {
      giveBack(scanner, page != null && page.end().leavesScannerOpen());
    }
  }

  public void renew(long id, long callNumber) {
    giveBack(borrow(id, callNumber), true);
  }

  /** Lends out a scanner for one call. Each success must be followed by {@link #giveBack}. */
  private Scanner borrow(long id, long callNumber) {
    Lease lease = leases.get(id);
    if (lease != null) {
      synchronized (lease) {
        if (!lease.cancelled) {
          if (lease.busy || (callNumber >= 0 && callNumber != lease.nextCall)) {
            throw ErrorCode.SCANNER_OUT_OF_ORDER.exception(
                "Scanner %d expected call %d, not %d.", id, lease.nextCall, callNumber);
          }
          lease.nextCall++;
          lease.busy = true;
          charge(lease, 0);
          return lease.scanner;
        }
      }
    }
    throw ErrorCode.SCANNER_EXPIRED.exception(
        "Scanner %d is unknown. It was closed, or had no call for %d ms.",
        id, limits.scanLeaseMillis());
  }

  private void giveBack(Scanner scanner, boolean staysOpen) {
    Lease lease = requireNonNull(leases.get(scanner.id()));
    synchronized (lease) {
      lease.busy = false;
      lease.idleSinceNanos = clock.nanos();
      if (lease.cancelled || !staysOpen) {
        cancel(lease);
      } else {
        charge(lease, scanner.heldBytes());
      }
    }
    makeRoomFor(lease);
  }

  private void charge(Lease lease, long bytes) {
    held.add(bytes - lease.heldBytes);
    lease.heldBytes = bytes;
  }

  /**
   * Takes the large values from those that have been idle longest, and if that is not enough closes
   * them. Clients reopen them after their last row.
   */
  private void makeRoomFor(Lease newest) {
    if (held.usedBytes() <= maxHeldBytes) {
      return;
    }
    record Idle(Lease lease, long nanos) {}
    long nowNanos = clock.nanos();
    List<Lease> oldestFirst =
        leases.values().stream()
            .filter(lease -> lease != newest && lease.heldBytes > 0)
            .map(lease -> new Idle(lease, nowNanos - lease.idleSinceNanos))
            .sorted(Comparator.comparingLong(Idle::nanos).reversed())
            .map(Idle::lease)
            .toList();
    freeFrom(oldestFirst, this::unloadValue);
    if (held.usedBytes() > maxHeldBytes) {
      freeFrom(oldestFirst, this::cancel);
    }
  }

  private void freeFrom(List<Lease> idle, Consumer<Lease> free) {
    idle.stream()
        .takeWhile(lease -> held.usedBytes() > maxHeldBytes - maxHeldBytes / 4)
        .forEachOrdered(free);
  }

  private void unloadValue(Lease lease) {
    synchronized (lease) {
      if (!lease.busy && !lease.cancelled) {
        lease.scanner.unloadValue();
        charge(lease, lease.scanner.heldBytes());
      }
    }
  }

  public void close(long id) {
    Lease lease = leases.get(id);
    if (lease != null) {
      lease.scanner.abandon();
      cancel(lease);
    }
  }

  /**
   * Closes the scanners whose lease or region is gone. While flushed memtables are over their
   * budget, also those that keep them in memory. Clients reopen these after their last row.
   */
  void expire(BooleanSupplier isMemoryShort) {
    long leaseNanos = TimeUnit.MILLISECONDS.toNanos(limits.scanLeaseMillis());
    for (Lease lease : leases.values()) {
      synchronized (lease) {
        boolean hasLapsed = !lease.busy && clock.nanos() - lease.idleSinceNanos > leaseNanos;
        if (hasLapsed
            || lease.scanner.hasLostRegion()
            || (isMemoryShort.getAsBoolean() && lease.scanner.pinsFlushedMemory())) {
          cancel(lease);
        }
      }
    }
  }

  void closeAll() {
    leases.values().forEach(this::cancel);
  }

  private void cancel(Lease lease) {
    synchronized (lease) {
      lease.cancelled = true;
      if (!lease.busy) {
        charge(lease, 0);
        leases.remove(lease.scanner.id());
        lease.scanner.close();
      }
    }
  }
}
