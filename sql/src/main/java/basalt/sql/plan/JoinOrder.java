package basalt.sql.plan;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Finds the order of inner joins that makes and holds the fewest rows. For a few inputs it tries
 * every tree. For more it keeps joining the two trees that cost the least.
 */
final class JoinOrder {
  private static final int MAX_SEARCHED = 9;

  /** Holding a row costs as much as making this many. */
  private static final double HOLDING_COST = 3;

  private static final double PROBING_COST = 0.1;

  /** A guess that is too low does the most harm where all pairs are compared. */
  private static final double PAIR_COST = 4;

  /** An input if it has no halves, or else the join of those. */
  record Tree(BitSet inputs, List<Tree> halves, double rows, double cost) {}

  /**
   * The equalities between two inputs.
   *
   * @param classes those that say that the same values are equal have the same class
   * @param ofFirst with the other, how many different keys each side has
   */
  record Edge(int first, int second, List<Integer> classes, double ofFirst, double ofSecond) {}

  /** Any other condition, and whether it finds matches without comparing all pairs. */
  record Test(BitSet inputs, double selectivity, boolean findsMatches) {}

  private final List<Double> rows;
  private final List<Edge> edges;
  private final List<Test> tests;

  JoinOrder(List<Double> rows, List<Edge> edges, List<Test> tests) {
    this.rows = rows;
    // A key of several columns says more than its columns do apart.
    this.edges =
        edges.stream()
            .sorted(
                Comparator.<Edge>comparingInt(edge -> -edge.classes.size())
                    .thenComparingDouble(edge -> Math.max(edge.ofFirst, edge.ofSecond)))
            .toList();
    this.tests = tests;
  }

  Tree asWritten() {
    return leaves().stream().reduce(this::join).orElseThrow();
  }

  Tree best() {
    return rows.size() <= MAX_SEARCHED ? search() : joinCheapest();
  }

  private List<Tree> leaves() {
    List<Tree> leaves = new ArrayList<>();
    for (int input = 0; input < rows.size(); input++) {
      BitSet one = new BitSet();
      one.set(input);
      leaves.add(new Tree(one, List.of(), rows.get(input), 0));
    }
    return leaves;
  }

  private Tree search() {
    List<Tree> leaves = leaves();
    Tree[] best = new Tree[1 << rows.size()];
    for (int set = 1; set < best.length; set++) {
      Tree found = leaves.get(Integer.numberOfTrailingZeros(set));
      BitSet inputs = BitSet.valueOf(new long[] {set});
      double count = rowsOf(inputs);
      for (int part = (set - 1) & set; part > (set ^ part); part = (part - 1) & set) {
        Tree tree = join(best[set ^ part], best[part], inputs, count);
        found = found.halves.isEmpty() || tree.cost < found.cost ? tree : found;
      }
      best[set] = found;
    }
    return best[best.length - 1];
  }

  private Tree joinCheapest() {
    List<Tree> trees = leaves();
    List<Tree> joins = new ArrayList<>();
    for (int i = 0; i < trees.size(); i++) {
      addJoins(trees.get(i), trees.subList(0, i), joins);
    }
    while (trees.size() > 1) {
      Tree cheapest =
          joins.stream()
              .min(
                  Comparator.comparingDouble(
                      tree -> tree.cost - tree.halves.get(0).cost - tree.halves.get(1).cost))
              .orElseThrow();
      trees.removeIf(tree -> tree.inputs.intersects(cheapest.inputs));
      joins.removeIf(tree -> tree.inputs.intersects(cheapest.inputs));
      addJoins(cheapest, trees, joins);
      trees.add(cheapest);
    }
    return trees.get(0);
  }

  private void addJoins(Tree tree, List<Tree> others, List<Tree> joins) {
    others.forEach(other -> joins.add(join(other, tree)));
  }

  private Tree join(Tree left, Tree right) {
    BitSet inputs = (BitSet) left.inputs.clone();
    inputs.or(right.inputs);
    return join(left, right, inputs, rowsOf(inputs));
  }

  private Tree join(Tree left, Tree right, BitSet inputs, double count) {
    double own =
        HOLDING_COST * Math.min(left.rows, right.rows)
            + PROBING_COST * Math.max(left.rows, right.rows)
            + (areLinked(left.inputs, right.inputs, inputs)
                ? count
                : PAIR_COST * left.rows * right.rows);
    return new Tree(inputs, List.of(left, right), count, left.cost + right.cost + own);
  }

  private boolean areLinked(BitSet left, BitSet right, BitSet both) {
    for (Edge edge : edges) {
      if (both.get(edge.first)
          && both.get(edge.second)
          && left.get(edge.first) != left.get(edge.second)) {
        return true;
      }
    }
    for (Test test : tests) {
      if (test.findsMatches
          && test.inputs.intersects(left)
          && test.inputs.intersects(right)
          && covers(both, test.inputs)) {
        return true;
      }
    }
    return false;
  }

  static boolean covers(BitSet all, BitSet some) {
    return some.stream().allMatch(all::get);
  }

  /**
   * The side with fewer keys is taken to have only keys that the other has. So an input that has
   * lost rows to one equality has fewer keys for the next. One that follows from those already
   * counted takes no more rows away.
   */
  private double rowsOf(BitSet inputs) {
    double logarithm = inputs.stream().mapToDouble(input -> Math.log(rows.get(input))).sum();
    double[] left = rows.stream().mapToDouble(Double::doubleValue).toArray();
    Equalities<List<Integer>> known = new Equalities<>();
    for (Edge edge : edges) {
      if (inputs.get(edge.first) && inputs.get(edge.second)) {
        boolean isNew = false;
        for (int each : edge.classes) {
          isNew |= known.add(List.of(each, edge.first), List.of(each, edge.second));
        }
        if (isNew) {
          double ofFirst = Math.max(1, Math.min(edge.ofFirst, left[edge.first]));
          double ofSecond = Math.max(1, Math.min(edge.ofSecond, left[edge.second]));
          logarithm -= Math.log(Math.max(ofFirst, ofSecond));
          left[edge.first] *= Math.min(1, ofSecond / ofFirst);
          left[edge.second] *= Math.min(1, ofFirst / ofSecond);
        }
      }
    }
    for (Test test : tests) {
      logarithm += covers(inputs, test.inputs) ? Math.log(test.selectivity) : 0;
    }
    return Math.max(1, Math.min(Float.MAX_VALUE, Math.exp(logarithm)));
  }
}
