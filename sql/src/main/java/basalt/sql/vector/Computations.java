package basalt.sql.vector;

import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Conversion;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.value.DataType;
import basalt.sql.value.Decimals;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Compiles expressions for batches. The common operators on numbers have loops of their own. Where
 * one cannot be sure of its result, as near an overflow, the rows are computed one by one.
 */
final class Computations {
  private final Environment environment;
  private final long maxBytes;

  /** So that what several expressions share is computed once for a batch. */
  private final Map<Expr, Computation> compiled = new HashMap<>();

  /** Takes the size past which the results of an expression are {@link Projection.TooLarge}. */
  Computations(Environment environment, long maxBytes) {
    this.maxBytes = maxBytes;
    this.environment = environment;
  }

  Computation of(Expr expression) {
    if (expression instanceof Expr.Column column) {
      return rows -> rows.column(column.index());
    }
    if (expression.isVolatile()) {
      return byRows(expression);
    }
    Computation known = compiled.get(expression);
    if (known == null) {
      known = expression.isInvariant() ? repeated(expression) : new Remembered(compile(expression));
      compiled.put(expression, known);
    }
    return known;
  }

  /** Most loops never need it, so it is compiled late. */
  Computation byRows(Expr expression) {
    return new Computation() {
      private @Nullable Computation compiledLate;

      @Override
      public Vector apply(Batch rows) {
        compiledLate =
            compiledLate == null ? new RowByRow(expression, environment, maxBytes) : compiledLate;
        return compiledLate.apply(rows);
      }
    };
  }

  Supplier<Value> invariant(Expr expression) {
    Evaluator evaluator = expression.compile(environment);
    return () -> evaluator.evaluate(Columns.NONE);
  }

  private Computation repeated(Expr expression) {
    Supplier<Value> value = invariant(expression);
    return rows -> Vector.repeat(value.get(), rows.size());
  }

  private Computation compile(Expr expression) {
    if (!(expression instanceof Expr.Call call)) {
      return byRows(expression);
    }
    if (call.operation() instanceof Conversion && changesNoValue(call)) {
      return of(call.operand(0));
    }
    if (call.is(Logic.CASE)) {
      return choice(call);
    }
    if (call.is(Arithmetic.DIVIDE)
        && call.type().family() == DataType.Family.DECIMAL
        && call.operand(1) instanceof Expr.Constant divisor
        && dividesEvenly(divisor.value())) {
      Value reciprocal =
          new Value()
              .setDecimal(BigDecimal.ONE.divide(divisor.value().toDecimal(), Decimals.CONTEXT));
      return of(
          Arithmetic.MULTIPLY.call(
              call.type(), call.operand(0), new Expr.Constant(reciprocal, call.type())));
    }
    if (call.operation() instanceof Arithmetic arithmetic) {
      Computation first = of(call.operand(0));
      Computation second = of(call.operand(1));
      Computation otherwise = byRows(call);
      return rows -> {
        Vector result =
            first.apply(rows) instanceof Numbers left && second.apply(rows) instanceof Numbers right
                ? NumberLoops.compute(arithmetic, left, right)
                : null;
        return result == null ? otherwise.apply(rows) : result;
      };
    }
    return byRows(call);
  }

  /** Whether a quotient by it has only a few more places, as one by 2 or 100 has. */
  private static boolean dividesEvenly(Value divisor) {
    return divisor.kind == Value.Kind.EXACT
        && divisor.number != 0
        && Decimals.powerOfTen(6) % divisor.number == 0;
  }

  private static boolean changesNoValue(Expr.Call conversion) {
    SqlType from = conversion.operand(0).type();
    SqlType to = conversion.type();
    return (to.equals(SqlType.VARCHAR) && from.family() == DataType.Family.TEXT)
        || (to.equals(SqlType.BIGINT) && from.family() == DataType.Family.INTEGER)
        || (to.equals(SqlType.DECIMAL)
            && (from.family() == DataType.Family.INTEGER
                || from.family() == DataType.Family.DECIMAL));
  }

  /** Each branch is computed only for the rows that take it. */
  private Computation choice(Expr.Call call) {
    List<Expr> operands = call.operands();
    List<Selections.Test> conditions = new ArrayList<>();
    List<Computation> results = new ArrayList<>();
    for (int i = 0; i < operands.size(); i += 2) {
      boolean isLast = i + 1 == operands.size();
      conditions.add(new Selections(this).of(isLast ? Expr.Constant.TRUE : operands.get(i)));
      results.add(of(operands.get(isLast ? i : i + 1)));
    }
    return rows -> {
      List<Vector> parts = new ArrayList<>();
      int[] places = new int[rows.size()];
      int[] left = Positions.range(0, rows.size());
      for (int branch = 0; left.length > 0; branch++) {
        Batch undecided = rows.keep(left);
        int[] taken = conditions.get(branch).select(undecided);
        if (taken.length > 0) {
          parts.add(results.get(branch).apply(undecided.keep(taken)).compact());
          for (int i = 0; i < taken.length; i++) {
            places[left[taken[i]]] = rows.size() - left.length + i;
          }
          left = Positions.pick(left, Positions.others(taken, left.length));
        }
      }
      return Vectors.concat(parts).pick(places);
    };
  }

  private static final class Remembered implements Computation {
    private final Computation computation;
    private @Nullable Batch lastRows;
    private @Nullable Vector lastResult;

    Remembered(Computation computation) {
      this.computation = computation;
    }

    @Override
    public Vector apply(Batch rows) {
      if (lastResult == null || !rows.equals(lastRows)) {
        lastResult = computation.apply(rows);
        lastRows = rows;
      }
      return lastResult;
    }
  }
}
