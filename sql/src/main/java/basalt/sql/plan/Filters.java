package basalt.sql.plan;

import basalt.sql.access.TableRead;
import basalt.sql.exec.LookupPlan;
import basalt.sql.exec.Plan;
import basalt.sql.exec.Way;
import basalt.sql.expr.Expr;
import java.util.BitSet;
import java.util.List;

/** Chooses operators for conditions that take values from an enclosing query. */
final class Filters {
  private Filters() {}

  /** Returns the rows for which all conditions hold, with at least the needed columns. */
  static Lowered apply(Lowered input, List<Expr> conditions, BitSet needed) {
    List<Expr> correlated = conditions.stream().filter(Expr::isCorrelated).toList();
    Lowered rows = input.filter(conditions.stream().filter(each -> !each.isCorrelated()).toList());
    Links links = Links.toOuterValues(correlated);
    if (correlated.isEmpty() || rows.correlated() || findsRows(rows, links.ways())) {
      return rows.filter(correlated);
    }
    Lowered held = rows.narrow(Lowering.with(needed, correlated));
    Plan plan =
        new LookupPlan(
            held.plan(),
            links.ways().stream().map(way -> way.map(held::localize, sought -> sought)).toList());
    return held.with(plan, held.rows() / held.distinct(links.held()), correlated)
        .derived()
        .filter(links.rest());
  }

  /** Whether each row of the enclosing query leads straight to its rows here. */
  private static boolean findsRows(Lowered input, List<Way> ways) {
    return input.plan() instanceof TableRead
        && ways.size() == 1
        && ways.get(0).held().stream().anyMatch(input::leadsBy);
  }
}
