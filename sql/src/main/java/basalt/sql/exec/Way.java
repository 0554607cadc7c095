package basalt.sql.exec;

import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A way to find the held rows that may match another row. A condition with an OR has several.
 *
 * @param held of a held row; each must equal one that is sought
 * @param ranged of a held row, if there is a bound; it must lie between them
 */
public record Way(
    List<Expr> held, List<Expr> sought, Expr ranged, Optional<Bound> lower, Optional<Bound> upper) {
  /** A value of the other row. */
  public record Bound(Expr value, boolean isIncluded) {
    Bound map(UnaryOperator<Expr> change) {
      return new Bound(change.apply(value), isIncluded);
    }
  }

  public static Way ofKeys(List<Expr> held, List<Expr> sought) {
    return new Way(held, sought, Expr.Constant.NULL, Optional.empty(), Optional.empty());
  }

  public boolean hasRange() {
    return lower.isPresent() || upper.isPresent();
  }

  public Way map(UnaryOperator<Expr> ofHeld, UnaryOperator<Expr> ofOther) {
    return new Way(
        held.stream().map(ofHeld).toList(),
        sought.stream().map(ofOther).toList(),
        ofHeld.apply(ranged),
        lower.map(bound -> bound.map(ofOther)),
        upper.map(bound -> bound.map(ofOther)));
  }

  /** Returns the order of other rows in which their matches come in the order of the held rows. */
  List<Ordering> order() {
    return Stream.concat(sought.stream(), lower.or(() -> upper).map(Bound::value).stream())
        .map(Ordering::ascending)
        .toList();
  }

  static String describe(List<Way> ways) {
    return ways.stream()
        .map(
            way ->
                Expr.list(
                    way.hasRange()
                        ? Stream.concat(way.held.stream(), Stream.of(way.ranged)).toList()
                        : way.held))
        .collect(Collectors.joining(" OR BY "));
  }
}
