package basalt.storage.read;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Selection;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterRun;
import basalt.api.filter.SingleColumnValueFilter;
import basalt.storage.cell.ReadContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Shows a filter only the columns by which it {@link Filter#columnTests keeps or drops} a whole
 * row. The other cells of a row that it drops are then never merged, and other families never read.
 */
final class ColumnTest {
  private final FamilyReader[] families;
  private int familyIndex;

  private ColumnTest(FamilyReader[] families) {
    this.families = families;
  }

  /** Returns null if the filter must see all cells, or if a limit could keep some from it. */
  static @Nullable ColumnTest of(
      List<FamilySource> sources,
      Selection selection,
      FilterRun run,
      ReadContext context,
      long nowMillis) {
    List<SingleColumnValueFilter> tests = requireNonNull(selection.filter()).columnTests();
    if (tests.isEmpty() || selection.raw() || selection.familyLimit() != Integer.MAX_VALUE) {
      return null;
    }
    List<FamilyReader> families = new ArrayList<>();
    for (FamilySource source : sources) {
      List<Bytes> tested = testedColumns(source, selection, tests);
      if (!tested.isEmpty()) {
        families.add(new FamilyReader(source, selection, tested, run, context, nowMillis));
      }
    }
    return new ColumnTest(families.toArray(FamilyReader[]::new));
  }

  /** A column that the read does not select is missing to the filter. */
  private static List<Bytes> testedColumns(
      FamilySource source, Selection selection, List<SingleColumnValueFilter> tests) {
    List<Bytes> selected = selection.columnsOf(source.family().name());
    SortedSet<Bytes> tested = new TreeSet<>();
    for (SingleColumnValueFilter test : tests) {
      if (test.family().equals(source.family().name())
          && (selected.isEmpty() || Collections.binarySearch(selected, test.qualifier()) >= 0)) {
        tested.add(test.qualifier());
      }
    }
    return List.copyOf(tested);
  }

  void startRow() {
    familyIndex = 0;
    for (FamilyReader family : families) {
      family.startRow();
    }
  }

  /** Returns false if it has stopped for a pause, and must be called again. */
  boolean showToFilter() {
    while (familyIndex < families.length) {
      FamilyReader family = families[familyIndex];
      if (family.next(true) == null) {
        if (!family.isRowFinished()) {
          return false;
        }
        familyIndex++;
      }
    }
    return true;
  }

  long sum(ToLongFunction<FamilyReader> count) {
    return Arrays.stream(families).mapToLong(count).sum();
  }
}
