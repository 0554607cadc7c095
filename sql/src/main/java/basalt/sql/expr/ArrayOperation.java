package basalt.sql.expr;

import basalt.sql.value.ArrayValues;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.util.List;
import java.util.stream.Stream;

/** What has a syntax of its own for arrays. */
public enum ArrayOperation implements Operation {
  /** Makes an array of its operands, which have the type of its elements. */
  ARRAY,
  /**
   * Whether a value compares so with some element. The operands: a comparison's name, the value,
   * the array.
   */
  ANY;

  public static Expr of(List<Expr> elements) {
    SqlType type = Typing.common(elements).array();
    return new Expr.Call(
        ARRAY,
        elements.stream().map(element -> Typing.convert(element, type.element())).toList(),
        type);
  }

  public static Expr any(Comparing comparing, Expr subject, Expr array) {
    Expr element = new Expr.Column(0, array.type().element(), "");
    return ANY.call(
        SqlType.BOOLEAN,
        Expr.of(comparing.name()),
        Typing.comparable(List.of(element, subject)).get(1),
        array);
  }

  public static Comparing comparingOf(Expr.Call any) {
    return Comparing.valueOf(((Expr.Constant) any.operand(0)).value().toText());
  }

  @Override
  public Evaluator compile(Expr.Call call, Evaluator[] operands) {
    Value result = new Value();
    if (this == ARRAY) {
      return row ->
          ArrayValues.of(
              Stream.of(operands).map(operand -> operand.evaluate(row)).toList(),
              call.type(),
              result);
    }
    Comparing comparing = comparingOf(call);
    SqlType type = call.operand(2).type().element();
    return row -> {
      Value subject = operands[1].evaluate(row);
      Value array = operands[2].evaluate(row);
      if (subject.isNull() || array.isNull()) {
        return Value.NULL;
      }
      Value otherwise = Value.FALSE;
      for (int i = ArrayValues.length(array, type) - 1; i >= 0; i--) {
        Value element = ArrayValues.get(array, type, i, result);
        if (element.isNull()) {
          otherwise = Value.NULL;
        } else if (comparing.holds(subject.compareTo(element))) {
          return Value.TRUE;
        }
      }
      return otherwise;
    };
  }

  @Override
  public String print(Expr.Call call) {
    return this == ARRAY
        ? "ARRAY[" + Expr.list(call.operands()) + "]"
        : "(%s %s ANY(%s))".formatted(call.operand(1), comparingOf(call).symbol, call.operand(2));
  }
}
