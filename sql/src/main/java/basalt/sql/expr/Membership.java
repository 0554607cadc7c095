package basalt.sql.expr;

import basalt.sql.value.KeyIndex;
import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * IN with a list of constants. The operands are the number of values in a row, the values of the
 * row to look for, and then those of each row in the list.
 */
public enum Membership implements Operation {
  IN;

  public static Expr of(List<Expr> sought, List<Expr> listed) {
    List<Expr> operands = new ArrayList<>(List.of(Expr.of(sought.size())));
    operands.addAll(sought);
    operands.addAll(listed);
    return new Expr.Call(IN, operands, SqlType.BOOLEAN);
  }

  public static List<Expr> sought(Expr in) {
    return in.operands().subList(1, 1 + width(in));
  }

  /** Returns the values of the listed rows, one row after another. */
  public static List<Expr> listed(Expr in) {
    return in.operands().subList(1 + width(in), in.operands().size());
  }

  private static int width(Expr in) {
    return (int) ((Expr.Constant) in.operands().get(0)).value().number;
  }

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands) {
    return new Lookup(width(call), operands);
  }

  /** Compares rows as SQL does: false if any pair differs, else NULL if any value is. */
  public static Value matches(Value[] left, Columns right) {
    Value result = Value.TRUE;
    for (int i = 0; i < left.length; i++) {
      Value other = right.get(i);
      if (left[i].isNull() || other.isNull()) {
        result = Value.NULL;
      } else if (left[i].compareTo(other) != 0) {
        return Value.FALSE;
      }
    }
    return result;
  }

  @Override
  public String print(Expr.Call call) {
    List<Expr> listed = listed(call);
    return "(%s) IN (%s%s)"
        .formatted(
            Expr.list(sought(call)),
            Expr.list(listed.subList(0, Math.min(listed.size(), 12))),
            listed.size() > 12 ? ", ..." : "");
  }

  private static final class Lookup implements Evaluator {
    private final Evaluator[] operands;
    private final Value[] sought;
    private final KeyIndex whole = new KeyIndex();
    private final List<Columns> all = new ArrayList<>();
    private final List<Columns> withNull = new ArrayList<>();
    private final Packer key = new Packer();

    Lookup(int width, Evaluator[] operands) {
      this.operands = operands;
      this.sought = new Value[width];
    }

    @Override
    public Value evaluate(Columns row) {
      if (all.isEmpty()) {
        index();
      }
      boolean isWhole = read(1, row, sought);
      if (isWhole && whole.find(key) >= 0) {
        return Value.TRUE;
      }
      for (Columns listed : isWhole ? withNull : all) {
        if (matches(sought, listed).isNull()) {
          return Value.NULL;
        }
      }
      return Value.FALSE;
    }

    private void index() {
      for (int at = 1 + sought.length; at < operands.length; at += sought.length) {
        Value[] values = new Value[sought.length];
        Columns listed = column -> values[column];
        all.add(listed);
        if (read(at, Columns.NONE, values)) {
          whole.add(key);
        } else {
          withNull.add(listed);
        }
      }
    }

    private boolean read(int first, Columns row, Value[] values) {
      boolean isWhole = true;
      key.clear();
      for (int i = 0; i < values.length; i++) {
        values[i] = operands[first + i].evaluate(row);
        isWhole &= !values[i].isNull();
        SortKeys.appendAnySize(values[i], key);
      }
      return isWhole;
    }
  }
}
