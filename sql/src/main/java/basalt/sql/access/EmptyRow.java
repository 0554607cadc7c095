package basalt.sql.access;

import basalt.api.Bytes;
import basalt.api.Row;
import basalt.sql.catalog.Relation;
import basalt.sql.expr.Aggregate;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.region.StoredRow;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;

/**
 * A row that has no cell in the columns that a query reads. Other clients need not write SQL's
 * marker, so finding such rows takes a walk through the keys of every family. Most filters and
 * totals ignore them anyway.
 */
record EmptyRow(Relation table) {
  /**
   * Whether such a row could change the result.
   *
   * @param totals the aggregates, if the result is nothing else
   */
  boolean canMatter(Expr filter, List<Aggregate> totals) {
    return Logic.AND.split(filter).stream().noneMatch(part -> gives(part, value -> !value.isTrue()))
        && (totals.isEmpty()
            || !totals.stream().allMatch(total -> gives(total.argument(), Value::isNull)));
  }

  /** Whether an expression has one value in all such rows, which passes the test. */
  private boolean gives(Expr expression, Predicate<Value> test) {
    BitSet used = Expr.columnsOf(List.of(expression));
    if (expression.isVolatile()
        || used.length() > table.columns().size()
        || used.stream().anyMatch(position -> table.columns().get(position).isKey())) {
      return false;
    }
    StoredRow row =
        new StoredRow(table.columns(), table.key(), used).pointAt(new Row(Bytes.EMPTY, List.of()));
    try {
      return test.test(expression.compile(Environment.NONE).evaluate(row));
    } catch (SqlFailure e) {
      // The query fails only if there is such a row.
      return false;
    }
  }
}
