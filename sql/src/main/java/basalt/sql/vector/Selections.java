package basalt.sql.vector;

import basalt.sql.expr.Comparing;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import basalt.sql.value.DataType;
import basalt.sql.value.Value;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Compiles conditions for batches. As for a row, a part is tested only where it can matter. */
public final class Selections {
  /** A compiled condition. One thread at a time. */
  @FunctionalInterface
  public interface Test {
    /** Takes one row or more, and returns in order the positions of those for which it is true. */
    int[] select(Batch rows);
  }

  private final Computations values;

  Selections(Computations values) {
    this.values = values;
  }

  public static Test compile(Expr condition, Environment environment) {
    return new Selections(new Computations(environment, Long.MAX_VALUE)).of(condition);
  }

  /** Returns what keeps the rows for which a condition is true, which may be none. */
  public static UnaryOperator<Batch> filter(Expr condition, Environment environment) {
    List<Test> tests =
        Logic.AND.split(condition).stream().map(part -> compile(part, environment)).toList();
    return rows -> {
      Batch kept = rows;
      for (int i = 0; i < tests.size() && kept.size() > 0; i++) {
        kept = kept.keep(tests.get(i).select(kept));
      }
      return kept;
    };
  }

  Test of(Expr condition) {
    if (condition.isInvariant()) {
      Supplier<Value> truth = values.invariant(condition);
      return rows -> truth.get().isTrue() ? Positions.range(0, rows.size()) : Positions.NONE;
    }
    if (condition.is(Logic.AND) || condition.is(Logic.OR)) {
      return connected(
          condition.operands().stream().map(this::of).toList(), condition.is(Logic.AND));
    }
    Computation truths =
        condition instanceof Expr.Column ? values.of(condition) : values.byRows(condition);
    Test byRows = rows -> selectTrue(truths.apply(rows));
    if (condition instanceof Expr.Call call
        && call.operation() instanceof Comparing comparing
        && !call.isVolatile()
        && call.operands().stream().allMatch(Selections::hasFixedSize)) {
      return call.operand(0).isInvariant()
          ? comparison(call.operand(1), comparing.mirrored(), call.operand(0), byRows)
          : comparison(call.operand(0), comparing, call.operand(1), byRows);
    }
    return byRows;
  }

  private static boolean hasFixedSize(Expr operand) {
    return operand.type().family().isNumber() || operand.type().family() == DataType.Family.MOMENT;
  }

  private static int[] selectTrue(Vector truths) {
    return truths instanceof Numbers numbers
        ? NumberLoops.selectTrue(numbers)
        : IntStream.range(0, truths.size())
            .filter(row -> truths.get(row, new Value()).isTrue())
            .toArray();
  }

  private static Test connected(List<Test> parts, boolean needsAll) {
    return rows -> {
      int[] undecided = Positions.range(0, rows.size());
      for (int i = 0; i < parts.size() && undecided.length > 0; i++) {
        int[] passed = parts.get(i).select(rows.keep(undecided));
        undecided =
            Positions.pick(
                undecided, needsAll ? passed : Positions.others(passed, undecided.length));
      }
      return needsAll ? undecided : Positions.others(undecided, rows.size());
    };
  }

  private Test comparison(Expr left, Comparing comparing, Expr right, Test otherwise) {
    Computation first = values.of(left);
    Computation second = values.of(right);
    Supplier<Value> bound = right.isInvariant() ? values.invariant(right) : null;
    return rows -> {
      int[] passed = null;
      if (first.apply(rows) instanceof Numbers numbers) {
        if (bound != null) {
          passed = NumberLoops.select(numbers, comparing, bound.get());
        } else if (second.apply(rows) instanceof Numbers others) {
          passed = NumberLoops.select(numbers, comparing, others);
        }
      }
      return passed == null ? otherwise.select(rows) : passed;
    };
  }
}
