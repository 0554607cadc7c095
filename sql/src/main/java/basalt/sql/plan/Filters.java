package basalt.sql.plan;

import basalt.sql.access.TableRead;
import basalt.sql.exec.JoinPlan;
import basalt.sql.exec.LookupPlan;
import basalt.sql.exec.Plan;
import basalt.sql.exec.Subquery;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Chooses operators for conditions that involve other queries. */
final class Filters {
  private Filters() {}

  /** Returns the rows for which all conditions hold, with at least the needed columns. */
  static Lowered apply(Lowered input, List<Expr> conditions, BitSet needed) {
    List<Expr> plain = new ArrayList<>();
    List<Expr> correlated = new ArrayList<>();
    List<Subquery> joined = new ArrayList<>();
    for (Expr condition : conditions) {
      if (condition.isCorrelated()) {
        correlated.add(condition);
      } else if (condition instanceof Subquery in
          && in.kind() == Subquery.Kind.IN
          && in.query().slots().isEmpty()
          && joined.isEmpty()
          && in.operands().stream().anyMatch(input::leadsBy)) {
        joined.add(in);
      } else {
        plain.add(condition);
      }
    }
    Lowered rows = input.filter(plain);
    for (Subquery in : joined) {
      rows = join(rows, in);
    }
    if (correlated.isEmpty() || rows.correlated() || findsRows(rows, correlated)) {
      return rows.filter(correlated);
    }
    return lookUp(rows.narrow(Lowering.with(needed, correlated)), correlated);
  }

  /** As a join, IN reads only the rows whose keys the subquery gives. */
  private static Lowered join(Lowered input, Subquery in) {
    List<Expr> keys = input.localize(in.operands());
    List<Expr> listed =
        IntStream.range(0, keys.size())
            .<Expr>mapToObj(i -> Algebra.columnFor(keys.get(i), i))
            .toList();
    Plan plan =
        JoinPlan.of(
            new JoinPlan.Side(input.plan(), keys, false),
            new JoinPlan.Side(in.query().plan().group(listed, List.of()), listed, false),
            Expr.Constant.TRUE);
    return Lowering.unsearchable(input.with(plan, Math.sqrt(input.rows()), List.of()));
  }

  /** Whether each row of the enclosing query leads straight to its rows here. */
  private static boolean findsRows(Lowered input, List<Expr> conditions) {
    return input.plan() instanceof TableRead
        && conditions.stream()
            .filter(condition -> condition.is(Comparing.EQUAL))
            .map(Expr::operands)
            .anyMatch(
                sides ->
                    sides.stream().anyMatch(input::leadsBy)
                        && sides.stream().anyMatch(Expr::isInvariant));
  }

  private static Lowered lookUp(Lowered input, List<Expr> conditions) {
    List<Expr> keys = new ArrayList<>();
    List<Expr> sought = new ArrayList<>();
    List<Expr> rest = new ArrayList<>();
    for (Expr condition : conditions) {
      List<Expr> sides = condition.operands();
      int outer =
          !condition.is(Comparing.EQUAL)
              ? -1
              : sides.get(0).isInvariant() ? 0 : sides.get(1).isInvariant() ? 1 : -1;
      if (outer >= 0 && !sides.get(1 - outer).isCorrelated()) {
        keys.add(input.localize(sides.get(1 - outer)));
        sought.add(sides.get(outer));
      } else {
        rest.add(condition);
      }
    }
    Plan plan = new LookupPlan(input.plan(), keys, sought);
    return Lowering.unsearchable(input.with(plan, Math.sqrt(input.rows()), conditions))
        .filter(rest);
  }
}
