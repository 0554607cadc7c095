package basalt.sql.exec;

import basalt.sql.expr.Columns;
import basalt.sql.expr.Expr;
import basalt.sql.value.Value;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/** Rows that the statement spells out. */
public record ValuesPlan(int width, List<List<Expr>> rows) implements Plan {
  public boolean readsNothing() {
    for (List<Expr> row : rows) {
      for (Expr value : row) {
        if (value.contains(Subquery.class::isInstance)) {
          return false;
        }
      }
    }
    return true;
  }

  @Override
  public Rows open(Execution execution) {
    Iterator<List<Expr>> remaining = rows.iterator();
    Value[] values = new Value[width];
    return new Rows() {
      @Override
      public boolean next() {
        if (!remaining.hasNext()) {
          return false;
        }
        List<Expr> row = remaining.next();
        Arrays.setAll(values, column -> row.get(column).compile(execution).evaluate(Columns.NONE));
        return true;
      }

      @Override
      public Value get(int index) {
        return values[index];
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void explain(Explanation explanation) {
    explanation.add("VALUES", rows.stream().flatMap(List::stream).toList());
  }
}
