package basalt.transfer.typed;

import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.io.IOException;
import java.util.List;

/** Takes the rows of an export as typed values. */
public interface ValueSink {
  /**
   * Comes before the rows.
   *
   * @param key the columns of SQL's primary key, or none if the values are a table's plain cells
   */
  void start(List<String> names, List<SqlType> types, List<String> key) throws IOException;

  /** The values are reused for the next row. */
  void add(List<Value> row) throws IOException;
}
