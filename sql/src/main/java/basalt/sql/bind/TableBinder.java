package basalt.sql.bind;

import basalt.api.TableName;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.ViewDef;
import basalt.sql.exec.Subquery;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Typing;
import basalt.sql.plan.Algebra;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Binds tables and views, and expressions of one table's row. */
public final class TableBinder {
  private TableBinder() {}

  static From read(Relation relation, List<String> range, Compilation compilation) {
    Optional<ViewDef> view = relation.query();
    if (view.isPresent()) {
      return From.of(
          QueryBinder.part(
              new Context(compilation, ParsedSql.query(view.get().text()), view.get().schema())),
          range);
    }
    Algebra rows = compilation.planner.read(compilation.source(relation));
    compilation.spend(rows.width());
    return new From(rows.filter(condition(relation, compilation)), scope(relation, range));
  }

  /** Returns the columns of a table or view. */
  public static List<ResultColumn> columns(Relation relation, Compilation compilation) {
    return read(relation, List.of(), compilation).all().columns();
  }

  /** Returns what a view demands of the rows of its table. */
  public static Expr condition(Relation relation, Compilation compilation) {
    List<Expr> conditions = new ArrayList<>();
    for (ViewDef view : relation.views()) {
      if (!view.text().isEmpty()) {
        Relation own = Relation.of(view.name(), relation.schema(), relation.table()).orElseThrow();
        Context context =
            new Context(compilation, ParsedSql.expression(view.text()), view.schema());
        conditions.add(Typing.condition(expression(own, view.parent(), context)));
      }
    }
    return Logic.all(conditions);
  }

  /** Binds the context's phrase, which may name the columns of a table that goes by some name. */
  public static Expr expression(Relation relation, TableName name, Context context) {
    return expression(scope(relation, List.of(name.namespace(), name.qualifier())), context);
  }

  /** Binds the context's phrase, which names no column. */
  public static Expr expression(Context context) {
    return expression(ColumnScope.EMPTY, context);
  }

  private static Expr expression(ColumnScope scope, Context context) {
    Expr expression = new ExprBinder(context, scope, List.of()).bind(context.phrase().node());
    if (expression.contains(Subquery.class::isInstance)) {
      throw SqlError.UNSUPPORTED.exception("A subquery is not allowed here.");
    }
    return Clauses.requirePlain(expression, "this place", false);
  }

  private static ColumnScope scope(Relation relation, List<String> range) {
    List<Field> fields = new ArrayList<>();
    String schema = Names.schema(relation.name().namespace());
    for (ColumnDef column : relation.columns()) {
      fields.add(
          new Field(
              range,
              column.family().toText(),
              column.family().equals(relation.table().defaultFamily()),
              Field.Reach.ANY,
              new ResultColumn(
                  column.name(),
                  column.type(),
                  column.nullable(),
                  schema,
                  relation.name().qualifier(),
                  column.name()),
              new Expr.Column(fields.size(), column.type(), column.name())));
    }
    Expr key = new Expr.Column(fields.size(), SqlType.VARBINARY, "key");
    fields.add(Field.of(range, ResultColumn.of("", key.type()), key).reached(Field.Reach.NONE));
    return new ColumnScope(fields);
  }
}
