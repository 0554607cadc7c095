package basalt.api.filter;

import basalt.api.CellView;
import basalt.runtime.Randomness;

/** Keeps each row with this probability. */
public record RandomRowFilter(float chance) implements Filter {
  /** A bucket's large row may be read twice, and must not be drawn for twice. */
  @Override
  public boolean needsMergedRows() {
    return true;
  }

  @Override
  public FilterRun start(boolean reversed) {
    return new RowGate() {
      @Override
      boolean admits(CellView row) {
        return Randomness.SYSTEM.nextFloat() < chance;
      }

      @Override
      public boolean judgesWholeRow() {
        return true;
      }
    };
  }
}
