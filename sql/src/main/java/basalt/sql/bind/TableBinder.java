package basalt.sql.bind;

import static java.util.Objects.requireNonNull;

import basalt.api.TableName;
import basalt.sql.access.ChangesPlan;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.ViewDef;
import basalt.sql.exec.Subquery;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Functions;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Typing;
import basalt.sql.plan.Algebra;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.syntax.Statement;
import basalt.sql.syntax.TableClauses;
import basalt.sql.value.Refusal;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Binds tables and views, and expressions of one table's row. */
public final class TableBinder {
  /** The function that gives the time at which a row was last upserted. */
  static final String ROW_TIME = "PHOENIX_ROW_TIMESTAMP";

  private TableBinder() {}

  /** Reads a table that a query names, with the clauses that follow it there. */
  static From read(Relation table, TableClauses clauses, List<String> range, Context context) {
    if (table.query().isPresent() && !clauses.isEmpty()) {
      throw SqlError.UNSUPPORTED.exception(
          "View %s is of a query, so it takes no dynamic columns or TABLESAMPLE.", table);
    }
    Relation relation = withDynamic(table, clauses.columns());
    if (table.query().isEmpty()
        && context.phrase().tokens().mentions(ROW_TIME)
        && table.columns().stream().noneMatch(table.table()::isRowTimestamp)) {
      relation = relation.with(List.of(ColumnDef.timeOf(table.table().marker(), ROW_TIME + "()")));
    }
    From from = read(relation, range, context.compilation());
    if (clauses.samplePercent().isEmpty()) {
      return from;
    }
    Expr percent =
        new Expr.Constant(
            new Value().setReal(clauses.samplePercent().getAsDouble()), SqlType.DOUBLE);
    Expr key = from.scope().hidden(Field.Reach.NONE, "TABLESAMPLE");
    return new From(
        from.rows().filter(Functions.call("$SAMPLED", List.of(key, percent))), from.scope());
  }

  /** Adds the columns that a statement declares for itself. It may repeat those of the table. */
  public static Relation withDynamic(Relation table, List<Statement.ColumnSpec> specs) {
    Relation relation = table;
    for (Statement.ColumnSpec spec : specs) {
      ColumnDef column = ColumnDef.cell(spec.name(), spec.type(), table.table().defaultFamily());
      if (table.schema().family(column.family()).isEmpty()) {
        throw Refusal.NO_FAMILY.exception("%s has no family %s.", table, column.family().toText());
      }
      Optional<ColumnDef> known =
          relation.columns().stream()
              .filter(other -> other.clashesWith(column) || other.cell().equals(column.cell()))
              .findFirst();
      if (known.isEmpty()) {
        relation = relation.with(List.of(column));
      } else if ((!known.get().isKey() && known.get().type().base() != column.type().base())
          || !known.get().name().equals(column.name())) {
        throw SqlError.AMBIGUOUS_COLUMN.exception(
            "%s has a column %s already, which is %s.",
            table, known.get().name(), known.get().type());
      }
    }
    return relation;
  }

  static From read(Relation relation, List<String> range, Compilation compilation) {
    Optional<ViewDef> view = relation.query();
    if (view.filter(ViewDef::isOfChanges).isPresent()) {
      return changes(relation, range, compilation);
    }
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

  private static From changes(Relation cdc, List<String> range, Compilation compilation) {
    Relation table = cdc.withParents().get(0);
    long start =
        Long.parseLong(requireNonNull(cdc.view().orElseThrow().properties().get(ViewDef.CDC)));
    List<ResultColumn> columns =
        Stream.concat(
                ChangesPlan.fieldsOf(table).stream()
                    .map(field -> ResultColumn.of(field.name(), field.type())),
                Stream.of(
                    ResultColumn.of("CDC JSON", SqlType.VARCHAR),
                    ResultColumn.of("", SqlType.DATE)))
            .toList();
    From all =
        From.of(
            Query.given(new ChangesPlan(table, start, Expr.Constant.NULL), columns, compilation),
            range);
    return new From(
        all.rows(),
        new ColumnScope(
            all.scope().fields().stream()
                .map(field -> field.name().isEmpty() ? field.reached(Field.Reach.FUNCTION) : field)
                .toList()));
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
        Relation own = relation.other(view);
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
    for (int i = 0; i < relation.columns().size(); i++) {
      ColumnDef column = relation.columns().get(i);
      if (relation.tenantColumn().filter(column::equals).isPresent()) {
        continue;
      }
      fields.add(
          new Field(
              range,
              column.family().toText(),
              column.family().equals(relation.table().defaultFamily()),
              column.isTimeOfCell() ? Field.Reach.FUNCTION : Field.Reach.ANY,
              new ResultColumn(
                  column.name(),
                  column.type(),
                  column.nullable(),
                  schema,
                  relation.name().qualifier(),
                  column.name()),
              new Expr.Column(i, column.type(), column.name())));
    }
    Expr key = new Expr.Column(relation.columns().size(), SqlType.VARBINARY, "key");
    fields.add(Field.of(range, ResultColumn.of("", key.type()), key).reached(Field.Reach.NONE));
    relation.columns().stream()
        .filter(relation.table()::isRowTimestamp)
        .forEach(
            column -> {
              Expr time =
                  Typing.cast(
                      new Expr.Column(
                          relation.columns().indexOf(column), column.type(), column.name()),
                      SqlType.DATE);
              fields.add(
                  Field.of(range, ResultColumn.of("", time.type()), time)
                      .reached(Field.Reach.FUNCTION));
            });
    return new ColumnScope(fields);
  }
}
