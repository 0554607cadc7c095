package basalt.sql.exec;

import basalt.sql.expr.Columns;
import basalt.sql.value.Value;
import java.util.List;

/**
 * The rows that may match the values of an enclosing query. The input is read once for the whole
 * statement, so that a correlated subquery costs what a join would.
 */
public record LookupPlan(Plan input, List<Way> ways) implements Plan {
  @Override
  public int width() {
    return input.width();
  }

  @Override
  public Rows open(Execution execution) {
    HeldRows held =
        execution.state(
            this,
            HeldRows.class,
            () -> new HeldRows(execution.rows(input), width(), ways, false, execution));
    HeldRows.Search search = held.new Search();
    search.start(Columns.NONE);
    return new Rows() {
      @Override
      public boolean next() {
        return search.next();
      }

      @Override
      public Value get(int index) {
        return search.get(index);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void explain(Explanation explanation) {
    String keys = Way.describe(ways);
    explanation.add(
        "READ ONCE" + (keys.isEmpty() ? "" : ", AND LOOK UP BY " + keys), List.of(), input);
  }
}
