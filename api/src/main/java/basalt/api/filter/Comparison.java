package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.CompareOperator;

/** A test of a row key, family, qualifier or value: those bytes, an operator, an operand. */
public record Comparison(CompareOperator operator, Operand operand) {
  /** Compares with plain bytes. */
  public static Comparison of(CompareOperator operator, Bytes value) {
    return new Comparison(operator, new Operand.Binary(value));
  }

  Check start() {
    return new Check(operator, operand.gauge());
  }

  /** A comparison during one read. */
  record Check(CompareOperator operator, Operand.Gauge gauge) {
    boolean holds(byte[] bytes, int offset, int length) {
      return operator != CompareOperator.NO_OP
          && operator.holds(gauge.compare(bytes, offset, length));
    }

    boolean holdsForValue(CellView cell) {
      return holds(cell.value, cell.valueOffset, cell.valueLength);
    }
  }
}
