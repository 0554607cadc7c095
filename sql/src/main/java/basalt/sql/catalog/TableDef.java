package basalt.sql.catalog;

import basalt.api.Bytes;
import basalt.api.TableName;
import basalt.api.index.IndexSchema;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * All that SQL knows of one stored table. It is an option of the table's schema, so the two change
 * as one.
 *
 * @param id tells it from an earlier table of its name
 * @param defaultFamily holds the columns that name no family, and the marker
 * @param retired cells of dropped columns, which no later column may take
 * @param properties Phoenix's options that were given, and {@link #ROW_TIMESTAMP}
 */
public record TableDef(
    long id,
    Origin origin,
    String keyName,
    Bytes defaultFamily,
    List<ColumnDef> columns,
    List<ViewDef> views,
    List<IndexSchema.Column> retired,
    Map<String, String> properties) {
  public static final int MAX_COLUMNS = 4096;

  /** As in Phoenix, every upsert writes this cell, so that a row of NULLs exists. */
  public static final Bytes MARKER = SqlOption.MARKER;

  public static final Bytes MARKER_VALUE = Bytes.of("x");

  /** The option of a table that SQL uses only in full transactions. */
  public static final String TRANSACTIONAL = "TRANSACTIONAL";

  public static final String MULTI_TENANT = "MULTI_TENANT";
  public static final String IMMUTABLE = "IMMUTABLE_ROWS";

  /** The property that names the field of the key which is the time of its row. */
  public static final String ROW_TIMESTAMP = "ROW_TIMESTAMP";

  /** For a definition that needs no more, so that every node of a cluster can read it. */
  private static final int PLAIN_VERSION = 1;

  /** It adds the table's properties, and the rest of each view. */
  private static final int FORMAT_VERSION = 2;

  /** How the table came to be known to SQL. */
  public enum Origin {
    CREATED,
    /** CREATE TABLE named a table that was there. Its rows may lack the marker. */
    MAPPED_TABLE,
    /** CREATE VIEW did. SQL only reads it. */
    MAPPED_VIEW
  }

  public static Optional<TableDef> of(TableSchema schema) {
    return SqlOption.of(schema).map(option -> unpack(schema.name(), option.definition()));
  }

  public static TableSchema without(TableSchema schema) {
    return SqlOption.remove(schema);
  }

  public TableSchema storeIn(TableSchema schema) {
    boolean isPlain = properties.isEmpty() && views.stream().allMatch(ViewDef::isPlain);
    Packer out =
        new Packer()
            .count(isPlain ? PLAIN_VERSION : FORMAT_VERSION)
            .number(id)
            .choice(origin)
            .text(keyName)
            .bytes(defaultFamily);
    out.list(columns, ColumnDef::pack).list(views, ViewDef::pack);
    out.list(retired, (cell, each) -> each.bytes(cell.family()).bytes(cell.qualifier()));
    if (!isPlain) {
      out.texts(properties);
      views.forEach(view -> view.packRest(out));
    }
    return SqlOption.revise(schema, Base64.getEncoder().encodeToString(out.toArray()));
  }

  private static TableDef unpack(TableName table, String text) {
    try {
      Unpacker in = new Unpacker(Base64.getDecoder().decode(text));
      int version = in.count();
      if (version != PLAIN_VERSION && version != FORMAT_VERSION) {
        throw Unpacker.malformed();
      }
      TableDef plain =
          new TableDef(
              in.number(),
              in.choice(Origin.class),
              in.text(),
              in.bytes(),
              in.list(ColumnDef::unpack),
              in.list(ViewDef::unpack),
              in.list(each -> new IndexSchema.Column(each.bytes(), each.bytes())),
              Map.of());
      return version == PLAIN_VERSION
          ? plain
          : plain
              .withProperties(in.texts())
              .with(plain.columns, plain.views.stream().map(view -> view.withRest(in)).toList());
    } catch (IllegalArgumentException | SqlFailure e) {
      throw SqlError.INVALID.exception(
          "The option %s of table %s is not one that this version of Basalt wrote.",
          SqlOption.NAME, table);
    }
  }

  public boolean isMapped() {
    return origin != Origin.CREATED;
  }

  public IndexSchema.Column marker() {
    return new IndexSchema.Column(defaultFamily, MARKER);
  }

  /** Finds the tenant's own view, or else that of no tenant. */
  public Optional<ViewDef> view(TableName name, String tenant) {
    return views.stream()
        .filter(view -> view.name().equals(name) && view.isSeenBy(tenant))
        .max(Comparator.comparing(ViewDef::tenant));
  }

  public boolean isIndexOfViews(String stored) {
    return views.stream().anyMatch(view -> view.indexes().containsValue(stored));
  }

  public boolean isMultiTenant() {
    return Boolean.parseBoolean(properties.get(MULTI_TENANT));
  }

  public boolean isImmutable() {
    return Boolean.parseBoolean(properties.get(IMMUTABLE));
  }

  public boolean isRowTimestamp(ColumnDef column) {
    return column.isKey() && column.name().equals(properties.get(ROW_TIMESTAMP));
  }

  public TableDef withProperties(Map<String, String> others) {
    return new TableDef(id, origin, keyName, defaultFamily, columns, views, retired, others);
  }

  public TableDef adding(ViewDef view) {
    return with(columns, Stream.concat(views.stream(), Stream.of(view)).toList());
  }

  public TableDef replacing(ViewDef old, ViewDef changed) {
    return with(columns, views.stream().map(view -> view.equals(old) ? changed : view).toList());
  }

  /** Returns the columns of the table and of all its views. */
  public Stream<ColumnDef> allColumns() {
    return Stream.concat(columns.stream(), views.stream().flatMap(view -> view.added().stream()));
  }

  /** Returns it with other columns and views, and the cells that only the former had retired. */
  public TableDef with(List<ColumnDef> newColumns, List<ViewDef> newViews) {
    TableDef changed =
        new TableDef(
            id,
            origin,
            keyName,
            defaultFamily,
            List.copyOf(newColumns),
            newViews,
            retired,
            properties);
    Stream<IndexSchema.Column> dropped =
        origin == Origin.MAPPED_VIEW ? Stream.empty() : cellsNotIn(changed).stream();
    return new TableDef(
        id,
        origin,
        keyName,
        defaultFamily,
        newColumns,
        newViews,
        Stream.concat(retired.stream(), dropped).distinct().toList(),
        properties);
  }

  /** Returns the cells of its columns that no column of another has. */
  public Set<IndexSchema.Column> cellsNotIn(TableDef other) {
    Set<IndexSchema.Column> cells =
        allColumns().map(ColumnDef::cell).collect(Collectors.toCollection(LinkedHashSet::new));
    other.allColumns().map(ColumnDef::cell).forEach(cells::remove);
    return cells;
  }

  /**
   * Returns the views of a table or view, their views, and so on, of any tenant. A view comes after
   * its parent.
   */
  public List<ViewDef> viewsBelow(TableName name, String owner) {
    Set<Map.Entry<TableName, String>> seen = new HashSet<>();
    Set<Map.Entry<TableName, String>> parents = new HashSet<>(Set.of(Map.entry(name, owner)));
    List<ViewDef> below = new ArrayList<>();
    for (ViewDef view : views) {
      String ownerOfParent =
          seen.contains(Map.entry(view.parent(), view.tenant())) ? view.tenant() : "";
      seen.add(Map.entry(view.name(), view.tenant()));
      if (parents.contains(Map.entry(view.parent(), ownerOfParent))) {
        parents.add(Map.entry(view.name(), view.tenant()));
        below.add(view);
      }
    }
    return below;
  }

  /** Gives a new column a cell that holds nothing of a dropped column, or of another type. */
  public ColumnDef place(ColumnDef column) {
    ColumnDef placed = column;
    for (int attempt = 2; !column.isKey() && isTaken(placed); attempt++) {
      placed = column.withQualifier(Bytes.of(column.name() + "#" + attempt));
    }
    return placed;
  }

  private boolean isTaken(ColumnDef column) {
    return retired.contains(column.cell())
        || allColumns()
            .anyMatch(
                other ->
                    other.cell().equals(column.cell())
                        && (!other.name().equals(column.name())
                            || (origin != Origin.MAPPED_VIEW
                                && !other.type().equals(column.type()))));
  }
}
