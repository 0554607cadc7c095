package basalt.transfer;

import basalt.api.ErrorCode;
import basalt.transfer.typed.Mapping;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One table of a SQL database. Its rows and its keys are both asked for by its full name. */
record JdbcTable(@Nullable String catalog, @Nullable String schema, String name) {
  /**
   * Finds TABLE or SCHEMA.TABLE, in any case. Without a schema it is sought beside another table,
   * or else in the connection's schema, and then in all.
   */
  static JdbcTable find(Connection connection, String typed, @Nullable JdbcTable neighbour)
      throws SQLException {
    JdbcTable usual =
        neighbour == null
            ? new JdbcTable(connection.getCatalog(), connection.getSchema(), typed)
            : new JdbcTable(neighbour.catalog, neighbour.schema, typed);
    List<JdbcTable> found =
        listed(connection, usual.catalog, table -> table.name.equalsIgnoreCase(typed));
    if (found.isEmpty() && typed.contains(".")) {
      found = listed(connection, null, table -> table.toString().equalsIgnoreCase(typed));
    }
    found = preferring(found, table -> Objects.equals(table.schema, usual.schema));
    found = preferring(found, table -> table.name.equals(typed) || table.toString().equals(typed));
    if (found.size() > 1) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s could be any of %s. Name one in full.", typed, found);
    }
    // If it is not listed, reading it lets the database say why.
    return found.isEmpty() ? usual : found.get(0);
  }

  private static List<JdbcTable> listed(
      Connection connection, @Nullable String catalog, Predicate<JdbcTable> fits)
      throws SQLException {
    List<JdbcTable> tables = new ArrayList<>();
    try (ResultSet rows = connection.getMetaData().getTables(catalog, null, "%", null)) {
      while (rows.next()) {
        JdbcTable table = of(rows, "TABLE");
        if (fits.test(table) && !String.valueOf(rows.getString("TABLE_TYPE")).contains("INDEX")) {
          tables.add(table);
        }
      }
    }
    return tables;
  }

  private static JdbcTable of(ResultSet row, String prefix) throws SQLException {
    return new JdbcTable(
        row.getString(prefix + "_CAT"),
        row.getString(prefix + "_SCHEM"),
        row.getString(prefix + "_NAME"));
  }

  private static List<JdbcTable> preferring(List<JdbcTable> tables, Predicate<JdbcTable> isBetter) {
    return tables.stream().anyMatch(isBetter) ? tables.stream().filter(isBetter).toList() : tables;
  }

  /** MySQL has catalogs where others have schemas. */
  private List<String> parts() {
    String owner = schema != null ? schema : catalog;
    return owner == null || owner.isEmpty() ? List.of(name) : List.of(owner, name);
  }

  /** Some drivers take a name for a pattern, and null for any schema. */
  private boolean isNamedIn(ResultSet row, String prefix) throws SQLException {
    return of(row, prefix).parts().equals(parts());
  }

  String selectAll(DatabaseMetaData metadata) throws SQLException {
    String quote = metadata.getIdentifierQuoteString().strip();
    return parts().stream()
        .map(part -> quote + part.replace(quote, quote + quote) + quote)
        .collect(Collectors.joining(".", "SELECT * FROM ", ""));
  }

  /** Returns no columns if it has no such key. */
  List<String> primaryKey(DatabaseMetaData metadata) throws SQLException {
    Map<Integer, String> columns = new TreeMap<>();
    try (ResultSet keys = metadata.getPrimaryKeys(catalog, schema, name)) {
      while (keys.next()) {
        if (isNamedIn(keys, "TABLE")) {
          columns.put(keys.getInt("KEY_SEQ"), keys.getString("COLUMN_NAME"));
        }
      }
    }
    return List.copyOf(columns.values());
  }

  /** Returns none unless exactly one foreign key leads to the parent's key. */
  List<String> foreignKey(DatabaseMetaData metadata, JdbcTable parent, List<String> parentKey)
      throws SQLException {
    Map<String, List<String>> byParentColumn = new HashMap<>();
    try (ResultSet keys = metadata.getImportedKeys(catalog, schema, name)) {
      while (keys.next()) {
        if (isNamedIn(keys, "FKTABLE") && parent.isNamedIn(keys, "PKTABLE")) {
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

  @Override
  public String toString() {
    return String.join(".", parts());
  }
}
