package basalt.sql.exec;

import basalt.sql.expr.Comparing;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.Arrays;
import java.util.List;

/**
 * A query within an expression.
 *
 * @param operands a value for each of the query's slots, and then the row that is compared
 * @param comparing for ANY
 */
public record Subquery(
    Kind kind, Query query, List<Expr> operands, Comparing comparing, SqlType type)
    implements Expr {
  /** What is made of the query's rows. */
  public enum Kind {
    SCALAR,
    EXISTS,
    IN,
    /** A comparison other than equality holds for some row. */
    ANY
  }

  /** A plan, and the slots through which it sees the enclosing query. */
  public static final class Query {
    private final int number;
    private final Plan plan;
    private final List<Expr.Slot> slots;

    public Query(int number, Plan plan, List<Expr.Slot> slots) {
      this.number = number;
      this.plan = plan;
      this.slots = List.copyOf(slots);
    }

    public Plan plan() {
      return plan;
    }

    public List<Expr.Slot> slots() {
      return slots;
    }

    @Override
    public String toString() {
      return "SUBQUERY " + number;
    }
  }

  @Override
  public Expr withOperands(List<Expr> newOperands) {
    return new Subquery(kind, query, newOperands, comparing, type);
  }

  @Override
  public Evaluator compile(Environment environment) {
    if (!(environment instanceof Execution execution)) {
      throw SqlError.INVALID.exception("A subquery is not allowed here.");
    }
    Evaluator[] evaluators = Evaluator.compile(operands, environment);
    SubqueryRuns runs =
        execution.state(query, SubqueryRuns.class, () -> new SubqueryRuns(this, execution));
    Value[] values = new Value[evaluators.length];
    return row -> {
      Arrays.setAll(values, i -> evaluators[i].evaluate(row));
      return runs.answer(values);
    };
  }

  @Override
  public String toString() {
    List<Expr> compared = operands.subList(query.slots.size(), operands.size());
    return switch (kind) {
      case SCALAR -> query.toString();
      case EXISTS -> "EXISTS " + query;
      case IN -> "(" + Expr.list(compared) + ") IN " + query;
      case ANY -> Expr.list(compared) + " " + comparing + " ANY " + query;
    };
  }
}
