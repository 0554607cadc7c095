package basalt.api.filter;

/** A filter whose cost is that of its one comparison. */
public interface ComparingFilter extends Filter {
  Comparison comparison();

  @Override
  default boolean isCostly() {
    return comparison().operand().isCostly();
  }
}
