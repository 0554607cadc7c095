package basalt.sql.bind;

import basalt.sql.catalog.IndexDef;
import basalt.sql.catalog.Relation;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Ordering;
import basalt.sql.expr.Typing;
import basalt.sql.plan.Algebra;
import basalt.sql.syntax.ParsedSql;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;

/**
 * {@code OFFSET (columns) = (values)}: the rows that come after a key of the table or of an index.
 *
 * @param order that of the key
 */
record KeyOffset(Expr condition, List<Ordering> order) {
  static KeyOffset bind(ParsedSql phrase, From from, Context context) {
    List<Relation> relations = context.compilation().relations();
    if (relations.size() != 1
        || from.scope().fields().stream().filter(field -> field.reach() == Field.Reach.NONE).count()
            != 1) {
      throw notAllowed();
    }
    if (!(phrase.node() instanceof SqlCall call) || call.getKind() != SqlKind.EQUALS) {
      throw SqlError.SYNTAX.exception("OFFSET takes a number, or (columns) = (values).");
    }
    ExprBinder binder = new ExprBinder(context, from.scope(), List.of());
    List<Expr> columns = binder.row(call.operand(0));
    List<Expr> values = binder.row(call.operand(1));
    Relation relation = relations.get(0);
    List<Ordering> order =
        keysOf(relation)
            .filter(key -> Ordering.keys(key).equals(columns))
            .findFirst()
            .filter(
                key -> values.size() == key.size() && values.stream().allMatch(Expr::isInvariant))
            .orElseThrow(
                () ->
                    Refusal.OFFSET_NOT_A_KEY.exception(
                        "OFFSET needs the whole key of %s or of one of its indexes, and a constant"
                            + " for each column.",
                        relation));
    return new KeyOffset(after(order, values), order);
  }

  static SqlFailure notAllowed() {
    return Refusal.OFFSET_NOT_ALLOWED.exception(
        "An OFFSET by key goes only with a query of one table that has no groups, and is in that"
            + " key's order.");
  }

  private static Stream<List<Ordering>> keysOf(Relation relation) {
    List<IndexDef.Part> own =
        relation.key().fields().stream()
            .filter(relation.visibleColumns()::contains)
            .map(field -> new IndexDef.Part(field, false, field.descending()))
            .toList();
    Stream<List<IndexDef.Part>> ofIndexes =
        relation.withParents().stream()
            .flatMap(owner -> IndexDef.allOn(owner).stream())
            .map(IndexDef::keyAsTable);
    return Stream.concat(Stream.of(own), ofIndexes)
        .map(
            key ->
                key.stream()
                    .map(
                        part ->
                            new Ordering(
                                new Expr.Column(
                                    relation.columns().indexOf(part.column()),
                                    part.column().type(),
                                    part.column().name()),
                                part.descending(),
                                false))
                    .toList());
  }

  /** NULL comes first in both directions. */
  private static Expr after(List<Ordering> order, List<Expr> values) {
    List<Expr> ways = new ArrayList<>();
    List<Expr> equal = new ArrayList<>();
    for (int i = 0; i < order.size(); i++) {
      Expr column = order.get(i).key();
      Expr value = values.get(i);
      Expr isLater =
          Logic.OR.join(
              List.of(
                  Typing.compare(
                      order.get(i).descending() ? Comparing.LESS : Comparing.GREATER,
                      column,
                      value),
                  Logic.all(List.of(Logic.IS_NULL.test(value), Logic.IS_NOT_NULL.test(column)))));
      ways.add(Logic.all(Algebra.concat(equal, List.of(isLater))));
      equal.add(Typing.same(column, value));
    }
    return Logic.OR.join(ways);
  }
}
