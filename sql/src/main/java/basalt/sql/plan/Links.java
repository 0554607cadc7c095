package basalt.sql.plan;

import basalt.sql.exec.Way;
import basalt.sql.expr.Comparing;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Guards;
import basalt.sql.expr.Logic;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * The conditions between rows that are held and others, sorted by how they help to find matches.
 *
 * @param held with the other list, the two sides of each equality
 * @param rest the conditions that are not those
 */
record Links(
    List<Expr> held,
    List<Expr> other,
    List<Expr> rest,
    Predicate<Expr> isOfHeld,
    Predicate<Expr> isOfOther) {
  /** Each holds all rows once more. */
  private static final int MAX_WAYS = 16;

  /** A comparison with the held row's value on its left. */
  record Link(Expr held, Comparing comparing, Expr other) {}

  static Links of(List<Expr> conditions, Predicate<Expr> isOfHeld, Predicate<Expr> isOfOther) {
    Links links =
        new Links(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), isOfHeld, isOfOther);
    for (Expr condition : conditions) {
      Link link = links.read(condition).orElse(null);
      if (link != null && link.comparing == Comparing.EQUAL) {
        links.held.add(link.held);
        links.other.add(link.other);
      } else {
        links.rest.add(condition);
      }
    }
    return links;
  }

  /** For a subquery, whose own rows are the held ones. */
  static Links toOuterValues(List<Expr> conditions) {
    return of(conditions, side -> !side.isInvariant() && !side.isCorrelated(), Expr::isInvariant);
  }

  Optional<Link> read(Expr condition) {
    if (!(condition instanceof Expr.Call call && call.operation() instanceof Comparing comparing)
        || call.isVolatile()) {
      return Optional.empty();
    }
    if (isOfHeld.test(call.operand(0)) && isOfOther.test(call.operand(1))) {
      return Optional.of(new Link(call.operand(0), comparing, call.operand(1)));
    }
    return isOfHeld.test(call.operand(1)) && isOfOther.test(call.operand(0))
        ? Optional.of(new Link(call.operand(1), comparing.mirrored(), call.operand(0)))
        : Optional.empty();
  }

  /** Returns the ways that find the fewest rows, of which there is at least one. */
  List<Way> ways() {
    List<Way> best = List.of(way());
    for (Expr condition : rest) {
      if (condition.is(Logic.OR) && condition.operands().size() <= MAX_WAYS) {
        List<Way> branches =
            condition.operands().stream()
                .map(
                    branch ->
                        and(Logic.AND.split(branch).stream().filter(Guards::needsNone).toList())
                            .way())
                .toList();
        best = strength(branches) > strength(best) ? branches : best;
      }
    }
    return best;
  }

  private Links and(List<Expr> more) {
    Links added = of(Algebra.concat(more, rest), isOfHeld, isOfOther);
    added.held.addAll(0, held);
    added.other.addAll(0, other);
    return added;
  }

  /** Returns how narrow the widest of some ways is, where a key counts as three bounds. */
  static int strength(List<Way> ways) {
    return ways.stream()
        .mapToInt(
            way ->
                3 * way.held().size()
                    + (way.lower().isPresent() ? 1 : 0)
                    + (way.upper().isPresent() ? 1 : 0))
        .min()
        .orElse(0);
  }

  private Way way() {
    Map<Expr, List<Link>> ranges =
        rest.stream()
            .filter(Guards::needsNone)
            .flatMap(condition -> read(condition).stream())
            .filter(link -> link.comparing.ifLess != link.comparing.ifGreater)
            .collect(Collectors.groupingBy(Link::held, LinkedHashMap::new, Collectors.toList()));
    return ranges.entrySet().stream()
        .map(
            range ->
                new Way(
                    held,
                    other,
                    range.getKey(),
                    bound(range.getValue(), true),
                    bound(range.getValue(), false)))
        .max(Comparator.comparingInt(way -> strength(List.of(way))))
        .orElse(Way.ofKeys(held, other));
  }

  private static Optional<Way.Bound> bound(List<Link> links, boolean isLower) {
    return links.stream()
        .filter(link -> link.comparing.ifGreater == isLower)
        .findFirst()
        .map(link -> new Way.Bound(link.other, link.comparing.ifEqual));
  }
}
