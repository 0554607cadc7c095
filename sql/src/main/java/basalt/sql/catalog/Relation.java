package basalt.sql.catalog;

import basalt.api.TableName;
import basalt.api.index.IndexSchema;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A table or view, as it was at one moment.
 *
 * @param schema of the table that stores its rows
 * @param views from the one on the table to this one; none if it is the table
 */
public record Relation(
    TableName name,
    TableSchema schema,
    TableDef table,
    List<ViewDef> views,
    List<ColumnDef> columns,
    KeyLayout key) {
  /** Returns the table of a schema, or one of its views. */
  public static Optional<Relation> of(TableName name, TableSchema schema, TableDef table) {
    Deque<ViewDef> views = new ArrayDeque<>();
    for (TableName at = name; !at.equals(schema.name()); at = views.getFirst().parent()) {
      Optional<ViewDef> view = table.view(at);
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
        new Relation(name, schema, table, List.copyOf(views), columns, new KeyLayout(columns)));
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
    return ColumnDef.find(columns, names, table.defaultFamily());
  }

  /** Returns the position of the column that a part of an index is of, or -1. */
  public int columnOf(IndexSchema.Source source) {
    return IntStream.range(0, columns.size())
        .filter(i -> key.sourceOf(columns.get(i)).equals(source))
        .findFirst()
        .orElse(-1);
  }

  @Override
  public String toString() {
    return Names.print(name);
  }
}
