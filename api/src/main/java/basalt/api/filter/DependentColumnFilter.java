package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the cells that share their timestamp with a version of a reference column.
 *
 * @param dropReference whether the reference column itself is left out
 * @param comparison if present, only versions whose value passes it count
 */
public record DependentColumnFilter(
    Bytes family, Bytes qualifier, boolean dropReference, @Nullable Comparison comparison)
    implements Filter {
  @Override
  public FilterRun start(boolean reversed) {
    Comparison.Check check = comparison == null ? null : comparison.start();
    Set<Long> timestamps = new HashSet<>();
    Predicate<CellView> isUnrelated = cell -> !timestamps.contains(cell.timestamp);
    return new FilterRun() {
      @Override
      public void startRow() {
        timestamps.clear();
      }

      @Override
      public Verdict judge(CellView cell) {
        if (!Slices.isColumn(cell, family, qualifier)) {
          return Verdict.INCLUDE;
        }
        if (check != null && !check.holdsForValue(cell)) {
          return Verdict.SKIP;
        }
        timestamps.add(cell.timestamp);
        return dropReference ? Verdict.SKIP : Verdict.INCLUDE;
      }

      @Override
      public boolean judgesWholeRow() {
        return true;
      }

      @Override
      public void editRow(List<CellView> cells) {
        cells.removeIf(isUnrelated);
      }
    };
  }

  @Override
  public boolean isCostly() {
    return comparison != null && comparison.operand().isCostly();
  }
}
