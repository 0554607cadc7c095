package basalt.server.data;

import basalt.api.ErrorCode;
import basalt.runtime.Budget;
import basalt.runtime.Leases;
import basalt.runtime.NodeRuntime;
import basalt.wire.request.Page;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * All of a node's scanners that wait for their next call, each under a lease. Safe for many
 * threads.
 */
public final class ScannerTable {
  /** A scanner and the calls it has had. Only whoever has it from the leases may change it. */
  private static final class Open {
    final Scanner scanner;
    long nextCall;

    /** What the scanner is charged while it is idle. */
    volatile long heldBytes;

    Open(Scanner scanner) {
      this.scanner = scanner;
    }
  }

  private final DataLimits limits;
  private final Leases<Open> leases;
  private final long maxHeldBytes;
  private final Budget held;

  /** Takes the most that idle scanners together may hold of store files. */
  ScannerTable(NodeRuntime runtime, DataLimits limits, long maxHeldBytes) {
    this.leases = new Leases<>(runtime, 1L << 60, this::release);
    this.limits = limits;
    this.maxHeldBytes = maxHeldBytes;
    held = runtime.memory().own(maxHeldBytes);
  }

  public int leaseMillis() {
    return limits.scanLeaseMillis();
  }

  public ScanOrigin originOf(long id) {
    Open open = leases.find(id);
    return open == null ? ScanOrigin.UNKNOWN : open.scanner.origin();
  }

  /** Whether reading on may wait for other regions, or run users' code. */
  public boolean waitsForOthers(long id) {
    Open open = leases.find(id);
    return open != null && open.scanner.waitsForOthers();
  }

  long newId() {
    if (leases.size() >= limits.maxScanners()) {
      throw ErrorCode.OVERLOADED.exception(
          "%d scanners are open, which is the limit. Close some, or try again.",
          limits.maxScanners());
    }
    return leases.newId();
  }

  /** Reads a new scanner's first page, and then keeps or closes it. */
  Page open(Scanner scanner, Function<Scanner, Page> read) {
    Page page = null;
    try {
      page = read.apply(scanner);
      return page;
    } finally {
      if (page != null && page.end().leavesScannerOpen()) {
        Open open = new Open(scanner);
        charge(open, scanner.heldBytes());
        leases.add(scanner.id(), open);
        makeRoomFor(open);
      } else {
        scanner.close();
      }
    }
  }

  /** Reads a later page. */
  Page read(long id, long callNumber, Function<Scanner, Page> read) {
    Open open = borrow(id, callNumber);
    Page page = null;
    try {
      page = read.apply(open.scanner);
      return page;
    } finally {
      giveBack(open, page != null && page.end().leavesScannerOpen());
    }
  }

  public void renew(long id, long callNumber) {
    giveBack(borrow(id, callNumber), true);
  }

  /** Lends out a scanner for one call. Each success must be followed by {@link #giveBack}. */
  private Open borrow(long id, long callNumber) {
    Open open =
        leases.borrow(
            id,
            (found, isBorrowed) -> {
              if (isBorrowed || (callNumber >= 0 && callNumber != found.nextCall)) {
                throw ErrorCode.SCANNER_OUT_OF_ORDER.exception(
                    "Scanner %d expected call %d, not %d.", id, found.nextCall, callNumber);
              }
              found.nextCall++;
              return true;
            });
    if (open == null) {
      throw ErrorCode.SCANNER_EXPIRED.exception(
          "Scanner %d is unknown. It was closed, or had no call for %d ms.",
          id, limits.scanLeaseMillis());
    }
    charge(open, 0);
    return open;
  }

  private void giveBack(Open open, boolean staysOpen) {
    if (staysOpen) {
      charge(open, open.scanner.heldBytes());
    }
    leases.giveBack(open.scanner.id(), staysOpen);
    makeRoomFor(open);
  }

  private void charge(Open open, long bytes) {
    held.add(bytes - open.heldBytes);
    open.heldBytes = bytes;
  }

  /**
   * Takes the large values from those that have been idle longest, and if that is not enough closes
   * them. Clients reopen them after their last row.
   */
  private void makeRoomFor(Open newest) {
    if (held.usedBytes() <= maxHeldBytes) {
      return;
    }
    List<Long> oldestFirst = leases.oldestFirst(open -> open != newest && open.heldBytes > 0);
    freeFrom(oldestFirst, id -> leases.ifIdle(id, this::unloadValue));
    if (held.usedBytes() > maxHeldBytes) {
      freeFrom(oldestFirst, leases::end);
    }
  }

  private void freeFrom(List<Long> idle, Consumer<Long> free) {
    idle.stream()
        .takeWhile(id -> held.usedBytes() > maxHeldBytes - maxHeldBytes / 4)
        .forEachOrdered(free);
  }

  private void unloadValue(Open open) {
    open.scanner.unloadValue();
    charge(open, open.scanner.heldBytes());
  }

  public void close(long id) {
    Open open = leases.find(id);
    if (open != null) {
      open.scanner.abandon();
      leases.end(id);
    }
  }

  /**
   * Closes the scanners whose lease or region is gone. While flushed memtables are over their
   * budget, also those that keep them in memory. Clients reopen these after their last row.
   */
  void expire(BooleanSupplier isMemoryShort) {
    long leaseNanos = TimeUnit.MILLISECONDS.toNanos(limits.scanLeaseMillis());
    leases.expire(
        (open, idleNanos) ->
            idleNanos > leaseNanos
                || open.scanner.hasLostRegion()
                || (isMemoryShort.getAsBoolean() && open.scanner.pinsFlushedMemory()));
  }

  void closeAll() {
    leases.endAll();
  }

  private void release(Open open) {
    charge(open, 0);
    open.scanner.close();
  }
}
