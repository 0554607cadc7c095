package basalt.api;

/** How a cell's bytes must relate to an operand: {@link #LESS} means cell &lt; operand. */
public enum CompareOperator {
  LESS,
  LESS_OR_EQUAL,
  EQUAL,
  NOT_EQUAL,
  GREATER_OR_EQUAL,
  GREATER,
  /** Holds for nothing. */
  NO_OP;

  /** Tests the sign of a comparison of the left side with the right. */
  public boolean holds(int comparison) {
    return switch (this) {
      case LESS -> comparison < 0;
      case LESS_OR_EQUAL -> comparison <= 0;
      case EQUAL -> comparison == 0;
      case NOT_EQUAL -> comparison != 0;
      case GREATER_OR_EQUAL -> comparison >= 0;
      case GREATER -> comparison > 0;
      case NO_OP -> false;
    };
  }
}
