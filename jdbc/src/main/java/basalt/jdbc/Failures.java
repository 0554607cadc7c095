package basalt.jdbc;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;
import java.sql.SQLTransientException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns failures into the exceptions that JDBC has for their SQLStates. */
public final class Failures {
  private Failures() {}

  public static SQLException of(SqlFailure failure) {
    String message = messageOf(failure);
    String state = failure.state();
    int code = failure.code();
    Throwable cause = failure.getCause();
    return switch (failure.error().state().substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state, code, cause);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, code, cause);
      case "22" -> new SQLDataException(message, state, code, cause);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, code, cause);
      case "40" -> new SQLTransactionRollbackException(message, state, code, cause);
      case "42" -> new SQLSyntaxErrorException(message, state, code, cause);
      case "53" -> new SQLTransientException(message, state, code, cause);
      case "TI" -> new SQLTimeoutException(message, state, code, cause);
      default -> new SQLException(message, state, code, cause);
    };
  }

  /** Programs for Phoenix look for this opening, and its Python driver takes the code from it. */
  private static String messageOf(SqlFailure failure) {
    return failure.code() == 0
        ? failure.getMessage()
        : "ERROR %d (%s): %s".formatted(failure.code(), failure.state(), failure.getMessage());
  }

  static SQLException unsupported(String message) {
    return of(new SqlFailure(SqlError.UNSUPPORTED, message, null));
  }

  static <T extends @Nullable Object> T checked(Supplier<T> work) throws SQLException {
    try {
      return work.get();
    } catch (SqlFailure e) {
      throw of(e);
    }
  }
}
