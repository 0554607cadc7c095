package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;

/** Keeps the columns whose qualifier starts with any of the prefixes; given none, all columns. */
public record MultipleColumnPrefixFilter(List<Bytes> prefixes) implements Filter {
  /** Sorts the prefixes and drops those that a shorter one covers. */
  public MultipleColumnPrefixFilter {
    List<Bytes> shortest = new ArrayList<>();
    for (Bytes prefix : new TreeSet<>(prefixes)) {
      if (shortest.isEmpty() || !prefix.startsWith(shortest.get(shortest.size() - 1))) {
        shortest.add(prefix);
      }
    }
    prefixes = shortest.isEmpty() ? List.of(Bytes.EMPTY) : List.copyOf(shortest);
  }

  @Override
  public FilterRun start(boolean reversed) {
    List<SeekTarget> starts = prefixes.stream().map(SeekOrder::startOf).toList();
    return new SeekingRun() {
      private int next;

      @Override
      public Verdict judge(CellView cell) {
        next = Slices.rankOfQualifier(cell, prefixes);
        if (next > 0 && startsWith(cell, prefixes.get(next - 1))) {
          return Verdict.INCLUDE;
        }
        return next == prefixes.size() ? Verdict.NEXT_ROW : Verdict.SEEK;
      }

      @Override
      public SeekTarget seekTarget(CellView cell) {
        return starts.get(next);
      }
    };
  }

  private static boolean startsWith(CellView cell, Bytes prefix) {
    return Slices.compareToPrefix(
            cell.qualifier, cell.qualifierOffset, cell.qualifierLength, prefix)
        == 0;
  }
}
