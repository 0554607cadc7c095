package basalt.sql.value;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Every failure of a statement. */
public final class SqlFailure extends RuntimeException {
  private final SqlError error;

  public SqlFailure(SqlError error, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.error = error;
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

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }

  public void pack(Packer out) {
    out.choice(error).text(getMessage());
  }

  public static SqlFailure unpack(Unpacker in) {
    return new SqlFailure(in.choice(SqlError.class), in.text(), null);
  }
}
