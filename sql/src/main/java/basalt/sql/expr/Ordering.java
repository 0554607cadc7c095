package basalt.sql.expr;

import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.Unpacker;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;

/** One term of an ORDER BY. */
public record Ordering(Expr key, boolean descending, boolean nullsLast) {
  public static Ordering ascending(Expr key) {
    return new Ordering(key, false, false);
  }

  public static List<Expr> keys(List<Ordering> order) {
    return order.stream().map(Ordering::key).toList();
  }

  public static List<Ordering> map(List<Ordering> order, UnaryOperator<Expr> change) {
    return order.isEmpty()
        ? order
        : order.stream()
            .map(term -> new Ordering(change.apply(term.key), term.descending, term.nullsLast))
            .toList();
  }

  /** Returns what appends the sort key of a row. */
  public static BiConsumer<Columns, Packer> compile(List<Ordering> order, Environment environment) {
    Evaluator[] keys = Evaluator.compile(keys(order), environment);
    Ordering[] terms = order.toArray(Ordering[]::new);
    return (row, out) -> {
      for (int i = 0; i < keys.length; i++) {
        SortKeys.append(keys[i].evaluate(row), terms[i].descending, terms[i].nullsLast, out);
      }
    };
  }

  public void pack(Packer out) {
    Portable.pack(key, out);
    out.flag(descending).flag(nullsLast);
  }

  public static Ordering unpack(Unpacker in) {
    return new Ordering(Portable.unpack(in), in.flag(), in.flag());
  }

  @Override
  public String toString() {
    return key + (descending ? " DESC" : "") + (nullsLast ? " NULLS LAST" : "");
  }
}
