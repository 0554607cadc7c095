package basalt.sql.range;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.catalog.KeyLayout.Prefix;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds how far a scan can jump from a row whose key has a field that no match can have.
 *
 * @param fields the values allowed in each field of the key; none if there is nothing to gain
 */
public record SkipScan(List<Intervals> fields) {
  public static SkipScan of(int[] positions, Constraints constraints, KeySpans spans) {
    List<Intervals> fields = Arrays.stream(positions).mapToObj(constraints::on).toList();
    return new SkipScan(
        fields.stream().skip(spans.boundFields()).anyMatch(Intervals::isNarrow)
            ? fields
            : List.of());
  }

  /**
   * Returns the keys that are left to read, or null if the row's key may match.
   *
   * @param stored gives each field of the row's key in its stored form
   */
  public @Nullable KeyRange remaining(KeyLayout key, IntFunction<Bytes> stored, boolean reversed) {
    Prefix prefix = Prefix.NONE;
    for (int field = 0; field < fields.size(); field++) {
      Bytes value = stored.apply(field);
      if (!fields.get(field).contains(value)) {
        return jump(key, prefix, value, reversed);
      }
      prefix = key.extend(prefix, value);
    }
    return null;
  }

  private KeyRange jump(KeyLayout key, Prefix prefix, Bytes value, boolean reversed) {
    Intervals allowed = fields.get(prefix.fields());
    List<Intervals.Interval> list = allowed.list();
    Bytes here = key.extend(prefix, value).least();
    int above = allowed.firstEndingAfter(Intervals.Edge.before(value));
    // The nearest is a neighbour of the value, or at an end, since NULL is first in any direction.
    Stream<KeyRange> near =
        IntStream.of(0, above - 1, above, list.size() - 1)
            .filter(i -> i >= 0 && i < list.size())
            .mapToObj(i -> KeySpans.rangesOf(key, prefix, list.get(i)))
            .flatMap(List::stream)
            .filter(range -> (range.start().compareTo(here) > 0) != reversed);
    KeyRange all = key.rangeOf(prefix);
    Bytes target =
        reversed
            ? near.map(KeyRange::end).max(Comparator.naturalOrder()).orElse(all.start())
            : near.map(KeyRange::start).min(Comparator.naturalOrder()).orElse(all.end());
    if (target.isEmpty()) {
      return new KeyRange(here.successor(), here.successor());
    }
    return reversed ? new KeyRange(Bytes.EMPTY, target) : new KeyRange(target, Bytes.EMPTY);
  }
}
