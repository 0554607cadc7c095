package basalt.sql.catalog;

import basalt.api.Bytes;
import basalt.api.index.IndexSchema;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Portable;
import basalt.sql.value.Packer;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An expression that an index has as a part.
 *
 * @param columns the fields of the key, and then the other columns that it reads
 * @param value of those columns
 */
public record Formula(List<ColumnDef> columns, Expr value) {
  private static final int FORMAT_VERSION = 1;

  /** Takes an expression of a relation's columns. */
  public static Formula of(Relation relation, Expr value) {
    List<ColumnDef> columns =
        Stream.concat(
                relation.key().fields().stream(),
                Expr.columnsOf(List.of(value)).stream().mapToObj(relation.columns()::get))
            .distinct()
            .toList();
    return new Formula(
        columns,
        value.mapColumns(
            column -> column.at(columns.indexOf(relation.columns().get(column.index())))));
  }

  public IndexSchema.Computed asSource(String text) {
    Packer out = new Packer().count(FORMAT_VERSION).list(columns, ColumnDef::pack);
    Portable.pack(value, out);
    return new IndexSchema.Computed(
        text,
        columns.stream().filter(column -> !column.isKey()).map(ColumnDef::cell).toList(),
        out.toBytes());
  }

  public static Formula unpack(Bytes stored) {
    Unpacker in = new Unpacker(stored.array());
    if (in.count() != FORMAT_VERSION) {
      throw SqlError.STORAGE.exception(
          "An index has an expression in a form that this version of Basalt does not know.");
    }
    return new Formula(in.list(ColumnDef::unpack), Portable.unpack(in));
  }

  /** Returns it as an expression of a relation's columns, if that has all that it reads. */
  public Optional<Expr> in(Relation relation) {
    if (!Expr.columnsOf(List.of(value)).stream()
        .mapToObj(columns::get)
        .allMatch(relation.columns()::contains)) {
      return Optional.empty();
    }
    return Optional.of(
        value.mapColumns(
            column -> {
              ColumnDef read = columns.get(column.index());
              return new Expr.Column(relation.columns().indexOf(read), read.type(), read.name());
            }));
  }

  /** Returns the column that its values would be. */
  public ColumnDef asColumn(String name) {
    return ColumnDef.computed(ResultColumn.of(name, value.type().widened()));
  }
}
