package basalt.gateway.rows;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The scanners that callers come back to. Each is seen only by the user who opened it. Safe for
 * many threads.
 */
public final class Scanners implements AutoCloseable {

  /**
   * A scan, and how its rows are to be sent.
   *
   * @param batch the most cells in one result
   * @param sortsColumns whether Thrift sends a list of columns, not a map
   */
  public record Spec(TableName table, Scan scan, int batch, boolean sortsColumns) {}

  /** Reads on from a scanner. */
  @FunctionalInterface
  public interface Reader<T, E extends Exception> {
    T read(Spec spec, RowCursor rows) throws E;
  }

  private static final class Open {
    final Database owner;
    final Spec spec;
    final RowCursor rows;
    final ReentrantLock lock = new ReentrantLock();
    volatile long usedNanos;

    Open(Database owner, Spec spec, RowCursor rows, long nowNanos) {
      usedNanos = nowNanos;
      this.owner = owner;
      this.spec = spec;
      this.rows = rows;
    }
  }

  private final Map<Integer, Open> byId = new ConcurrentHashMap<>();
  private final Clock clock;
  private final CallMemory callMemory;
  private final int maxOpen;
  private final Duration idleTime;

  /** It starts anywhere, so that an id from before a restart is not another scanner's. */
  private int lastId;

  public Scanners(NodeRuntime runtime, CallMemory callMemory, int maxOpen, Duration idleTime) {
    clock = runtime.clock();
    lastId = runtime.random().nextInt(Integer.MAX_VALUE);
    this.callMemory = callMemory;
    this.maxOpen = maxOpen;
    this.idleTime = idleTime;
  }

  /** Starts a scan that lasts for one call, and is the caller's to close. */
  public RowCursor cursor(Table table, Scan scan) {
    return new RowCursor(table, scan, callMemory.claim(), 0);
  }

  /**
   * Returns the id of a new scanner. It reads the first page, and so refuses at once a table that
   * is missing, or not the user's to read.
   *
   * @param requestBytes the size of the request, whose columns and filter the scanner keeps
   */
  public int open(Database owner, Spec spec, long requestBytes) {
    RowCursor rows =
        new RowCursor(
            owner.table(spec.table()),
            spec.scan(),
            callMemory.claim(),
            CallMemory.PARSED_BYTES_PER_BYTE * requestBytes);
    try {
      rows.hasNext();
      return add(new Open(owner, spec, rows, clock.nanos()));
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  private synchronized int add(Open scanner) {
    if (byId.size() >= maxOpen) {
      throw ErrorCode.OVERLOADED.exception(
          "%d scanners are open, which is gateway.max.scanners. Close some, or try again.",
          maxOpen);
    }
    do {
      lastId = (lastId + 1) & Integer.MAX_VALUE;
    } while (byId.putIfAbsent(lastId, scanner) != null);
    return lastId;
  }

  /** Returns nothing if there is no such scanner. A failure closes it, or rows would be skipped. */
  public <T, E extends Exception> Optional<T> read(Database user, int id, Reader<T, E> reader)
      throws E {
    Open scanner = byId.get(id);
    if (scanner == null || !scanner.owner.equals(user)) {
      return Optional.empty();
    }
    boolean hasFailed = true;
    scanner.lock.lock();
    try {
      Optional<T> result =
          byId.containsKey(id)
              ? Optional.of(reader.read(scanner.spec, scanner.rows))
              : Optional.empty();
      hasFailed = false;
      return result;
    } finally {
      scanner.usedNanos = clock.nanos();
      if (hasFailed) {
        remove(id);
      }
      scanner.lock.unlock();
    }
  }

  /** Returns false if there is no such scanner. */
  public boolean close(Database user, int id) {
    return read(user, id, (spec, rows) -> remove(id)).isPresent();
  }

  /** Closes those that have not been used for too long. It does not block. */
  public void expire() {
    closeIdle(idleTime.toNanos());
  }

  @Override
  public void close() {
    closeIdle(0);
  }

  private void closeIdle(long idleNanos) {
    byId.forEach(
        (id, scanner) -> {
          if (clock.nanos() - scanner.usedNanos >= idleNanos && scanner.lock.tryLock()) {
            try {
              remove(id);
            } finally {
              scanner.lock.unlock();
            }
          }
        });
  }

  private boolean remove(int id) {
    Open scanner = byId.remove(id);
    if (scanner != null) {
      scanner.rows.close();
    }
    return scanner != null;
  }
}
