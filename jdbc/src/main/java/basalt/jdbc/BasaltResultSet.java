package basalt.jdbc;

import java.sql.SQLException;
import java.util.TimeZone;
import org.apache.calcite.avatica.AvaticaResultSet;
import org.apache.calcite.avatica.AvaticaResultSetMetaData;
import org.apache.calcite.avatica.AvaticaStatement;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A result, which is read forward only. */
final class BasaltResultSet extends AvaticaResultSet {

  BasaltResultSet(AvaticaStatement statement, Meta.Signature signature, ResultPages rows)
      throws SQLException {
    super(
        statement,
        null,
        signature,
        new AvaticaResultSetMetaData(statement, null, signature),
        TimeZone.getDefault(),
        null);
    execute2(rows, signature.columns);
  }

  /** Avatica would take the unsigned types for those of another library. */
  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    return getObject(column, Object.class);
  }

  @Override
  public boolean isClosed() throws SQLException {
    return super.isClosed() || statement.connection.isClosed();
  }
}
