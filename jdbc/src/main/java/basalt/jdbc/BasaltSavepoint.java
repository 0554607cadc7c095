package basalt.jdbc;

import basalt.sql.value.SqlError;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Optional;

/** A savepoint that JDBC's methods have set. SQL knows it by its number, so any name will do. */
record BasaltSavepoint(BasaltConnection connection, int number, Optional<String> name)
    implements Savepoint {
  String sqlName() {
    return "\"JDBC " + number + '"';
  }

  @Override
  public int getSavepointId() throws SQLException {
    if (name.isPresent()) {
      throw Failures.of(SqlError.NO_SAVEPOINT.exception("A savepoint with a name has no id."));
    }
    return number;
  }

  @Override
  public String getSavepointName() throws SQLException {
    return name.orElseThrow(
        () -> Failures.of(SqlError.NO_SAVEPOINT.exception("The savepoint has no name.")));
  }
}
