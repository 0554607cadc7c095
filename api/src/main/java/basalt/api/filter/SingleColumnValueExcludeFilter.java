package basalt.api.filter;

import basalt.api.CellView;
import java.util.List;
import java.util.function.Predicate;

/** Keeps the rows that {@code test} keeps, without the tested column. */
public record SingleColumnValueExcludeFilter(SingleColumnValueFilter test) implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    Predicate<CellView> isTested = cell -> Slices.isColumn(cell, test.family(), test.qualifier());
    return new SingleColumnValueFilter.Run(test) {
      @Override
      public void editRow(List<CellView> cells) {
        cells.removeIf(isTested);
      }
    };
  }

  @Override
  public boolean isCostly() {
    return test.isCostly();
  }
}
