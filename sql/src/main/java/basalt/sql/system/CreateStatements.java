package basalt.sql.system;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.IndexDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.catalog.StoredOptions;
import basalt.sql.catalog.TableDef;
import basalt.sql.catalog.ViewDef;
import basalt.sql.syntax.ParsedSql;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the statement that would create a table, view or index as it is now. */
public final class CreateStatements {
  private CreateStatements() {}

  public static String of(TableName name, SqlCatalog catalog) {
    return catalog
        .find(name)
        .map(CreateStatements::of)
        .or(() -> IndexDef.find(name, catalog).map(CreateStatements::of))
        .orElseThrow(() -> catalog.missing(name));
  }

  private static String of(Relation relation) {
    Optional<ViewDef> view = relation.view();
    if (view.isEmpty()) {
      return "CREATE %s %s%s %s"
          .formatted(
              relation.isView() ? "VIEW" : "TABLE",
              nameOf(relation.name()),
              columns(relation, relation.columns()),
              print(optionsOf(relation)))
          .strip();
    }
    if (view.get().isOfChanges()) {
      return "CREATE CDC %s ON %s"
          .formatted(ParsedSql.quote(relation.name().qualifier()), nameOf(relation.stored()));
    }
    return "CREATE VIEW %s%s AS %s %s"
        .formatted(
            nameOf(relation.name()),
            columns(relation, view.get().added()),
            queryOf(view.get()),
            print(optionsOf(view.get())))
        .strip();
  }

  static String queryOf(ViewDef view) {
    return view.isQuery()
        ? view.text()
        : "SELECT * FROM "
            + nameOf(view.parent())
            + (view.text().isEmpty() ? "" : " WHERE " + view.text());
  }

  private static String of(IndexDef index) {
    Bytes family = unnamedFamily(index.relation());
    return "CREATE %sINDEX %s ON %s(%s)%s"
        .formatted(
            index.schema().unique() ? "UNIQUE " : index.schema().local() ? "LOCAL " : "",
            ParsedSql.quote(index.name()),
            nameOf(index.relation().name()),
            join(
                index.parts(),
                part ->
                    (part.isComputed() ? part.column().name() : nameOf(part.column(), family))
                        + (part.descending() ? " DESC" : "")),
            index.covered().isEmpty()
                ? ""
                : " INCLUDE (" + join(index.covered(), column -> nameOf(column, family)) + ")");
  }

  private static String columns(Relation relation, List<ColumnDef> columns) {
    List<ColumnDef> key = new KeyLayout(columns).fields();
    boolean isKeyInline = key.size() == 1 && relation.table().keyName().isEmpty();
    String constraint =
        key.isEmpty() || isKeyInline
            ? ""
            : " CONSTRAINT %s PRIMARY KEY (%s)"
                .formatted(
                    ParsedSql.quote(
                        relation.table().keyName().isEmpty() ? "PK" : relation.table().keyName()),
                    join(key, field -> ParsedSql.quote(field.name()) + orderOf(field, relation)));
    return columns.isEmpty()
        ? ""
        : "("
            + join(
                columns,
                column ->
                    column(column, relation)
                        + (isKeyInline && column.isKey()
                            ? " PRIMARY KEY" + orderOf(column, relation)
                            : ""))
            + constraint
            + ")";
  }

  private static String column(ColumnDef column, Relation relation) {
    boolean mustSayNull = column.isKey() && column.type().width() > 0;
    return nameOf(column, unnamedFamily(relation))
        + " "
        + column.type()
        + (!column.nullable() ? " NOT NULL" : mustSayNull ? " NULL" : "")
        + (column.fallbackText().isEmpty() ? "" : " DEFAULT " + column.fallbackText());
  }

  /** Returns the family that need not be named, which is none unless it is the usual one. */
  private static Bytes unnamedFamily(Relation relation) {
    return relation.table().defaultFamily().toText().equals("0")
        ? relation.table().defaultFamily()
        : Bytes.EMPTY;
  }

  private static String orderOf(ColumnDef field, Relation relation) {
    return (field.descending() ? " DESC" : "")
        + (relation.table().isRowTimestamp(field) ? " ROW_TIMESTAMP" : "");
  }

  private static Map<String, String> optionsOf(Relation relation) {
    Map<String, String> options = new LinkedHashMap<>();
    // Phoenix says one of the two first.
    if (relation.table().isImmutable()) {
      options.put(TableDef.IMMUTABLE, "true");
    } else {
      options.put("IMMUTABLE_STORAGE_SCHEME", "ONE_CELL_PER_COLUMN");
    }
    new TreeMap<>(relation.table().properties())
        .forEach(
            (name, value) -> {
              if (!name.equals(TableDef.ROW_TIMESTAMP)
                  && !IndexDef.isOption(name)
                  && !name.equals("IMMUTABLE_STORAGE_SCHEME")) {
                options.put(name, value);
              }
            });
    if (!relation.isView()) {
      options.putAll(storedIn(relation.schema()));
    }
    return options;
  }

  private static String print(Map<String, String> options) {
    return join(
        options.entrySet(),
        option ->
            option.getKey()
                + "="
                + (option.getValue().matches("true|false|\\d+")
                    ? option.getValue()
                    : ParsedSql.literal(option.getValue())));
  }

  private static <T> String join(Collection<T> items, Function<T, String> print) {
    return items.stream().map(print).collect(Collectors.joining(", "));
  }

  public static String nameOf(TableName name) {
    return (Names.schema(name.namespace()).isEmpty() ? "" : ParsedSql.quote(name.namespace()) + ".")
        + ParsedSql.quote(name.qualifier());
  }

  /** Names the column's family, unless it is the given one. */
  public static String nameOf(ColumnDef column, Bytes unnamed) {
    return (column.isKey() || column.family().equals(unnamed)
            ? ""
            : ParsedSql.quote(column.family().toText()) + ".")
        + ParsedSql.quote(column.name());
  }

  private static Map<String, String> optionsOf(ViewDef view) {
    Map<String, String> options = new TreeMap<>(view.properties());
    options.keySet().removeIf(IndexDef::isOption);
    return options;
  }

  /** Returns the options of a stored table, by their names in a statement. */
  private static Map<String, String> storedIn(TableSchema schema) {
    Map<String, String> found = new TreeMap<>();
    Stream.concat(StoredOptions.OF_TABLES.stream(), Stream.of(TableDef.TRANSACTIONAL))
        .forEach(name -> schema.options().text(name).ifPresent(value -> found.put(name, value)));
    for (FamilySchema family : schema.families()) {
      String prefix =
          schema.families().size() == 1 ? "" : ParsedSql.quote(family.name().toText()) + ".";
      StoredOptions.OF_FAMILIES.forEach(
          name -> family.options().text(name).ifPresent(value -> found.put(prefix + name, value)));
    }
    return found;
  }
}
