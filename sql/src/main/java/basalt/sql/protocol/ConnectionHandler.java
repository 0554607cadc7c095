package basalt.sql.protocol;

import basalt.sql.Command;
import basalt.sql.Cursor;
import basalt.sql.Outcome;
import basalt.sql.Session;
import basalt.sql.SqlEngine;
import basalt.sql.StatementTimeout;
import basalt.sql.value.Packer;
import basalt.sql.value.Refusal;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Answers the calls of one connection, one at a time. */
public final class ConnectionHandler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionHandler.class);
  private static final int MAX_CURSORS = 256;
  private static final int PAGE_BYTES = 512 << 10;

  private static final int MAX_KEPT_REPLY_BYTES = 16 << 10;

  private final StatementTimeout watch = new StatementTimeout();
  private final Supplier<SqlEngine> engine;
  private final Map<Long, Cursor> cursors = new HashMap<>();
  private @Nullable Session session;
  private long lastCursor;

  private final KnownConnections known;
  private OptionalLong id = OptionalLong.empty();

  /** Set with the session. It stands for the user, who alone may recall a reply. */
  private volatile @Nullable SqlEngine owner;

  /** The network's thread counts the calls that it refuses. */
  private final AtomicLong calls = new AtomicLong();

  private long lastAnswered;
  private Recalled lastOutcome = Recalled.UNKNOWN;
  private Packer lastReply = new Packer(0);
  private boolean isClosed;

  /** The engine is asked for at the first call, on its thread. */
  public ConnectionHandler(Supplier<SqlEngine> engine, KnownConnections known) {
    this.engine = engine;
    this.known = known;
  }

  private Session session() {
    if (session == null) {
      SqlEngine opener = engine.get();
      owner = opener;
      session = opener.open(watch);
    }
    return session;
  }

  /**
   * Takes note of a request, and returns whether it needs an {@link #answer}. It does not block,
   * and may be called while another is being answered.
   */
  public boolean receive(byte[] request) {
    boolean cancels = new Unpacker(request).choice(SqlCall.class) == SqlCall.CANCEL;
    if (cancels) {
      watch.cancel();
    } else {
      watch.reset();
    }
    return !cancels;
  }

  /** Whether the answer to a request may hold rows. */
  public static boolean mayReturnRows(byte[] request) {
    SqlCall call = new Unpacker(request).choice(SqlCall.class);
    return call == SqlCall.EXECUTE || call == SqlCall.FETCH;
  }

  /** Stops the call that is running. Any thread may call it. */
  public void cancel() {
    watch.cancel();
  }

  public synchronized Packer answer(byte[] request) {
    if (isClosed) {
      return refusal(SqlError.CONNECTION.exception("The connection is closed."));
    }
    lastAnswered = calls.incrementAndGet();
    lastOutcome = Recalled.UNKNOWN;
    SqlCall call = SqlCall.PING;
    Packer out = new Packer();
    try {
      Unpacker in = new Unpacker(request);
      call = in.choice(SqlCall.class);
      ConnectionSettings mode = ConnectionSettings.unpack(in);
      session().setAutoCommit(mode.autoCommit());
      session().setReadOnly(mode.readOnly());
      session().setSerializable(mode.isSerializable());
      session().setSchema(mode.schema());
      session().setViewpoint(mode.viewpoint());
      watch.limit(session().clock(), mode.timeoutMillis());
      answer(call, in, out.flag(true));
    } catch (RuntimeException e) {
      report(e, out.clear().flag(false));
    }
    keep(call, out);
    return out;
  }

  /** A reply that leaves rows uncommitted would mislead once they are lost. */
  private void keep(SqlCall call, Packer reply) {
    if (session != null && !session.isIdle()) {
      // A batch can have a COMMIT in its middle.
      lastOutcome = call == SqlCall.BATCH ? Recalled.UNKNOWN : Recalled.NOT_COMMITTED;
    } else if (reply.array().length <= MAX_KEPT_REPLY_BYTES) {
      lastOutcome = Recalled.ANSWERED;
      lastReply = reply;
    }
  }

  private void recall(long otherId, long call, Packer out) {
    // Only a first call may wait for another connection, so that no two wait for each other.
    Optional<ConnectionHandler> other =
        known
            .find(otherId)
            .filter(found -> lastAnswered == 1 && Objects.equals(found.owner, owner));
    other.ifPresent(ConnectionHandler::cancel);
    other.ifPresentOrElse(
        found -> found.closeAndTell(call, out), () -> out.choice(Recalled.UNKNOWN));
  }

  /** Waits for the call if it is running. If it has not started, it now never will. */
  private synchronized void closeAndTell(long call, Packer out) {
    close();
    Recalled outcome =
        call > lastAnswered
            ? Recalled.NOT_COMMITTED
            : call == lastAnswered ? lastOutcome : Recalled.UNKNOWN;
    out.choice(outcome)
        .raw(lastReply.array(), 0, outcome == Recalled.ANSWERED ? lastReply.size() : 0);
  }

  /** Returns the answer to a request that could not be taken in. */
  public Packer refusal(RuntimeException cause) {
    calls.incrementAndGet();
    Packer out = new Packer();
    report(cause, out.flag(false));
    return out;
  }

  private static void report(RuntimeException cause, Packer out) {
    SqlFailure failure = SqlFailure.from(cause);
    if (failure.error() == SqlError.INTERNAL) {
      LOG.error("A statement failed.", cause);
    }
    failure.pack(out);
  }

  private void answer(SqlCall call, Unpacker in, Packer out) {
    switch (call) {
      case EXECUTE ->
          execute(SqlCall.unpack(in, ""), in.choice(Outcome.Expected.class), in.count(), out);
      case FETCH -> page(in.longCount(), in.count(), out);
      case CLOSE_CURSOR ->
          Optional.ofNullable(cursors.remove(in.longCount())).ifPresent(Cursor::close);
      case BATCH -> batch(in, out);
      case DESCRIBE -> session().describe(SqlCall.unpack(in, "")).pack(out);
      case COMMIT -> session().commit();
      case ROLLBACK -> session().rollback();
      case CLOSE -> {
        id.ifPresent(known::remove);
        id = OptionalLong.empty();
        session().close();
      }
      case IDENTIFY -> {
        id = id.isPresent() ? id : OptionalLong.of(known.add(this));
        out.number(id.getAsLong());
      }
      case RECALL -> recall(in.number(), in.longCount(), out);
      case PING, CANCEL -> {}
    }
  }

  private void execute(Command command, Outcome.Expected expected, int rows, Packer out) {
    if (cursors.size() == MAX_CURSORS) {
      throw SqlError.LIMIT.exception(
          "A connection may have %d unfinished results. Close some.", MAX_CURSORS);
    }
    Outcome outcome = session().execute(command, expected);
    if (outcome instanceof Cursor cursor) {
      cursors.put(++lastCursor, cursor);
      page(
          lastCursor,
          cursor.hasEffects() ? 1 : rows,
          out.flag(true)
              .bytes(new Packer().list(cursor.columns(), ResultColumn::pack).toBytes())
              .count(lastCursor));
    } else {
      out.flag(false).count(((Outcome.Count) outcome).rows()).text(session().schema());
    }
  }

  /** Each row follows a true. After the false at the end comes whether there may be more. */
  private void page(long number, int rows, Packer out) {
    Cursor cursor = cursors.remove(number);
    if (cursor == null) {
      throw Refusal.RESULT_CLOSED.exception("The result is closed.");
    }
    int end = out.size() + PAGE_BYTES;
    boolean hasMore = true;
    for (int left = rows; left > 0 && out.size() < end && hasMore; left--) {
      hasMore = cursor.next();
      if (hasMore) {
        packRow(cursor, out.flag(true));
      }
    }
    if (hasMore) {
      cursors.put(number, cursor);
    }
    out.flag(false).flag(hasMore);
  }

  private static void packRow(Cursor cursor, Packer out) {
    for (int i = 0; i < cursor.columns().size(); i++) {
      if (out.value(cursor.get(i)).size() > SqlCall.MAX_REPLY_BYTES / 2) {
        cursor.close();
        throw SqlError.LIMIT.exception(
            "A row of the result is over %d MB.", SqlCall.MAX_REPLY_BYTES >> 21);
      }
    }
  }

  private void batch(Unpacker in, Packer out) {
    List<Command> commands = new ArrayList<>();
    while (in.remaining() > 0) {
      commands.add(
          SqlCall.unpack(in, commands.isEmpty() ? "" : commands.get(commands.size() - 1).sql()));
    }
    try {
      session().executeBatch(commands, count -> out.flag(true).count(count));
      out.flag(false).text(session().schema()).flag(true);
    } catch (SqlFailure e) {
      report(e, out.flag(false).text(session().schema()).flag(false));
    }
  }

  /** For a connection that has gone. Rows that it had not committed are named in the log. */
  @Override
  public synchronized void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    id.ifPresent(known::noteBroken);
    cursors.values().forEach(Cursor::close);
    cursors.clear();
    long dropped = session == null ? 0 : session.abandon();
    if (dropped > 0) {
      LOG.warn(
          "An SQL connection ended with {} uncommitted rows, which were not written.", dropped);
    }
  }
}
