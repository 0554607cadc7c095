package basalt.gateway.rows;

import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.runtime.Leases;
import basalt.runtime.NodeRuntime;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The scanners that callers come back to. Each is seen only by the user who opened it. Safe for
 * many threads.
 */
public final class Scanners implements AutoCloseable {
  /** For a scanner whose client does not say how many rows it takes at a time. */
  public static final int USUAL_FIRST_PAGE_ROWS = 100;

  /**
   * A scan, and how its rows are to be sent.
   *
   * @param firstPageRows how many rows to read before the client shows that it wants more
   * @param batch the most cells in one result
   * @param sortsColumns whether Thrift sends a list of columns, not a map
   */
  public record Spec(
      TableName table, Scan scan, int firstPageRows, int batch, boolean sortsColumns) {}

  /** Reads on from a scanner. */
  @FunctionalInterface
  public interface Reader<T, E extends Exception> {
    T read(Spec spec, RowCursor rows) throws E;
  }

  private record Open(Database owner, Spec spec, RowCursor rows) {}

  private final Leases<Open> leases;
  private final CallMemory callMemory;
  private final int maxOpen;
  private final Duration idleTime;

  public Scanners(NodeRuntime runtime, CallMemory callMemory, int maxOpen, Duration idleTime) {
    leases = new Leases<>(runtime, Integer.MAX_VALUE, scanner -> scanner.rows().close());
    this.callMemory = callMemory;
    this.maxOpen = maxOpen;
    this.idleTime = idleTime;
  }

  /** Starts a scan that lasts for one call, and is the caller's to close. */
  public RowCursor cursor(Table table, Scan scan) {
    return new RowCursor(table, scan, Integer.MAX_VALUE, callMemory.claim(), 0);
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
            spec.firstPageRows(),
            callMemory.claim(),
            CallMemory.PARSED_BYTES_PER_BYTE * requestBytes);
    try {
      rows.hasNext();
      return add(new Open(owner, spec, rows));
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  private synchronized int add(Open scanner) {
    if (leases.size() >= maxOpen) {
      throw ErrorCode.OVERLOADED.exception(
          "%d scanners are open, which is gateway.max.scanners. Close some, or try again.",
          maxOpen);
    }
    long id = leases.newId();
    leases.add(id, scanner);
    return (int) id;
  }

  /** Returns nothing if there is no such scanner. A failure closes it, or rows would be skipped. */
  public <T, E extends Exception> Optional<T> read(Database user, int id, Reader<T, E> reader)
      throws E {
    Open scanner = borrow(user, id);
    if (scanner == null) {
      return Optional.empty();
    }
    T result = null;
    try {
      result = reader.read(scanner.spec(), scanner.rows());
      return Optional.of(result);
    } finally {
      leases.giveBack(id, result != null);
    }
  }

  private @Nullable Open borrow(Database user, int id) {
    return leases.borrow(id, (scanner, isBorrowed) -> scanner.owner().equals(user));
  }

  /** Returns false if there is no such scanner. */
  public boolean close(Database user, int id) {
    if (borrow(user, id) == null) {
      return false;
    }
    leases.giveBack(id, false);
    return true;
  }

  /** Closes those that have not been used for too long. It does not block. */
  public void expire() {
    leases.expire((scanner, idleNanos) -> idleNanos >= idleTime.toNanos());
  }

  @Override
  public void close() {
    leases.endAll();
  }
}
