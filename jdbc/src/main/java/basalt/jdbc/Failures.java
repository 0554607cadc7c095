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
final class Failures {
  private Failures() {}

  static SQLException of(SqlFailure failure) {
    String message = failure.getMessage();
    String state = failure.error().state();
    Throwable cause = failure.getCause();
    return switch (state.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, state, cause);
      case "0A" -> new SQLFeatureNotSupportedException(message, state, cause);
      case "22" -> new SQLDataException(message, state, cause);
      case "23" -> new SQLIntegrityConstraintViolationException(message, state, cause);
      case "40" -> new SQLTransactionRollbackException(message, state, cause);
      case "42" -> new SQLSyntaxErrorException(message, state, cause);
      case "53" -> new SQLTransientException(message, state, cause);
      case "HY" -> new SQLTimeoutException(message, state, cause);
      default -> new SQLException(message, state, cause);
    };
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
