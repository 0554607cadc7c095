package basalt.sql.expr;

import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.Value;
import java.util.List;

/** A compiled expression. One thread at a time. */
@FunctionalInterface
public interface Evaluator {
  /** The result is valid until the next call, and while the row stays. */
  Value evaluate(Columns row);

  static Evaluator[] compile(List<Expr> expressions, Environment environment) {
    Evaluator[] compiled = new Evaluator[expressions.size()];
    for (int i = 0; i < compiled.length; i++) {
      compiled[i] = expressions.get(i).compile(environment);
    }
    return compiled;
  }

  /** Appends the sort keys of the results, and returns whether none of them is NULL. */
  static boolean appendKey(Evaluator[] parts, Columns row, Packer key) {
    boolean isWhole = true;
    for (Evaluator part : parts) {
      Value value = part.evaluate(row);
      isWhole &= !value.isNull();
      SortKeys.append(value, key);
    }
    return isWhole;
  }
}
