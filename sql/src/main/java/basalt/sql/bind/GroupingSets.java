package basalt.sql.bind;

import basalt.sql.expr.Environment;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.plan.Algebra;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/**
 * A GROUP BY, which may ask for several groupings at once.
 *
 * @param keys of all the groupings
 * @param sets for each grouping, which keys it has
 */
record GroupingSets(List<Expr> keys, List<Set<Expr>> sets) {
  private static final int MAX_SETS = 4096;
  private static final int MAX_KEYS = 100_000;

  /** GROUPING(...): a bit for each operand, which is set in the rows of groupings that lack it. */
  record Absence(List<Expr> operands) implements Expr {
    @Override
    public SqlType type() {
      return SqlType.BIGINT;
    }

    @Override
    public Expr withOperands(List<Expr> newOperands) {
      return new Absence(newOperands);
    }

    @Override
    public boolean readsRows() {
      return true;
    }

    @Override
    public Evaluator compile(Environment environment) {
      throw SqlError.GROUPING.exception("%s is not allowed here.", this);
    }

    @Override
    public String toString() {
      return "GROUPING(" + Expr.list(operands) + ")";
    }
  }

  static GroupingSets bind(List<SqlNode> items, Function<SqlNode, Expr> key) {
    List<Set<Expr>> sets = List.of(Set.of());
    Set<Expr> ofAll = new LinkedHashSet<>();
    for (SqlNode item : items) {
      List<Set<Expr>> own = setsOf(item, key);
      if (own.size() == 1) {
        ofAll.addAll(own.get(0));
      } else {
        sets = product(sets, own);
      }
    }
    sets = product(List.of(ofAll), sets);
    return new GroupingSets(sets.stream().flatMap(Set::stream).distinct().toList(), sets);
  }

  private static List<Set<Expr>> product(List<Set<Expr>> left, List<Set<Expr>> right) {
    requireFew(
        (long) left.size() * right.size(),
        keysIn(left) * right.size() + keysIn(right) * left.size());
    List<Set<Expr>> sets = new ArrayList<>();
    for (Set<Expr> one : left) {
      for (Set<Expr> other : right) {
        sets.add(new LinkedHashSet<>(Algebra.concat(List.copyOf(one), List.copyOf(other))));
      }
    }
    return sets;
  }

  private static long keysIn(List<Set<Expr>> sets) {
    return sets.stream().mapToLong(Set::size).sum();
  }

  private static void requireFew(long sets, long keys) {
    if (sets > MAX_SETS || keys > MAX_KEYS) {
      throw SqlError.LIMIT.exception(
          "One GROUP BY may have at most %d grouping sets, with %d keys together.",
          MAX_SETS, MAX_KEYS);
    }
  }

  private static List<Set<Expr>> setsOf(SqlNode item, Function<SqlNode, Expr> key) {
    List<SqlNode> operands = item instanceof SqlCall call ? call.getOperandList() : List.of();
    if (item instanceof SqlNodeList || item.getKind() == SqlKind.ROW) {
      return bind(item instanceof SqlNodeList list ? list : operands, key).sets;
    }
    List<Set<Expr>> none = List.of(Set.of());
    List<Set<Expr>> sets = new ArrayList<>();
    switch (item.getKind()) {
      case GROUPING_SETS ->
          operands.forEach(
              operand -> {
                sets.addAll(setsOf(operand, key));
                requireFew(sets.size(), keysIn(sets));
              });
      case ROLLUP -> {
        sets.addAll(none);
        for (SqlNode operand : operands) {
          sets.addAll(0, product(sets.subList(0, 1), setsOf(operand, key)));
          requireFew(sets.size(), keysIn(sets));
        }
      }
      case CUBE -> {
        List<Set<Expr>> all = none;
        for (SqlNode operand : operands) {
          all = product(all, Stream.concat(setsOf(operand, key).stream(), none.stream()).toList());
        }
        sets.addAll(all);
      }
      default -> sets.add(Set.of(key.apply(item)));
    }
    return sets;
  }

  boolean isLackedBySome(Expr key) {
    return sets.stream().anyMatch(set -> !set.contains(key));
  }

  boolean areSeveral() {
    return sets.size() > 1;
  }

  /**
   * Returns a row for each grouping: its number, the value of each call, and whether it has each
   * key.
   */
  List<List<Expr>> table(List<Absence> calls) {
    List<List<Expr>> rows = new ArrayList<>();
    for (Set<Expr> set : sets) {
      List<Expr> row = new ArrayList<>(List.of(Expr.of(rows.size())));
      calls.forEach(call -> row.add(valueOf(call, set)));
      keys.forEach(key -> row.add(set.contains(key) ? Expr.Constant.TRUE : Expr.Constant.FALSE));
      rows.add(row);
    }
    return rows;
  }

  Expr valueOf(Absence call, Set<Expr> set) {
    long bits = 0;
    for (Expr operand : call.operands) {
      if (!keys.contains(operand)) {
        throw SqlError.GROUPING.exception(
            "GROUPING takes what is in GROUP BY, and %s is not.", operand);
      }
      bits = 2 * bits + (set.contains(operand) ? 0 : 1);
    }
    return new Expr.Constant(Value.of(bits), SqlType.BIGINT);
  }
}
