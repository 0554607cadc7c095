package basalt.api.index;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The keys of an index's entries, which sort as the index does.
 *
 * <pre>
 * key  = part... 02 row
 * part = 00, if it is missing | 01 value 00 01, with FF after each 00 of the value
 * </pre>
 *
 * A descending part has all its bits flipped. So a key can be taken apart without its schema.
 */
public final class EntryKeys {
  /** Any entry's key must be fit to be a region's boundary. */
  public static final int MAX_BYTES = 30_000;

  private static final int MISSING = 0;
  private static final int PRESENT = 1;
  private static final int ROW = 2;
  private static final int END = 1;
  private static final int ESCAPED = -1;

  private EntryKeys() {}

  /** Takes the value of each part, or null where it is missing. */
  public static Bytes encode(IndexSchema index, List<@Nullable Bytes> values, Bytes row) {
    byte[] key = start(index, values, 1 + row.length());
    key[key.length - row.length() - 1] = ROW;
    System.arraycopy(row.array(), 0, key, key.length - row.length(), row.length());
    return Bytes.wrap(key);
  }

  private static byte[] start(IndexSchema index, List<@Nullable Bytes> values, int spareBytes) {
    int size = spareBytes;
    for (Bytes value : values) {
      size += value == null ? 1 : 3 + value.length() + zerosIn(value);
    }
    ByteBuffer out = ByteBuffer.allocate(size);
    for (int i = 0; i < values.size(); i++) {
      Bytes value = values.get(i);
      int flip = index.parts().get(i).descending() ? -1 : 0;
      out.put((byte) ((value == null ? MISSING : PRESENT) ^ flip));
      if (value != null) {
        for (byte next : value.array()) {
          out.put((byte) (next ^ flip));
          if (next == 0) {
            out.put((byte) (ESCAPED ^ flip));
          }
        }
        out.put((byte) flip).put((byte) (END ^ flip));
      }
    }
    return out.array();
  }

  private static int zerosIn(Bytes value) {
    int zeros = 0;
    for (byte next : value.array()) {
      zeros += next == 0 ? 1 : 0;
    }
    return zeros;
  }

  /** Returns the key of the row that an entry stands for. */
  public static Bytes rowOf(Bytes key) {
    int start = rowOffset(key.array(), 0);
    return Bytes.copyOf(key.array(), start, key.length() - start);
  }

  /** Returns where the row's key starts, in an array that has an entry's key at the offset. */
  public static int rowOffset(byte[] array, int offset) {
    int at = offset;
    while (array[at] != ROW) {
      at = endOfPart(array, at);
    }
    return at + 1;
  }

  private static int endOfPart(byte[] array, int start) {
    int flip = array[start] < 0 ? -1 : 0;
    if ((array[start] ^ flip) == MISSING) {
      return start + 1;
    }
    int at = start + 1;
    while (array[at] != flip || (array[at + 1] ^ flip) != END) {
      at += array[at] == flip ? 2 : 1;
    }
    return at + 2;
  }

  /** Returns how the keys of all rows with an entry's values start, or null if one is missing. */
  public static @Nullable Bytes valuesOf(Bytes key) {
    byte[] array = key.array();
    int at = 0;
    for (int end; array[at] != ROW; at = end) {
      end = endOfPart(array, at);
      if (end == at + 1) {
        return null;
      }
    }
    return Bytes.copyOf(array, 0, at + 1);
  }

  /** Returns the values of an entry that lacks none, for a message. */
  public static String describe(Bytes key) {
    StringJoiner values = new StringJoiner("', '", "'", "'");
    for (int at = 0, part = 0; key.array()[at] != ROW; at = endOfPart(key.array(), at)) {
      values.add(valueOf(key, part++).brief());
    }
    return values.toString();
  }

  /** Returns the value of a part that is not missing. */
  static Bytes valueOf(Bytes key, int part) {
    byte[] array = key.array();
    int start = 0;
    for (int i = 0; i < part; i++) {
      start = endOfPart(array, start);
    }
    int flip = array[start] < 0 ? -1 : 0;
    int end = endOfPart(array, start) - 2;
    byte[] value = new byte[end - start - 1];
    int length = 0;
    for (int at = start + 1; at < end; at += array[at] == flip ? 2 : 1) {
      value[length++] = (byte) (array[at] ^ flip);
    }
    return length == value.length ? Bytes.wrap(value) : Bytes.copyOf(value, 0, length);
  }

  /** Returns the keys of the entries that a scan asks for. */
  public static KeyRange rangeOf(IndexSchema index, IndexScan scan) {
    int next = scan.equal().size();
    boolean isBounded = scan.lower() != null || scan.upper() != null;
    if (next + (isBounded ? 1 : 0) > index.parts().size()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Index %s has %d parts, but the scan gives values for %d.",
          index.name(), index.parts().size(), next + (isBounded ? 1 : 0));
    }
    Bytes prefix = prefix(index, scan.equal());
    if (!isBounded) {
      return clipped(prefix, prefix.prefixEnd());
    }
    boolean descending = index.parts().get(next).descending();
    Bytes present =
        prefix.concat(Bytes.wrap(new byte[] {(byte) (descending ? ~PRESENT : PRESENT)}));
    IndexScan.Bound first = descending ? scan.upper() : scan.lower();
    IndexScan.Bound last = descending ? scan.lower() : scan.upper();
    return clipped(
        first == null ? present : edge(index, scan, first.value(), !first.inclusive()),
        last == null ? present.prefixEnd() : edge(index, scan, last.value(), last.inclusive()));
  }

  private static Bytes edge(IndexSchema index, IndexScan scan, Bytes value, boolean isAfter) {
    List<@Nullable Bytes> values = new ArrayList<>(scan.equal());
    values.add(value);
    Bytes prefix = prefix(index, values);
    return isAfter ? prefix.prefixEnd() : prefix;
  }

  private static Bytes prefix(IndexSchema index, List<@Nullable Bytes> values) {
    return Bytes.wrap(start(index, values, 0));
  }

  private static KeyRange clipped(Bytes start, Bytes end) {
    return new KeyRange(clipped(start), clipped(end));
  }

  /** Bytes past the length of the longest key cannot change how an edge compares with any. */
  private static Bytes clipped(Bytes edge) {
    return edge.length() > MAX_BYTES ? Bytes.copyOf(edge.array(), 0, MAX_BYTES + 1) : edge;
  }
}
