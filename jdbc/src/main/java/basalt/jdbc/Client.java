package basalt.jdbc;

import basalt.api.BasaltException;
import basalt.api.Cell;
import basalt.runtime.Clock;
import basalt.sql.Viewpoint;
import basalt.sql.protocol.ConnectionSettings;
import basalt.sql.protocol.SqlCall;
import basalt.sql.value.Packer;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Zones;
import java.io.IOException;
import java.sql.SQLException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the calls of one connection, one at a time. Safe for many threads. */
final class Client {
  /** Who makes a call, and can cancel it. */
  static final class Caller {
    /** Set by {@link #cancel}, until the caller starts anew. */
    volatile boolean isCancelled;

    volatile long timeoutMillis;
  }

  volatile boolean autoCommit;
  volatile boolean readOnly;
  volatile boolean isSerializable;
  volatile String schema = "";
  volatile int networkTimeoutMillis;

  private final Viewpoint viewpoint;
  private final Link link;
  private final Optional<LostReplies> lostReplies;
  private final AtomicBoolean isClosed = new AtomicBoolean();

  /** Guards the link's output, and {@link #running}. */
  private final Object sending = new Object();

  private @Nullable Caller running;

  /** Held for a whole call. */
  private final ReentrantLock turn = new ReentrantLock();

  /** How many have been sent. Guarded by the turn, as is the next. */
  private long calls;

  private boolean hasRunSinceEnd;

  Client(String url, Properties info) throws SQLException {
    try {
      viewpoint = viewpointOf(info);
      link = Link.open(url, info);
      lostReplies = register();
    } catch (SqlFailure e) {
      throw Failures.of(e);
    } catch (IOException | BasaltException e) {
      throw Failures.of(new SqlFailure(SqlError.CONNECTION, String.valueOf(e.getMessage()), e));
    }
  }

  private static Viewpoint viewpointOf(Properties info) {
    String timestamp = info.getProperty("CurrentSCN", Long.toString(Cell.LATEST));
    try {
      return new Viewpoint(
          info.getProperty("TenantId", ""),
          Long.parseLong(timestamp),
          new Zones(
              info.getProperty("phoenix.query.dateFormatTimeZone", ""),
              ZoneId.systemDefault().normalized().equals(ZoneOffset.UTC)
                  ? ""
                  : ZoneId.systemDefault().getId()));
    } catch (NumberFormatException e) {
      throw Refusal.BAD_SCN.exception(
          "CurrentSCN is a number of milliseconds, not '%s'.", timestamp);
    }
  }

  private Optional<LostReplies> register() throws IOException {
    Optional<Link.Opener> opener = link.reopener();
    if (opener.isEmpty()) {
      return Optional.empty();
    }
    try {
      calls++;
      return LostReplies.register(link, opener.get());
    } catch (IOException e) {
      link.close();
      throw e;
    }
  }

  void call(SqlCall call) throws SQLException {
    call(call, new Caller(), request -> {}, () -> call == SqlCall.COMMIT);
  }

  /** A pool turns autocommit on after each transaction, which need not cost a call. */
  void commitIfNeeded() throws SQLException {
    turn.lock();
    try {
      if (hasRunSinceEnd) {
        call(SqlCall.COMMIT);
      }
    } finally {
      turn.unlock();
    }
  }

  /**
   * Whether the server answers within so long, where 0 is for ever. The wait for another thread's
   * call counts.
   */
  boolean answers(long timeoutMillis) {
    long start = Clock.SYSTEM.nanos();
    try {
      if (!turn.tryLock(
          timeoutMillis == 0 ? Long.MAX_VALUE : timeoutMillis, TimeUnit.MILLISECONDS)) {
        return false;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    try {
      long left =
          Math.max(1, timeoutMillis - TimeUnit.NANOSECONDS.toMillis(Clock.SYSTEM.nanos() - start));
      callInTurn(
          SqlCall.PING,
          new Caller(),
          request -> {},
          () -> false,
          timeoutMillis == 0 ? 0 : (int) Math.min(left, Integer.MAX_VALUE));
      return true;
    } catch (SQLException e) {
      return false;
    } finally {
      turn.unlock();
    }
  }

  /** For a call that commits nothing. */
  Unpacker call(SqlCall call, Caller caller, Consumer<Packer> fields) throws SQLException {
    return call(call, caller, fields, () -> false);
  }

  /**
   * Returns the fields of the reply. Whether the call may commit is asked only if the link breaks.
   */
  Unpacker call(SqlCall call, Caller caller, Consumer<Packer> fields, BooleanSupplier mayCommit)
      throws SQLException {
    turn.lock();
    try {
      return callInTurn(call, caller, fields, mayCommit, networkTimeoutMillis);
    } finally {
      turn.unlock();
    }
  }

  private Unpacker callInTurn(
      SqlCall call,
      Caller caller,
      Consumer<Packer> fields,
      BooleanSupplier mayCommit,
      int timeoutMillis)
      throws SQLException {
    if (isClosed()) {
      throw Failures.of(SqlError.CONNECTION.exception("The connection is closed."));
    }
    Packer request =
        new ConnectionSettings(
                autoCommit, readOnly, isSerializable, schema, viewpoint, caller.timeoutMillis)
            .pack(new Packer().choice(call));
    fields.accept(request);
    if (request.size() > SqlCall.MAX_REQUEST_BYTES) {
      throw Failures.of(
          SqlError.LIMIT.exception(
              "A statement with its parameters may take %d MB.", SqlCall.MAX_REQUEST_BYTES >> 20));
    }
    hasRunSinceEnd |= call == SqlCall.EXECUTE || call == SqlCall.BATCH;
    Unpacker reply = exchange(request, caller, mayCommit, timeoutMillis);
    if (!reply.flag()) {
      SqlFailure failure = SqlFailure.unpack(reply);
      if (failure.error() == SqlError.LOGIN) {
        disconnect();
      }
      throw Failures.of(failure);
    }
    hasRunSinceEnd &= call != SqlCall.COMMIT && call != SqlCall.ROLLBACK;
    return reply;
  }

  private Unpacker exchange(
      Packer request, Caller caller, BooleanSupplier mayCommit, int timeoutMillis)
      throws SQLException {
    try {
      synchronized (sending) {
        requireWanted(caller);
        calls++;
        link.send(request);
        running = caller;
      }
      return link.receive(timeoutMillis);
    } catch (IOException e) {
      boolean wasAborted = isClosed();
      disconnect();
      if (mayCommit.getAsBoolean()) {
        return Failures.checked(
            () ->
                lostReplies
                    .filter(replies -> !wasAborted)
                    .orElseThrow(() -> LostReplies.unknown(e))
                    .recall(calls, timeoutMillis, e));
      }
      throw Failures.of(
          new SqlFailure(
              SqlError.CONNECTION,
              "The connection broke (%s). This call may or may not have taken effect, and uncommitted rows are lost."
                  .formatted(e),
              e));
    } finally {
      synchronized (sending) {
        running = null;
      }
    }
  }

  static void requireWanted(Caller caller) throws SQLException {
    if (caller.isCancelled) {
      throw Failures.of(SqlError.CANCELLED.exception("The statement was cancelled."));
    }
  }

  @SuppressWarnings("ReferenceEquality")
  void cancel(Caller caller) throws SQLException {
    synchronized (sending) {
      caller.isCancelled = true;
      try {
        if (running == caller) {
          link.send(new Packer().choice(SqlCall.CANCEL));
        }
      } catch (IOException e) {
        throw Failures.of(new SqlFailure(SqlError.CONNECTION, "The connection broke: " + e, e));
      }
    }
  }

  boolean isClosed() {
    return isClosed.get();
  }

  /** Ends the session, and throws if that drops uncommitted rows. */
  void close() throws SQLException {
    try {
      if (!isClosed()) {
        call(SqlCall.CLOSE);
      }
    } finally {
      disconnect();
    }
  }

  void disconnect() throws SQLException {
    try {
      if (!isClosed.getAndSet(true)) {
        link.close();
      }
    } catch (IOException | BasaltException e) {
      throw Failures.of(SqlFailure.from(e));
    }
  }
}
