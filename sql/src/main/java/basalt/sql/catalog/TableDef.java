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
import java.util.Base64;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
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
 */
public record TableDef(
    long id,
    Origin origin,
    String keyName,
    Bytes defaultFamily,
    List<ColumnDef> columns,
    List<ViewDef> views,
    List<IndexSchema.Column> retired) {
  public static final int MAX_COLUMNS = 4096;

  /** As in Phoenix, every upsert writes this cell, so that a row of NULLs exists. */
  public static final Bytes MARKER = SqlOption.MARKER;

  public static final Bytes MARKER_VALUE = Bytes.of("x");

  /** The option of a table that SQL uses only in full transactions. */
  public static final String TRANSACTIONAL = "TRANSACTIONAL";

  private static final int FORMAT_VERSION = 1;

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
    Packer out =
        new Packer()
            .count(FORMAT_VERSION)
            .number(id)
            .choice(origin)
            .text(keyName)
            .bytes(defaultFamily);
    out.list(columns, ColumnDef::pack).list(views, ViewDef::pack);
    out.list(retired, (cell, each) -> each.bytes(cell.family()).bytes(cell.qualifier()));
    return SqlOption.revise(schema, Base64.getEncoder().encodeToString(out.toArray()));
  }

  private static TableDef unpack(TableName table, String text) {
    try {
      Unpacker in = new Unpacker(Base64.getDecoder().decode(text));
      if (in.count() != FORMAT_VERSION) {
        throw Unpacker.malformed();
      }
      return new TableDef(
          in.number(),
          in.choice(Origin.class),
          in.text(),
          in.bytes(),
          in.list(ColumnDef::unpack),
          in.list(ViewDef::unpack),
          in.list(each -> new IndexSchema.Column(each.bytes(), each.bytes())));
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

  public Optional<ViewDef> view(TableName name) {
    return views.stream().filter(view -> view.name().equals(name)).findFirst();
  }

  /** Returns the columns of the table and of all its views. */
  public Stream<ColumnDef> allColumns() {
    return Stream.concat(columns.stream(), views.stream().flatMap(view -> view.added().stream()));
  }

  /** Returns it with other columns and views, and the cells that only the former had retired. */
  public TableDef with(List<ColumnDef> newColumns, List<ViewDef> newViews) {
    TableDef changed =
        new TableDef(
            id, origin, keyName, defaultFamily, List.copyOf(newColumns), newViews, retired);
    Stream<IndexSchema.Column> dropped =
        origin == Origin.MAPPED_VIEW ? Stream.empty() : cellsNotIn(changed).stream();
    return new TableDef(
        id,
        origin,
        keyName,
        defaultFamily,
        newColumns,
        newViews,
        Stream.concat(retired.stream(), dropped).distinct().toList());
  }

  /** Returns the cells of its columns that no column of another has. */
  public Set<IndexSchema.Column> cellsNotIn(TableDef other) {
    Set<IndexSchema.Column> cells =
        allColumns().map(ColumnDef::cell).collect(Collectors.toCollection(LinkedHashSet::new));
    other.allColumns().map(ColumnDef::cell).forEach(cells::remove);
    return cells;
  }

  /**
   * Returns the views of a table or view, their views, and so on. A view comes after its parent.
   */
  public List<ViewDef> viewsBelow(TableName name) {
    Set<TableName> parents = new HashSet<>(Set.of(name));
    return views.stream()
        .filter(view -> parents.contains(view.parent()) && parents.add(view.name()))
        .toList();
  }

  /** Gives a new column a cell that holds nothing of a dropped column, or of another type. */
  public ColumnDef place(ColumnDef column) {
    ColumnDef placed = column;
    for (int attempt = 2; isTaken(placed); attempt++) {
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
