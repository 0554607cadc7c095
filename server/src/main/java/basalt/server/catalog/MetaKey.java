package basalt.server.catalog;

import basalt.api.Bytes;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/**
 * A row key of {@code hbase:meta}, which is not in byte order. It is cut at its first and last
 * comma, and the parts are compared in turn. A part that is missing comes first.
 */
record MetaKey(Bytes table, @Nullable Bytes startKey, @Nullable Bytes id)
    implements Comparable<MetaKey> {
  private static final Comparator<MetaKey> ORDER =
      Comparator.comparing(MetaKey::table)
          .thenComparing(MetaKey::startKey, Comparator.nullsFirst(Comparator.naturalOrder()))
          .thenComparing(MetaKey::id, Comparator.nullsFirst(Comparator.naturalOrder()));

  static MetaKey of(Bytes key) {
    byte[] bytes = key.array();
    int first = 0;
    while (first < bytes.length && bytes[first] != ',') {
      first++;
    }
    if (first == bytes.length) {
      // No table's name has a zero byte. Here it means just after the table's own row.
      return first > 0 && bytes[first - 1] == 0
          ? new MetaKey(slice(bytes, 0, first - 1), Bytes.EMPTY, null)
          : new MetaKey(key, null, null);
    }
    int last = bytes.length - 1;
    while (bytes[last] != ',') {
      last--;
    }
    Bytes table = slice(bytes, 0, first);
    return last == first
        ? new MetaKey(table, slice(bytes, first + 1, bytes.length), null)
        : new MetaKey(table, slice(bytes, first + 1, last), slice(bytes, last + 1, bytes.length));
  }

  @Override
  public int compareTo(MetaKey other) {
    return ORDER.compare(this, other);
  }

  private static Bytes slice(byte[] bytes, int from, int to) {
    return Bytes.copyOf(bytes, from, to - from);
  }
}
