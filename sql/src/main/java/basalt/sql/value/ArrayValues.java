package basalt.sql.value;

import basalt.api.Bytes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Arrays, which are bytes in Phoenix's stored form also while a query runs. An empty one is NULL.
 *
 * <pre>
 * elements of one width  element...
 * other elements         (element 00 | run of NULLs)... 00 00 offset... firstOffset count 01
 * run of NULLs           00, then 01 for each 255 of them, then 256 less the rest; none at the end
 * offset                 of each element, or of its run: a short less 32767, or if count is negative an int
 * </pre>
 */
public final class ArrayValues {
  private static final int TRAILER_BYTES = 2 * Integer.BYTES + 1;
  private static final int VERSION = 1;
  private static final int FULL_RUN = 255;

  private ArrayValues() {}

  /** Takes values of the type of the elements. Where those have one width, NULL becomes zero. */
  public static Value of(List<Value> elements, SqlType array, Value result) {
    SqlType type = array.element();
    Packer out = new Packer();
    if (type.width() > 0) {
      Value.checkLength((long) type.width() * elements.size());
      elements.forEach(
          element -> out.raw(StoredValues.encode(element.isNull() ? zeroOf(type) : element, type)));
    } else if (!elements.isEmpty()) {
      packVarying(elements, type, out);
    }
    return result.setBytes(out.toArray());
  }

  private static Value zeroOf(SqlType type) {
    return switch (type.family()) {
      case TEXT -> Value.of(" ");
      case BINARY -> new Value().setBytes(new byte[type.width()]);
      case BOOLEAN -> Value.FALSE;
      default -> Casts.cast(Value.of(0), SqlType.INTEGER, type, new Value());
    };
  }

  private static void packVarying(List<Value> elements, SqlType type, Packer out) {
    int[] offsets = new int[elements.size()];
    int nulls = 0;
    for (int i = 0; i < offsets.length; i++) {
      Bytes stored = StoredValues.encode(elements.get(i), type);
      if (stored.isEmpty()) {
        offsets[i] = out.size();
        nulls++;
        continue;
      }
      packNulls(nulls, out);
      nulls = 0;
      offsets[i] = out.size();
      if (isMarked(type)) {
        out.octet(1);
      } else if (stored.array()[0] == 0) {
        throw SqlError.BAD_VALUE.exception("Text in an array cannot start with a zero byte.");
      }
      Value.checkLength(out.raw(stored).octet(0).size());
    }
    int firstOffset = out.fixed(0, 2).size();
    boolean areShort = offsets[offsets.length - 1] <= 2 * Short.MAX_VALUE;
    for (int offset : offsets) {
      out.fixed(
          areShort ? offset - Short.MAX_VALUE : offset, areShort ? Short.BYTES : Integer.BYTES);
    }
    out.fixed(firstOffset, Integer.BYTES)
        .fixed(areShort ? offsets.length : -offsets.length, Integer.BYTES)
        .octet(VERSION);
  }

  private static void packNulls(int count, Packer out) {
    if (count > 0) {
      out.octet(0);
      for (int left = count; left > 0; left -= FULL_RUN) {
        out.octet(256 - Math.min(left, FULL_RUN));
      }
    }
  }

  /** A byte before each keeps a leading zero from meaning NULL. No column has such arrays. */
  private static boolean isMarked(SqlType element) {
    return element.family() == DataType.Family.BINARY;
  }

  /** Whether stored bytes have the outline of an array. Each element is checked as it is read. */
  static boolean hasOutline(Value array, SqlType type) {
    int width = type.element().width();
    if (width > 0) {
      return array.length % width == 0;
    }
    if (array.length <= TRAILER_BYTES || array.bytes[array.offset + array.length - 1] != VERSION) {
      return false;
    }
    long count = signedCount(array);
    return count != 0
        && firstOffset(array) >= 2
        && firstOffset(array) + count * (count < 0 ? -Integer.BYTES : Short.BYTES)
            == array.length - TRAILER_BYTES;
  }

  private static int firstOffset(Value array) {
    return (int)
        StoredValues.signed(
            array.bytes, array.offset + array.length - TRAILER_BYTES, Integer.BYTES);
  }

  private static int signedCount(Value array) {
    return (int)
        StoredValues.signed(
            array.bytes, array.offset + array.length - Integer.BYTES - 1, Integer.BYTES);
  }

  /** Takes the type of the elements. */
  public static int length(Value array, SqlType element) {
    if (array.isNull()) {
      return 0;
    }
    return element.width() > 0 ? array.length / element.width() : Math.abs(signedCount(array));
  }

  /**
   * Returns the element at a position from 0, which is less than the length. It shares the bytes.
   */
  public static Value get(Value array, SqlType element, int position, Value result) {
    int start = position * element.width();
    int end = start + element.width();
    if (element.width() == 0) {
      int endOfAll = firstOffset(array) - 2;
      start = offsetOf(array, position);
      if (start < 0 || start > endOfAll) {
        throw malformed(array, element);
      }
      if (array.bytes[array.offset + start] == 0) {
        return result.setNull();
      }
      start += isMarked(element) ? 1 : 0;
      end =
          Math.min(
                  endOfAll,
                  position + 1 < length(array, element) ? offsetOf(array, position + 1) : endOfAll)
              - 1;
    }
    Value value =
        end <= start
            ? null
            : StoredValues.decode(array.bytes, array.offset + start, end - start, element, result);
    if (value == null) {
      throw malformed(array, element);
    }
    return value;
  }

  private static int offsetOf(Value array, int position) {
    int width = signedCount(array) < 0 ? Integer.BYTES : Short.BYTES;
    int offset =
        (int)
            StoredValues.signed(
                array.bytes, array.offset + firstOffset(array) + position * width, width);
    return width == Short.BYTES ? offset + Short.MAX_VALUE : offset;
  }

  private static SqlFailure malformed(Value array, SqlType element) {
    return SqlError.BAD_VALUE.exception("%s is not a stored %s.", array, element.array());
  }

  /** Returns the elements in a new list. They share the array's bytes. */
  public static List<Value> elements(Value array, SqlType type) {
    SqlType element = type.element();
    int length = length(array, element);
    List<Value> elements = new ArrayList<>(length + 1);
    for (int i = 0; i < length; i++) {
      elements.add(get(array, element, i, new Value()));
    }
    return elements;
  }

  /** Returns an array of another type, with each element changed. */
  static Value map(
      Value array, SqlType from, SqlType to, UnaryOperator<Value> change, Value result) {
    return from.equals(to)
        ? array
        : of(elements(array, from).stream().map(change).toList(), to, result);
  }
}
