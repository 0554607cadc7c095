package basalt.sql.plan;

import static java.util.Objects.requireNonNull;

import basalt.sql.expr.Comparing;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Guards;
import basalt.sql.expr.Logic;
import basalt.sql.expr.Membership;
import basalt.sql.expr.Portable;
import basalt.sql.value.SqlFailure;
import basalt.sql.vector.Batch;
import basalt.sql.vector.Selections;
import basalt.sql.vector.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Guesses what share of some rows passes conditions: by trying them on a sample, where it can. */
record Selectivity(Lowered input) {
  static final double UNKNOWN = 0.3;

  /** Fewer rows of a sample than this tell only that the share is small. */
  private static final int TELLING_ROWS = 4;

  /** Rows that pass may lie together between two runs of the sample. This is half of a run. */
  private static final double UNSEEN_ROWS = 8;

  double of(List<Expr> conditions) {
    Map<Boolean, List<Expr>> parts =
        conditions.stream().collect(Collectors.partitioningBy(this::canBeTried));
    List<Expr> tried = requireNonNull(parts.get(true));
    return byForm(requireNonNull(parts.get(false))) * (tried.isEmpty() ? 1 : bySample(tried));
  }

  private boolean canBeTried(Expr condition) {
    BitSet columns = Expr.columnsOf(List.of(condition));
    return !columns.isEmpty()
        && columns.stream().allMatch(position -> input.field(position).sample() != null)
        && !condition.contains(Expr.Slot.class::isInstance)
        && Guards.needsNone(condition);
  }

  private double bySample(List<Expr> conditions) {
    Expr all = Logic.all(conditions);
    List<Integer> positions = Expr.columnsOf(conditions).stream().boxed().toList();
    Vector[] columns =
        positions.stream().map(position -> input.field(position).sample()).toArray(Vector[]::new);
    Expr ofSample =
        all.mapColumns(
            column -> input.field(column.index()).column().at(positions.indexOf(column.index())));
    int size = columns[0].size();
    try {
      int passed =
          Selections.filter(Portable.fold(ofSample, Environment.NONE), Environment.NONE)
              .apply(Batch.of(size, columns))
              .size();
      return passed >= TELLING_ROWS
          ? (double) passed / size
          : Math.min((passed + UNSEEN_ROWS) / size, byForm(conditions));
    } catch (SqlFailure e) {
      return byForm(conditions);
    }
  }

  private double byForm(List<Expr> conditions) {
    return conditions.stream().mapToDouble(this::byForm).reduce(1, (left, right) -> left * right);
  }

  private double byForm(Expr condition) {
    if (condition.isConstant()
        && Portable.fold(condition, Environment.NONE) instanceof Expr.Constant truth) {
      return truth.value().isTrue() ? 1 : 0;
    }
    if (condition.is(Comparing.EQUAL)) {
      return 1 / condition.operands().stream().mapToDouble(input::distinct).max().orElseThrow();
    }
    if (condition.is(Membership.IN)) {
      return Math.min(
          1, Membership.listed(condition).size() / input.distinct(Membership.sought(condition)));
    }
    if (condition.is(Logic.OR)) {
      return Math.min(
          1,
          condition.operands().stream().mapToDouble(part -> byForm(Logic.AND.split(part))).sum());
    }
    return condition.is(Comparing.NOT_EQUAL) || condition.is(Logic.IS_NOT_NULL)
        ? 1 - UNKNOWN / 3
        : UNKNOWN;
  }
}
