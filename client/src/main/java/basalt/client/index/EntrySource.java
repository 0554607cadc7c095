package basalt.client.index;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import java.util.List;
import java.util.Map;

/** The entries of an index within a range of keys, in order or against it. */
interface EntrySource extends AutoCloseable {
  /** Returns at most so many further entries, each a key and a value; none only at the end. */
  List<Map.Entry<Bytes, Bytes>> next(int count);

  /** Whether it is known that no entry is left. Then {@link #next} does not block. */
  default boolean hasEnded() {
    return false;
  }

  /** Any thread. */
  @Override
  default void close() {}

  /** Returns the keys of a range that a read has yet to pass once it has passed this one. */
  static KeyRange beyond(Bytes key, KeyRange range, boolean reversed) {
    return reversed ? new KeyRange(range.start(), key) : new KeyRange(key.successor(), range.end());
  }
}
