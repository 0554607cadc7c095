package basalt.sql.catalog;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.TableName;
import basalt.api.index.IndexSchema;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table or view, as it was at one moment.
 *
 * @param schema of the table that stores its rows
 * @param views from the one on the table to this one; none if it is the table
 * @param tenant of the connection that sees it, or nothing
 */
public record Relation(
    TableName name,
    TableSchema schema,
    TableDef table,
    List<ViewDef> views,
    List<ColumnDef> columns,
    KeyLayout key,
    String tenant) {
  /** Returns the table of a schema, or one of its views. */
  public static Optional<Relation> of(
      TableName name, TableSchema schema, TableDef table, String tenant) {
    Deque<ViewDef> views = new ArrayDeque<>();
    for (TableName at = name; !at.equals(schema.name()); at = views.getFirst().parent()) {
      Optional<ViewDef> view = table.view(at, views.isEmpty() ? tenant : views.getFirst().tenant());
      if (view.isEmpty()) {
        return Optional.empty();
      }
      views.addFirst(view.get());
    }
    List<ColumnDef> columns =
        Stream.concat(
                table.columns().stream(), views.stream().flatMap(view -> view.added().stream()))
            .toList();
    return Optional.of(
        new Relation(
            name, schema, table, List.copyOf(views), columns, new KeyLayout(columns), tenant));
  }

  /** Returns a view of the same table, as its owner sees it. */
  public Relation other(ViewDef view) {
    return of(view.name(), schema, table, view.tenant()).orElseThrow();
  }

  /** Returns its table, and then the views from there to itself. */
  public List<Relation> withParents() {
    return Stream.concat(
            of(schema.name(), schema, table, tenant).stream(), views.stream().map(this::other))
        .toList();
  }

  /** Returns it with more columns, which last for one statement. */
  public Relation with(List<ColumnDef> more) {
    return more.isEmpty()
        ? this
        : new Relation(
            name,
            schema,
            table,
            views,
            Stream.concat(columns.stream(), more.stream()).toList(),
            key,
            tenant);
  }

  /** Returns its own definition, unless it is a table or maps one. */
  public Optional<ViewDef> view() {
    return views.stream().reduce((parent, child) -> child);
  }

  /** Returns the tenant that made it, or nothing. */
  public String owner() {
    return view().map(ViewDef::tenant).orElse("");
  }

  public List<ViewDef> viewsBelow() {
    return table.viewsBelow(name, owner());
  }

  /** Returns the field of the key that is fixed for its tenant, who cannot see or name it. */
  public Optional<ColumnDef> tenantColumn() {
    return tenant.isEmpty() || !table.isMultiTenant()
        ? Optional.empty()
        : Optional.of(key.fields().get(0));
  }

  /** Returns the tenant as a value of the key's first field. */
  public Value tenantValue() {
    ColumnDef column = key.fields().get(0);
    try {
      return column.type().family().isNumber()
          ? column.fit(Value.of(Long.parseLong(tenant)), SqlType.BIGINT)
          : column.fit(Value.of(tenant), SqlType.VARCHAR);
    } catch (NumberFormatException | SqlFailure e) {
      throw Refusal.BAD_TENANT.exception(
          "The tenants of %s are values of %s, and '%s' is none.",
          this, column.type(), Bytes.of(tenant).brief());
    }
  }

  /** Returns the keys of its tenant's rows, or else all. */
  public KeyRange ownKeys() {
    return tenantColumn()
        .map(
            column ->
                key.rangeOf(
                    key.extend(
                        KeyLayout.Prefix.NONE, StoredValues.encode(tenantValue(), column.type()))))
        .orElse(KeyRange.ALL);
  }

  /** Returns the columns that a star stands for. */
  public List<ColumnDef> visibleColumns() {
    return columns.stream()
        .filter(column -> !column.isTimeOfCell() && tenantColumn().filter(column::equals).isEmpty())
        .toList();
  }

  /** Whether a row's key can go on after the last field. */
  public boolean hasLongerKeys() {
    return !key.takesRest(key.fields().size() - 1)
        && (table.isMapped()
            || table.allColumns().anyMatch(column -> column.keyPosition() >= key.fields().size()));
  }

  public TableName stored() {
    return schema.name();
  }

  /** Whether the user may read all columns. If not, a get or scan may miss whole rows. */
  public boolean isWhollyReadable() {
    return schema.options().text(SqlOption.PARTLY_READABLE).isEmpty();
  }

  /** Whether every statement that names it runs in a full transaction. */
  public boolean isTransactional() {
    return schema.options().flag(TableDef.TRANSACTIONAL).orElse(false);
  }

  public boolean isView() {
    return !views.isEmpty() || table.origin() == TableDef.Origin.MAPPED_VIEW;
  }

  /** Returns the view, if it is one of any query and not a part of its table. */
  public Optional<ViewDef> query() {
    return views.stream().filter(ViewDef::isQuery).reduce((parent, child) -> child);
  }

  public ColumnDef column(List<String> names) {
    return ColumnDef.find(visibleColumns(), names, table.defaultFamily());
  }

  /** Returns the position of the column that a part of an index is of, or -1. */
  public int columnOf(IndexSchema.Source source) {
    return IntStream.range(0, columns.size())
        .filter(i -> !columns.get(i).isTimeOfCell() && key.sourceOf(columns.get(i)).equals(source))
        .findFirst()
        .orElse(-1);
  }

  @Override
  public String toString() {
    return Names.print(name);
  }

  /** Returns the properties of this view, or else of the table. */
  public Map<String, String> ownProperties() {
    return view().map(ViewDef::properties).orElse(table().properties());
  }
}
