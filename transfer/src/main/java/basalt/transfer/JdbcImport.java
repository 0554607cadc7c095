package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.transfer.typed.Mapping;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table or query of a SQL database, and child tables whose rows become columns of their
 * parent's row, all in one transaction. Binary values are stored as they are, NULL as no cell, and
 * all else as the driver's text for it.
 */
public final class JdbcImport {
  private static final int FETCH_ROWS = 1000;
  private static final Set<Integer> TEXT =
      Set.of(
          Types.CHAR,
          Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.CLOB);
  private static final Set<Integer> BINARY =
      Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);

  /**
   * A table whose rows go into the family of its own name, as {@code id:column}.
   *
   * @param parentKey its columns that hold the parent's key; none to follow its foreign key
   */
  public record Child(String table, List<String> parentKey) {}

  private final Connection connection;
  private final DatabaseMetaData metadata;
  private final Mapping mapping;
  private final Importer importer;
  private final Optional<SqlImport> sql;

  public JdbcImport(Connection connection, Mapping mapping, Importer importer) throws SQLException {
    this.mapping = mapping;
    this.sql = importer.sql(mapping, false, number -> "Row " + number + " of the query");
    this.connection = connection;
    this.metadata = connection.getMetaData();
    this.importer = importer;
    connection.setReadOnly(true);
    connection.setAutoCommit(false);
    if (metadata.supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ)) {
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    }
  }

  /** Unless the mapping or a table of SQL's names a key, it is the table's primary key. */
  public void readTable(String name, List<Child> children) throws SQLException {
    JdbcTable table = JdbcTable.find(connection, name, null);
    List<String> key =
        mapping.keyFields().isEmpty() && (sql.isEmpty() || !children.isEmpty())
            ? primaryKey(table, "Name the key's columns with --key.")
            : mapping.keyFields();
    readParents(table.selectAll(metadata), key);
    for (Child child : children) {
      JdbcTable own = JdbcTable.find(connection, child.table(), table);
      readChild(
          child,
          own,
          child.parentKey().isEmpty() ? own.foreignKey(metadata, table, key) : child.parentKey(),
          key.size());
    }
  }

  public void readQuery(String query, List<Child> children) throws SQLException {
    readParents(query, mapping.keyFields());
    for (Child child : children) {
      readChild(
          child,
          JdbcTable.find(connection, child.table(), null),
          child.parentKey(),
          Math.max(1, mapping.keyFields().size()));
    }
  }

  private void readParents(String query, List<String> key) throws SQLException {
    read(
        query,
        "the query",
        (names, exact) -> {
          if (sql.isEmpty()) {
            FieldLayout layout =
                new FieldLayout(
                    names, new Mapping(key, mapping.columns(), mapping.family()), importer);
            return (number, values) -> importer.add(layout.cells(values));
          }
          sql.get().checkHeader(names, "The query");
          return (number, values) ->
              sql.get()
                  .add(
                      number,
                      IntStream.range(0, names.size())
                          .mapToObj(
                              i -> new SqlImport.Field(names.get(i), values.get(i), exact.get(i)))
                          .toList(),
                      List.of());
        });
  }

  private void readChild(Child child, JdbcTable table, List<String> parentKey, int keyWidth)
      throws SQLException {
    if (parentKey.size() != keyWidth) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Name the columns of %s that hold its parent's key, as in --child %s:parent_id.",
          child.table(), child.table());
    }
    List<String> ownKey = primaryKey(table, "Its rows cannot be told apart within their parent.");
    // The family has the table's name as the user spelled it, without the schema.
    Bytes family =
        Bytes.of(child.table().substring(child.table().length() - table.name().length()));
    read(
        table.selectAll(metadata),
        child.table(),
        (names, exact) -> childReader(family, parentKey, names, ownKey));
  }

  private RecordReader childReader(
      Bytes family, List<String> parentKey, List<String> names, List<String> primaryKey) {
    List<Integer> parent = parentKey.stream().map(name -> Mapping.indexOf(names, name)).toList();
    List<Integer> whole = primaryKey.stream().map(name -> Mapping.indexOf(names, name)).toList();
    List<Integer> id =
        parent.containsAll(whole)
            ? whole
            : whole.stream().filter(field -> !parent.contains(field)).toList();
    return (number, values) -> {
      List<Bytes> key = valuesOf(parent, values);
      Bytes row = sql.isPresent() ? sql.get().key(key) : Mapping.key(key);
      Bytes prefix = Mapping.key(valuesOf(id, values)).concat(Bytes.of(":"));
      List<Cell> cells = new ArrayList<>();
      for (int i = 0; i < names.size(); i++) {
        Bytes value = values.get(i);
        if (value != null && !parent.contains(i) && !id.contains(i)) {
          cells.add(
              new Mapping.Column(family, prefix.concat(Bytes.of(names.get(i)))).cell(row, value));
        }
      }
      importer.addChild(
          cells.isEmpty()
              ? new ArrayList<>(List.of(new Mapping.Column(family, prefix).cell(row, Bytes.EMPTY)))
              : cells);
    };
  }

  /** The reader is told the names of the columns, and which of them are not text. */
  private void read(
      String query, String source, BiFunction<List<String>, BitSet, RecordReader> readerFor)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet rows = statement.executeQuery(query)) {
        ResultSetMetaData columns = rows.getMetaData();
        List<String> names = new ArrayList<>();
        BitSet binary = new BitSet();
        BitSet exact = new BitSet();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          names.add(columns.getColumnLabel(i));
          exact.set(i - 1, !TEXT.contains(columns.getColumnType(i)));
          binary.set(
              i,
              BINARY.contains(columns.getColumnType(i))
                  || (columns.getColumnType(i) == Types.BIT && columns.getPrecision(i) > 1));
        }
        RecordReader reader = readerFor.apply(names, exact);
        for (long number = 1; rows.next(); number++) {
          List<@Nullable Bytes> values = new ArrayList<>(names.size());
          for (int i = 1; i <= names.size(); i++) {
            values.add(
                binary.get(i)
                    ? Optional.ofNullable(rows.getBytes(i)).map(Bytes::wrap).orElse(null)
                    : Optional.ofNullable(rows.getString(i)).map(Bytes::of).orElse(null));
          }
          try {
            reader.read(number, values);
          } catch (Mapping.BadRecord e) {
            importer.reject("Row " + number + " of " + source, e.getMessage());
          }
        }
      }
    }
  }

  private List<String> primaryKey(JdbcTable table, String remedy) throws SQLException {
    List<String> columns = table.primaryKey(metadata);
    if (columns.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The SQL table %s does not exist, or has no primary key. %s", table.name(), remedy);
    }
    return columns;
  }

  private static List<Bytes> valuesOf(List<Integer> fields, List<@Nullable Bytes> values) {
    return fields.stream()
        .map(field -> Objects.requireNonNullElse(values.get(field), Bytes.EMPTY))
        .toList();
  }
}
