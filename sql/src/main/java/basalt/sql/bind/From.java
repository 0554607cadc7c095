package basalt.sql.bind;

import basalt.api.TableName;
import basalt.sql.catalog.Names;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Typing;
import basalt.sql.plan.Algebra;
import basalt.sql.syntax.TableClauses;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** The rows of a FROM clause, and the columns that it lets a query name. */
record From(Algebra rows, ColumnScope scope) {
  /** Planning takes time by the cube of this. */
  private static final int MAX_JOINED = 100;

  static From bind(@Nullable SqlNode node, Context context) {
    if (node == null) {
      return new From(context.compilation().planner.values(List.of(List.of())), ColumnScope.EMPTY);
    }
    if (node instanceof SqlJoin join) {
      From from = context.compilation().nested(1, () -> join(join, context));
      context.compilation().spend(from.rows.width());
      return from;
    }
    if (node instanceof SqlCall call && call.getKind() == SqlKind.AS) {
      List<String> names = QueryBinder.names(call.getOperandList().subList(1, call.operandCount()));
      return single(call.operand(0), call.operand(1), names.subList(1, names.size()), context);
    }
    return single(node, null, List.of(), context);
  }

  /** Takes the alias, if there is one, and any new names for the columns. */
  private static From single(
      SqlNode node, @Nullable SqlIdentifier otherName, List<String> columns, Context context) {
    List<String> alias = otherName == null ? List.of() : otherName.names;
    SqlIdentifier last = otherName == null && node instanceof SqlIdentifier own ? own : otherName;
    TableClauses clauses = last == null ? TableClauses.NONE : context.phrase().clausesAfter(last);
    if (!(node instanceof SqlIdentifier identifier)) {
      requireNone(clauses);
      return of(QueryBinder.part(node, context).renamed(columns), alias);
    }
    Optional<Context.Named> named =
        identifier.isSimple() ? context.find(identifier.getSimple()) : Optional.empty();
    if (named.isPresent()) {
      requireNone(clauses);
      Query query = bind(named.get(), context);
      return of(
          query.renamed(named.get().columns()).renamed(columns),
          alias.isEmpty() ? identifier.names : alias);
    }
    TableName name = Names.table(identifier.names, context.schema());
    List<String> range = alias.isEmpty() ? List.of(name.namespace(), name.qualifier()) : alias;
    Compilation compilation = context.compilation();
    Optional<Query> listing =
        SystemTables.find(name, compilation)
            .or(
                () ->
                    compilation.find(name).isPresent()
                        ? Optional.empty()
                        : IndexTables.find(name, compilation));
    listing.ifPresent(any -> requireNone(clauses));
    From table =
        listing
            .map(query -> of(query, range))
            .orElseGet(() -> TableBinder.read(compilation.relation(name), clauses, range, context));
    return columns.isEmpty() ? table : of(table.all().renamed(columns), range);
  }

  private static Query bind(Context.Named named, Context context) {
    if (named.within() != null) {
      return named.within().latestRows(context);
    }
    // The values that a subquery depends on must all pass through its own slots.
    Context own =
        Objects.equals(named.context().outer(), context.outer())
            ? named.context()
            : named.context().within(null);
    return named.isRecursive() ? Recursion.bind(named, own) : QueryBinder.part(named.query(), own);
  }

  private static void requireNone(TableClauses clauses) {
    if (!clauses.isEmpty()) {
      throw SqlError.UNSUPPORTED.exception(
          "Dynamic columns and TABLESAMPLE go only with a stored table.");
    }
  }

  static From of(Query query, List<String> range) {
    return new From(query.rows(), query.scope(range));
  }

  /** Returns {@code SELECT *} of it. */
  Query all() {
    List<Field> fields = scope.fields().stream().filter(field -> field.isIn(List.of())).toList();
    return new Query(
        rows.project(fields.stream().map(Field::value).toList()),
        fields.stream().map(Field::description).toList());
  }

  private static From join(SqlJoin join, Context context) {
    JoinType type = join.getJoinType();
    if (!Set.of(
            JoinType.INNER,
            JoinType.COMMA,
            JoinType.CROSS,
            JoinType.LEFT,
            JoinType.RIGHT,
            JoinType.FULL)
        .contains(type)) {
      throw SqlError.UNSUPPORTED.exception("Basalt has no %s.", type);
    }
    if (tablesIn(join) > MAX_JOINED) {
      throw SqlError.LIMIT.exception("One FROM may join at most %d tables.", MAX_JOINED);
    }
    boolean keepsLeft = type.generatesNullsOnRight();
    boolean keepsRight = type.generatesNullsOnLeft();
    From left = bind(join.getLeft(), context);
    From right = bind(join.getRight(), context);
    ColumnScope leftScope = left.joined(0, keepsRight);
    ColumnScope rightScope = right.joined(left.rows.width(), keepsLeft);
    List<Field> fields = new ArrayList<>(leftScope.fields());
    fields.addAll(rightScope.fields());
    List<Expr> conditions = new ArrayList<>();
    if (join.getConditionType() == JoinConditionType.ON) {
      conditions.add(
          Clauses.requirePlain(
              new ExprBinder(context, new ColumnScope(fields), List.of())
                  .condition(join.getCondition()),
              "ON",
              false));
    }
    for (String name : sharedNames(join, leftScope, rightScope)) {
      Field first =
          leftScope.field(List.of(name)).orElseThrow(() -> leftScope.missing(List.of(name)));
      Field second =
          rightScope.field(List.of(name)).orElseThrow(() -> rightScope.missing(List.of(name)));
      fields.replaceAll(
          field ->
              field.equals(first) || field.equals(second)
                  ? field.reached(Field.Reach.QUALIFIED)
                  : field);
      Expr merged =
          !keepsRight
              ? first.value()
              : keepsLeft
                  ? Conditionals.coalesce(List.of(first.value(), second.value()))
                  : second.value();
      fields.add(
          conditions.size(), Field.of(List.of(), ResultColumn.of(name, merged.type()), merged));
      conditions.add(Typing.compare(Comparing.EQUAL, first.value(), second.value()));
    }
    return new From(
        left.rows.join(keepsLeft, right.rows, keepsRight, Logic.all(conditions)),
        new ColumnScope(fields));
  }

  private static int tablesIn(SqlNode node) {
    return node instanceof SqlJoin join ? tablesIn(join.getLeft()) + tablesIn(join.getRight()) : 1;
  }

  private ColumnScope joined(int offset, boolean mayBeMissing) {
    return new ColumnScope(
        scope.fields().stream().map(field -> field.joined(offset, mayBeMissing)).toList());
  }

  private static List<String> sharedNames(SqlJoin join, ColumnScope left, ColumnScope right) {
    if (join.getCondition() instanceof SqlNodeList using) {
      return QueryBinder.names(using).stream().distinct().toList();
    }
    return left.fields().stream()
        .filter(
            field ->
                join.isNatural()
                    && field.isIn(List.of())
                    && right.field(List.of(field.name())).isPresent())
        .map(Field::name)
        .toList();
  }
}
