package basalt.api.filter;

import basalt.api.Bytes;
import java.util.List;
import java.util.TreeSet;

/** Keeps each row's cells up to and including the first that has one of the qualifiers. */
public record FirstKeyValueMatchingQualifiersFilter(List<Bytes> qualifiers) implements Filter {
  public FirstKeyValueMatchingQualifiersFilter {
    qualifiers = List.copyOf(new TreeSet<>(qualifiers));
  }

  @Override
  public FilterRun start(boolean reversed) {
    return FirstKeyOnlyFilter.upToFirst(
        cell -> {
          int rank = Slices.rankOfQualifier(cell, qualifiers);
          return rank > 0 && cell.compareQualifier(qualifiers.get(rank - 1)) == 0;
        });
  }
}
