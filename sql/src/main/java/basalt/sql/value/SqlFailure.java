package basalt.sql.value;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Every failure of a statement. */
public final class SqlFailure extends RuntimeException {
  private final SqlError error;
  private final String state;
  private final int code;

  public SqlFailure(SqlError error, String message, @Nullable Throwable cause) {
    this(error, error.state(), error.code, message, cause);
  }

  SqlFailure(SqlError error, String state, int code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.error = error;
    this.state = state;
    this.code = code;
  }

  /** Classifies any failure. */
  public static SqlFailure from(Throwable failure) {
    if (failure instanceof SqlFailure known) {
      return known;
    }
    if (failure instanceof CompletionException && failure.getCause() instanceof SqlFailure known) {
      return known;
    }
    if (failure instanceof StackOverflowError) {
      return SqlError.LIMIT.exception("The statement is nested too deeply.");
    }
    BasaltException cause = BasaltException.from(failure);
    SqlError error =
        switch (cause.code()) {
          case TABLE_NOT_FOUND -> SqlError.NO_TABLE;
          case TABLE_EXISTS, INDEX_EXISTS -> SqlError.TABLE_EXISTS;
          case NAMESPACE_NOT_FOUND, NAMESPACE_EXISTS -> SqlError.SCHEMA;
          case UNSUPPORTED -> SqlError.UNSUPPORTED;
          case DEADLINE_EXCEEDED -> SqlError.TIMEOUT;
          case ROW_TOO_BIG, WRITE_TOO_BIG, TOO_OLD -> SqlError.LIMIT;
          case CONFLICT -> SqlError.CONFLICT;
          case DUPLICATE_KEY -> SqlError.DUPLICATE_KEY;
          case OVERLOADED -> SqlError.OVERLOADED;
          case ACCESS_DENIED -> SqlError.DENIED;
          case READ_ONLY -> SqlError.READ_ONLY;
          case INDEX_NOT_FOUND -> SqlError.NO_INDEX;
          case INTERNAL -> SqlError.INTERNAL;
          case DAMAGED -> SqlError.STORAGE;
          default -> cause.code().isRetriable() ? SqlError.STORAGE : SqlError.INVALID;
        };
    return new SqlFailure(error, cause.getMessage(), cause);
  }

  /** Whether the database refused a call with this code. */
  public boolean isFrom(ErrorCode code) {
    return getCause() instanceof BasaltException cause && cause.code() == code;
  }

  public SqlError error() {
    return error;
  }

  public String state() {
    return state;
  }

  /** Returns Phoenix's error code, or 0 if it has none for this. */
  public int code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  public void pack(Packer out) {
    out.choice(error).text(getMessage()).text(state).count(code);
  }

  public static SqlFailure unpack(Unpacker in) {
    SqlError error = in.choice(SqlError.class);
    String message = in.text();
    // A failure ends its message, and a node of the first release sends no more.
    return in.remaining() == 0
        ? new SqlFailure(error, message, null)
        : new SqlFailure(error, in.text(), in.count(), message, null);
  }
}
