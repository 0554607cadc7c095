package basalt.sql.exec;

import basalt.sql.expr.Columns;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.value.SqlError;
import basalt.sql.value.Value;
import java.util.List;

/** OFFSET and LIMIT. Each is the same for all rows, and NULL if it is not given. */
public record RowLimit(Expr offset, Expr limit) {
  public static final RowLimit NONE = new RowLimit(Expr.Constant.NULL, Expr.Constant.NULL);

  /** Returns a cut that keeps so many rows, where the largest long is all. */
  public static RowLimit first(long rows) {
    return rows == Long.MAX_VALUE ? NONE : new RowLimit(Expr.Constant.NULL, Expr.of(rows));
  }

  /** Returns how many rows of the input can matter, or the largest long. */
  public long end(Environment environment) {
    long end = count(offset, environment, 0) + count(limit, environment, Long.MAX_VALUE);
    return end < 0 ? Long.MAX_VALUE : end;
  }

  private static long count(Expr expression, Environment environment, long otherwise) {
    Value count = expression.compile(environment).evaluate(Columns.NONE);
    if (count.isNull()) {
      return otherwise;
    }
    if (count.number < 0) {
      throw SqlError.BAD_VALUE.exception("LIMIT and OFFSET cannot be %s.", count);
    }
    return count.number;
  }

  public Plan apply(Plan input) {
    return equals(NONE) ? input : new CutPlan(input, this);
  }

  private record CutPlan(Plan input, RowLimit cut) implements Plan {
    @Override
    public int width() {
      return input.width();
    }

    @Override
    public Rows open(Execution execution) {
      long start = count(cut.offset, execution, 0);
      long end = cut.end(execution);
      return new ForwardingRows(execution.rows(input)) {
        private long position;

        @Override
        public boolean next() {
          while (position < end && input.next()) {
            if (position++ >= start) {
              return true;
            }
            execution.tick();
          }
          return false;
        }
      };
    }

    @Override
    public void explain(Explanation explanation) {
      explanation.add(
          ((cut.limit.equals(Expr.Constant.NULL) ? "" : "LIMIT " + cut.limit)
                  + (cut.offset.equals(Expr.Constant.NULL) ? "" : " OFFSET " + cut.offset))
              .strip(),
          List.of(),
          input);
    }
  }
}
