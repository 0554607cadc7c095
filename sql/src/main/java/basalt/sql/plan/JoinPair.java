package basalt.sql.plan;

import basalt.sql.exec.JoinPlan;
import basalt.sql.exec.Plan;
import basalt.sql.exec.Role;
import basalt.sql.exec.Way;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Logic;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Chooses how to join two inputs: which to hold, and how to find its rows. */
record JoinPair(
    Lowered probe, Role probeRole, Lowered build, Role buildRole, List<Expr> conditions) {
  /** With so few rows to a key, trying them all costs less than sorting them. */
  private static final double FEW_ROWS = 16;

  /** Takes whether the first input's rows must come in their own order. */
  Lowered lower(double rows, boolean keepsOrder) {
    JoinPair swapped =
        new JoinPair(
            /* probe= */ build,
            /* probeRole= */ buildRole,
            /* build= */ probe,
            /* buildRole= */ probeRole,
            conditions);
    List<Way> own = ways();
    List<Way> other = swapped.ways();
    int gain = own.isEmpty() && other.isEmpty() ? 0 : Links.strength(other) - Links.strength(own);
    boolean swaps = !keepsOrder && (gain == 0 ? probe.rows() < build.rows() : gain > 0);
    return swaps ? swapped.operators(rows, false) : operators(rows, keepsOrder);
  }

  private Links links() {
    return Links.of(conditions, build::supplies, probe::supplies);
  }

  /** Returns none if the keys alone will do. */
  private List<Way> ways() {
    Links links = links();
    List<Way> ways = links.ways();
    double rowsPerKey =
        Math.min(
            build.rows() / build.distinct(links.held()),
            probe.rows() / probe.distinct(links.other()));
    int gain =
        Links.strength(ways) - Links.strength(List.of(Way.ofKeys(links.held(), links.other())));
    // One bound only halves the pairs, which is not worth losing the filter that keys give.
    return rowsPerKey > FEW_ROWS && gain > (links.held().isEmpty() ? 0 : 1) ? ways : List.of();
  }

  /** Guesses how many pairs of rows there are for each that has equal keys. */
  static double pairsPerMatch(Lowered left, List<Expr> ofLeft, Lowered right, List<Expr> ofRight) {
    double byOneKey =
        IntStream.range(0, ofLeft.size())
            .mapToDouble(
                i -> Math.max(left.distinct(ofLeft.get(i)), right.distinct(ofRight.get(i))))
            .max()
            .orElse(1);
    return Math.max(byOneKey, Math.min(left.distinct(ofLeft), right.distinct(ofRight)));
  }

  /**
   * Guesses how many rows an outer, semi or anti join gives, whose first input is the tested one.
   */
  double rows() {
    Links links = links();
    double pairs =
        probe.rows() * build.rows() / pairsPerMatch(probe, links.other(), build, links.held());
    double matchedShare = Math.min(1, build.distinct(links.held()) / probe.distinct(links.other()));
    return switch (probeRole) {
      case MATCHED -> probe.rows() * matchedShare;
      case UNMATCHED -> probe.rows() * Math.max(Selectivity.UNKNOWN, 1 - matchedShare);
      default ->
          Math.max(
              pairs,
              Math.max(
                  probeRole == Role.KEPT ? probe.rows() : 1,
                  buildRole == Role.KEPT ? build.rows() : 1));
    };
  }

  private Lowered operators(double rows, boolean keepsOrder) {
    Links links = links();
    Lowered both =
        new Lowered(
            probe.plan(),
            fields(probe.plan().width(), true),
            rows,
            probe.correlated() || build.correlated());
    boolean showsHeldOrder = keepsOrder || buildRole.isTested();
    Plan plan =
        JoinPlan.of(
            new JoinPlan.Side(
                probeRole == Role.UNSEEN ? probe.plan().unordered() : probe.plan(),
                probe.localize(links.other()),
                probeRole),
            new JoinPlan.Side(
                showsHeldOrder ? build.plan() : build.plan().unordered(),
                build.localize(links.held()),
                buildRole),
            Logic.all(both.localize(links.rest())),
            ways().stream().map(way -> way.map(build::localize, probe::localize)).toList());
    Map<Integer, Lowered.Field> shown =
        fields(probeRole == Role.UNSEEN ? 0 : probe.plan().width(), false);
    return new Lowered(plan, shown, rows, both.correlated()).with(plan, rows, conditions).derived();
  }

  private Map<Integer, Lowered.Field> fields(int buildOffset, boolean hasUnseen) {
    Map<Integer, Lowered.Field> fields =
        new HashMap<>(hasUnseen || probeRole != Role.UNSEEN ? probe.fields() : Map.of());
    if (hasUnseen || buildRole != Role.UNSEEN) {
      build
          .fields()
          .forEach(
              (position, field) ->
                  fields.put(position, field.at(buildOffset + field.column().index())));
    }
    return fields;
  }
}
