package basalt.transfer.phoenix;

import basalt.sql.catalog.TableDef;
import basalt.sql.syntax.ParsedSql;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the statements that define in Basalt what Phoenix's catalog describes. */
final class Definitions {
  private static final String INDEX_NUMBER = "_INDEX_ID";

  private Definitions() {}

  /** For a view that maps a table, that table must exist. */
  static String ofTable(PhoenixNode node) {
    PhoenixEntry table = node.entry();
    SystemRow header = table.header();
    List<String> options = new ArrayList<>();
    if (!header.text("DEFAULT_COLUMN_FAMILY").isEmpty()) {
      options.add(
          "DEFAULT_COLUMN_FAMILY = " + ParsedSql.literal(header.text("DEFAULT_COLUMN_FAMILY")));
    }
    if (!table.isMappedView()) {
      if (table.saltBuckets() > 0) {
        options.add("SALT_BUCKETS = " + table.saltBuckets());
      }
      Stream.of(TableDef.MULTI_TENANT, TableDef.IMMUTABLE, "DISABLE_WAL")
          .filter(header::flag)
          .forEach(option -> options.add(option + " = true"));
    }
    return "CREATE %s %s %s %s"
        .formatted(
            table.isMappedView() ? "VIEW" : "TABLE",
            table.name().sql(),
            columnsOf(node),
            String.join(", ", options));
  }

  static String ofView(PhoenixNode view, PhoenixEntry parent) {
    String condition = view.entry().condition();
    return "CREATE VIEW %s %s AS SELECT * FROM %s%s"
        .formatted(
            view.entry().name().sql(),
            columnsOf(view),
            parent.name().sql(),
            condition.isEmpty() || condition.equals(parent.condition())
                ? ""
                : " WHERE " + condition);
  }

  private static String columnsOf(PhoenixNode node) {
    List<PhoenixColumn> columns = node.added();
    if (columns.isEmpty()) {
      return "";
    }
    List<PhoenixColumn> key = keyOf(columns);
    boolean isOnlyField = node.inherited().isEmpty() && key.size() == 1;
    String text = join(columns, column -> ofColumn(column, isOnlyField));
    if (!key.isEmpty()) {
      String keyName = node.entry().header().text("PK_NAME");
      text +=
          "%s PRIMARY KEY (%s)"
              .formatted(
                  keyName.isEmpty() ? "," : " CONSTRAINT " + ParsedSql.quote(keyName),
                  join(
                      key,
                      field ->
                          field.sql()
                              + directionOf(field)
                              + (field.isRowTimestamp() ? " ROW_TIMESTAMP" : "")));
    }
    return "(" + text + ")";
  }

  private static String ofColumn(PhoenixColumn column, boolean isOnlyField) {
    String nulls =
        !column.isNullable() ? " NOT NULL" : column.isKey() && !isOnlyField ? " NULL" : "";
    return "%s %s%s%s"
        .formatted(
            column.sql(),
            column.type(),
            nulls,
            column.expression().isEmpty() ? "" : " DEFAULT " + column.expression());
  }

  static String ofIndex(PhoenixEntry index, PhoenixNode on, boolean ifNew) {
    List<PhoenixColumn> columns = on.columns();
    List<PhoenixColumn> covered =
        index.columns().stream()
            .filter(column -> !column.isKey())
            .flatMap(column -> sourceOf(column, columns).stream())
            .toList();
    return "CREATE %sINDEX %s%s ON %s (%s)%s"
        .formatted(
            index.isLocalIndex() ? "LOCAL " : "",
            ifNew ? "IF NOT EXISTS " : "",
            ParsedSql.quote(index.name().name()),
            on.entry().name().sql(),
            join(
                partsOf(index, on),
                part ->
                    sourceOf(part, columns).map(PhoenixColumn::sql).orElse(part.expression())
                        + directionOf(part)),
            covered.isEmpty() ? "" : " INCLUDE (" + join(covered, PhoenixColumn::sql) + ")");
  }

  /** Returns the index's key, less the tenant and the rest of the row key, which Basalt adds. */
  private static List<PhoenixColumn> partsOf(PhoenixEntry index, PhoenixNode on) {
    List<PhoenixColumn> rowKey = keyOf(on.columns());
    List<PhoenixColumn> parts = new ArrayList<>(keyOf(index.columns()));
    parts.removeIf(part -> part.name().equals(INDEX_NUMBER));
    if (on.entry().header().flag(TableDef.MULTI_TENANT) && parts.size() > 1) {
      parts.remove(0);
    }
    int later = rowKey.size();
    while (parts.size() > 1) {
      PhoenixColumn last = parts.get(parts.size() - 1);
      int position =
          sourceOf(last, rowKey)
              // Phoenix quotes the names that it has added.
              .filter(field -> last.expression().startsWith("\""))
              .filter(field -> field.isDescending() == last.isDescending())
              .map(rowKey::indexOf)
              .orElse(later);
      if (position >= later) {
        break;
      }
      later = position;
      parts.remove(parts.size() - 1);
    }
    return parts;
  }

  /** An index calls a column {@code FAMILY:NAME}. Returns nothing for an expression. */
  private static Optional<PhoenixColumn> sourceOf(
      PhoenixColumn ofIndex, List<PhoenixColumn> columns) {
    String name = ofIndex.name();
    return columns.stream()
        .filter(column -> name.equals(column.family() + ":" + column.name()))
        .findFirst();
  }

  private static List<PhoenixColumn> keyOf(List<PhoenixColumn> columns) {
    return columns.stream()
        .filter(PhoenixColumn::isKey)
        .sorted(Comparator.comparingInt(PhoenixColumn::keyPosition))
        .toList();
  }

  private static String directionOf(PhoenixColumn column) {
    return column.isDescending() ? " DESC" : "";
  }

  private static String join(List<PhoenixColumn> columns, Function<PhoenixColumn, String> text) {
    return columns.stream().map(text).collect(Collectors.joining(", "));
  }
}
