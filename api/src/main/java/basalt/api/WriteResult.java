package basalt.api;

import java.util.List;

/**
 * The outcome of a {@link Write}.
 *
 * @param applied false if a condition did not hold
 * @param cells the values that increments and appends produced, in {@link Cell#ORDER_IN_ROW}
 */
public record WriteResult(boolean applied, List<Cell> cells) {
  public static final WriteResult APPLIED = new WriteResult(true, List.of());
  public static final WriteResult NOT_APPLIED = new WriteResult(false, List.of());
}
