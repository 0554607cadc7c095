package basalt.sql.range;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.catalog.KeyLayout.Prefix;
import basalt.sql.range.Intervals.Edge;
import basalt.sql.range.Intervals.Interval;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * The row keys that can satisfy some constraints.
 *
 * @param ranges in order, and not overlapping
 * @param arePoints whether each range has at most one row, whose key is its start
 * @param fixedFields how many leading fields have one value within each range
 * @param boundFields how many leading fields all ranges take account of
 */
public record KeySpans(List<KeyRange> ranges, boolean arePoints, int fixedFields, int boundFields) {
  /** Past this many combinations of values, later fields are left to the skip scan. */
  private static final long MAX_COMBINATIONS = 50_000;

  /**
   * Lists the ranges.
   *
   * @param positions of the key's fields among the table's columns
   */
  public static KeySpans of(KeyLayout key, int[] positions, Constraints constraints) {
    List<KeyRange> ranges = new ArrayList<>();
    int fixed = positions.length;
    int bound = positions.length;
    long allowance = Math.max(1, MAX_COMBINATIONS / Math.max(1, constraints.boxes().size()));
    for (Map<Integer, Intervals> box : constraints.boxes()) {
      List<Prefix> prefixes = List.of(Prefix.NONE);
      int field = 0;
      Intervals last = Intervals.ALL;
      for (; field < positions.length; field++) {
        Intervals values = box.getOrDefault(positions[field], Intervals.ALL);
        if ((long) prefixes.size() * values.list().size() > Math.max(allowance, prefixes.size())
            && (field > 0 || constraints.boxes().size() > 1)) {
          break;
        }
        if (!values.isPoints()) {
          last = values;
          break;
        }
        List<Prefix> longer = new ArrayList<>();
        for (Prefix prefix : prefixes) {
          values.list().forEach(point -> longer.add(key.extend(prefix, point.from().value())));
        }
        prefixes = longer;
      }
      for (Prefix prefix : prefixes) {
        if (last.isAll()) {
          ranges.add(key.rangeOf(prefix));
        } else {
          last.list().forEach(interval -> ranges.addAll(rangesOf(key, prefix, interval)));
        }
      }
      fixed = Math.min(fixed, field);
      bound = Math.min(bound, last.isNarrow() ? field + 1 : field);
    }
    boolean arePoints = fixed == positions.length;
    return new KeySpans(tidy(ranges, arePoints), arePoints, fixed, bound);
  }

  /** Returns, in order, the keys with a prefix whose next field is in an interval. */
  static List<KeyRange> rangesOf(KeyLayout key, Prefix prefix, Interval interval) {
    KeyRange all = key.rangeOf(prefix);
    boolean isDescending = key.fields().get(prefix.fields()).descending();
    ColumnDef field = key.fields().get(prefix.fields());
    boolean hasNulls = field.type().width() == 0 || field.nullable();
    KeyRange nulls = key.rangeOf(key.extend(prefix, Bytes.EMPTY));
    List<KeyRange> ranges = new ArrayList<>(2);
    if (hasNulls && interval.hasNull()) {
      ranges.add(nulls);
    }
    Edge first = isDescending ? interval.to() : interval.from();
    Edge last = isDescending ? interval.from() : interval.to();
    Bytes start = hasNulls ? nulls.end() : all.start();
    if (!first.value().isEmpty()) {
      start = place(key, prefix, first, isDescending);
    }
    Bytes end = last.value().isEmpty() ? all.end() : place(key, prefix, last, isDescending);
    // An empty start is past every key if it comes from a value.
    if (!interval.isOnlyNull() && (first.value().isEmpty() || !start.isEmpty())) {
      ranges.add(new KeyRange(start, end));
    }
    ranges.removeIf(KeyRange::isEmpty);
    return ranges;
  }

  private static Bytes place(KeyLayout key, Prefix prefix, Edge edge, boolean isDescending) {
    KeyRange ofValue = key.rangeOf(key.extend(prefix, edge.value()));
    return edge.isAfter() != isDescending ? ofValue.end() : ofValue.start();
  }

  private static List<KeyRange> tidy(List<KeyRange> ranges, boolean arePoints) {
    ranges.sort(Comparator.comparing(KeyRange::start));
    List<KeyRange> tidy = new ArrayList<>();
    for (KeyRange next : ranges) {
      KeyRange last = tidy.isEmpty() ? null : tidy.get(tidy.size() - 1);
      if (last == null
          || (arePoints ? !last.start().equals(next.start()) : !last.endsAfter(next.start()))) {
        tidy.add(next);
      } else if (!last.end().isEmpty() && next.endsAfter(last.end())) {
        tidy.set(tidy.size() - 1, new KeyRange(last.start(), next.end()));
      }
    }
    return tidy;
  }
}
