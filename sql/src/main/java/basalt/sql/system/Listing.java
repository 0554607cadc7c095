package basalt.sql.system;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.exec.Rows;
import basalt.sql.value.DataType;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A table that is worked out from the catalog whenever it is read.
 *
 * @param rows each gives its values by their columns' names, and leaves out NULL
 */
public record Listing(
    List<ResultColumn> columns, Function<Source, Stream<Map<String, Object>>> rows) {
  /**
   * What the rows are worked out from.
   *
   * @param columns gives those of a view of a query too
   */
  public record Source(
      SqlCatalog catalog, Database database, Function<Relation, List<ColumnDef>> columns) {}

  /** Takes the columns' names, each with a colon and its type unless that is VARCHAR. */
  static Listing of(String columns, Function<Source, Stream<Map<String, Object>>> rows) {
    return new Listing(
        Pattern.compile("\\s+").splitAsStream(columns.strip()).map(Listing::column).toList(), rows);
  }

  private static ResultColumn column(String written) {
    int colon = written.indexOf(':');
    return colon < 0
        ? ResultColumn.of(written, SqlType.VARCHAR)
        : ResultColumn.of(
            written.substring(0, colon),
            SqlType.of(DataType.valueOf(written.substring(colon + 1))));
  }

  public Rows open(Source source) {
    Iterator<Map<String, Object>> remaining = rows.apply(source).iterator();
    return new Rows() {
      private Map<String, Object> row = Map.of();

      @Override
      public boolean next() {
        boolean hasRow = remaining.hasNext();
        row = hasRow ? remaining.next() : Map.of();
        return hasRow;
      }

      @Override
      public Value get(int index) {
        return valueOf(row.getOrDefault(columns.get(index).label(), ""));
      }

      @Override
      public void close() {}
    };
  }

  /** The empty string is NULL in a column of any type. */
  private static Value valueOf(Object value) {
    if (value instanceof Boolean truth) {
      return Value.of(truth);
    }
    if (value instanceof Bytes bytes) {
      return new Value().setBytes(bytes.array());
    }
    return value instanceof Number number
        ? Value.of(number.longValue())
        : Value.of(value.toString());
  }
}
