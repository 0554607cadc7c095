package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table or query of a SQL database, and child tables whose rows become columns of their
 * parent's row, all in one transaction. Binary values are stored as they are, NULL as no cell, and
 * all else as the driver's text for it.
 */
public final class JdbcImport {
  private static final int FETCH_ROWS = 1000;
  private static final Set<Integer> BINARY =
      Set.of(Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB);

  /**
   * A table whose rows go into the family of its own name, as {@code id:column}.
   *
   * @param parentKey its columns that hold the parent's key; none to follow its foreign key
   */
  public record Child(String table, List<String> parentKey) {}

  private interface RecordReader {
    void read(List<@Nullable Bytes> values) throws Mapping.BadRecord;
  }

  private final Connection connection;
  private final DatabaseMetaData metadata;
  private final Importer importer;

  public JdbcImport(Connection connection, Importer importer) throws SQLException {
    this.connection = connection;
    this.metadata = connection.getMetaData();
    this.importer = importer;
    connection.setReadOnly(true);
    connection.setAutoCommit(false);
    if (metadata.supportsTransactionIsolationLevel(Connection.TRANSACTION_REPEATABLE_READ)) {
      connection.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
    }
  }

  /** Unless the mapping names a key, it is the table's primary key. */
  public void readTable(String table, Mapping mapping, List<Child> children) throws SQLException {
    List<String> key =
        mapping.keyFields().isEmpty()
            ? primaryKey(table, "Name the key's columns with --key.")
            : mapping.keyFields();
    List<Child> linked = new ArrayList<>();
    for (Child child : children) {
      linked.add(
          child.parentKey().isEmpty()
              ? new Child(child.table(), foreignKey(child.table(), table, key))
              : child);
    }
    readQuery(selectAll(table), new Mapping(key, mapping.columns(), mapping.family()), linked);
  }

  public void readQuery(String sql, Mapping mapping, List<Child> children) throws SQLException {
    read(
        sql,
        "the query",
        names -> {
          Layout layout = new Layout(names, mapping, importer);
          return values -> importer.add(layout.cells(values));
        });
    for (Child child : children) {
      if (child.parentKey().size() != Math.max(1, mapping.keyFields().size())) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "Name the columns of %s that hold its parent's key, as in --child %s:parent_id.",
            child.table(), child.table());
      }
      List<String> ownKey =
          primaryKey(child.table(), "Its rows cannot be told apart within their parent.");
      read(selectAll(child.table()), child.table(), names -> childReader(child, names, ownKey));
    }
  }

  private RecordReader childReader(Child child, List<String> names, List<String> primaryKey) {
    List<Integer> parent =
        child.parentKey().stream().map(name -> Mapping.indexOf(names, name)).toList();
    List<Integer> whole = primaryKey.stream().map(name -> Mapping.indexOf(names, name)).toList();
    List<Integer> id =
        parent.containsAll(whole)
            ? whole
            : whole.stream().filter(field -> !parent.contains(field)).toList();
    Bytes family = Bytes.of(child.table());
    return values -> {
      Bytes row = keyOf(parent, values);
      Bytes prefix = keyOf(id, values).concat(Bytes.of(":"));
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

  private void read(String sql, String source, Function<List<String>, RecordReader> readerFor)
      throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_ROWS);
      try (ResultSet rows = statement.executeQuery(sql)) {
        ResultSetMetaData columns = rows.getMetaData();
        List<String> names = new ArrayList<>();
        BitSet binary = new BitSet();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
          names.add(columns.getColumnLabel(i));
          binary.set(
              i,
              BINARY.contains(columns.getColumnType(i))
                  || (columns.getColumnType(i) == Types.BIT && columns.getPrecision(i) > 1));
        }
        RecordReader reader = readerFor.apply(names);
        for (long number = 1; rows.next(); number++) {
          List<@Nullable Bytes> values = new ArrayList<>(names.size());
          for (int i = 1; i <= names.size(); i++) {
            values.add(
                binary.get(i)
                    ? Optional.ofNullable(rows.getBytes(i)).map(Bytes::wrap).orElse(null)
                    : Optional.ofNullable(rows.getString(i)).map(Bytes::of).orElse(null));
          }
          try {
            reader.read(values);
          } catch (Mapping.BadRecord e) {
            importer.reject("Row " + number + " of " + source, e.getMessage());
          }
        }
      }
    }
  }

  private String selectAll(String table) throws SQLException {
    String quote = metadata.getIdentifierQuoteString().strip();
    return "SELECT * FROM " + quote + table.replace(quote, quote + quote) + quote;
  }

  private List<String> primaryKey(String table, String remedy) throws SQLException {
    Map<Integer, String> columns = new TreeMap<>();
    try (ResultSet keys = metadata.getPrimaryKeys(connection.getCatalog(), null, table)) {
      while (keys.next()) {
        columns.put(keys.getInt("KEY_SEQ"), keys.getString("COLUMN_NAME"));
      }
    }
    if (columns.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The SQL table %s does not exist, or has no primary key. %s", table, remedy);
    }
    return List.copyOf(columns.values());
  }

  /** Returns none unless exactly one foreign key leads to the parent's key. */
  private List<String> foreignKey(String child, String parent, List<String> parentKey)
      throws SQLException {
    Map<String, List<String>> byParentColumn = new HashMap<>();
    try (ResultSet keys = metadata.getImportedKeys(connection.getCatalog(), null, child)) {
      while (keys.next()) {
        if (keys.getString("PKTABLE_NAME").equals(parent)) {
          byParentColumn
              .computeIfAbsent(
                  Mapping.normalize(keys.getString("PKCOLUMN_NAME")), column -> new ArrayList<>())
              .add(keys.getString("FKCOLUMN_NAME"));
        }
      }
    }
    return parentKey.stream()
        .map(column -> byParentColumn.getOrDefault(Mapping.normalize(column), List.of()))
        .filter(columns -> columns.size() == 1)
        .map(columns -> columns.get(0))
        .toList();
  }

  private static Bytes keyOf(List<Integer> fields, List<@Nullable Bytes> values)
      throws Mapping.BadRecord {
    return Mapping.key(
        fields.stream()
            .map(field -> Objects.requireNonNullElse(values.get(field), Bytes.EMPTY))
            .toList());
  }
}
