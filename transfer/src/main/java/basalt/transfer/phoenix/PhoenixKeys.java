package basalt.transfer.phoenix;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * Turns Phoenix's row keys into Basalt's. Most are the same, but for the salt. The others have a
 * descending array or BOOLEAN, or the separators of NULLs at their end, which a DEFAULT can leave.
 */
record PhoenixKeys(KeyLayout layout, boolean isSalted) {
  private static final int ARRAY_TRAILER_BYTES = 2 * Integer.BYTES + 1;

  /** Throws if the key cannot be one of Phoenix's. */
  Bytes translate(Bytes stored) {
    int salt = isSalted ? 1 : 0;
    require(stored.length() > salt);
    byte[] key = Arrays.copyOfRange(stored.array(), salt, stored.length());
    int[] bounds = new int[2 * layout.fields().size()];
    if (!layout.split(key, 0, key.length, bounds)) {
      return Bytes.wrap(key);
    }
    int used = 0;
    for (ColumnDef field : layout.fields()) {
      int start = bounds[2 * field.keyPosition()];
      int end = bounds[2 * field.keyPosition() + 1];
      if (end <= start) {
        continue;
      }
      if (field.descending() && field.type().isArray()) {
        return Bytes.copyOf(key, 0, start)
            .concat(descendingArray(Arrays.copyOfRange(key, start, end), field.type()));
      }
      if (field.descending() && field.type().base() == DataType.BOOLEAN && key[start] >= 0) {
        // Phoenix swaps the two values, where Basalt flips their bits.
        key[start] = (byte) (key[start] == 0 ? ~1 : ~0);
      }
      used = end;
    }
    // After a last field of fixed width, the fields of a view may follow.
    boolean endsVarying = layout.fields().get(layout.fields().size() - 1).type().width() == 0;
    int length = key.length;
    while (endsVarying && length > Math.max(used, 1) && key[length - 1] == 0) {
      length--;
    }
    return Bytes.copyOf(key, 0, length);
  }

  /** Phoenix flips only the elements and their separators, and adds a byte. Basalt flips all. */
  private static Bytes descendingArray(byte[] field, SqlType type) {
    require(field[field.length - 1] == -1);
    byte[] array = Arrays.copyOf(field, field.length - 1);
    if (type.element().width() == 0) {
      require(array.length > ARRAY_TRAILER_BYTES);
      int trailer = array.length - ARRAY_TRAILER_BYTES;
      int firstOffset = ByteBuffer.wrap(array).getInt(trailer);
      require(firstOffset >= 2 && firstOffset <= trailer);
      flipRunsOfNulls(array, firstOffset, trailer);
      flip(array, firstOffset, array.length);
    }
    return Bytes.wrap(array);
  }

  /** A run starts with a zero, and ends at the next offset. In a key, all offsets are shorts. */
  private static void flipRunsOfNulls(byte[] array, int firstOffset, int trailer) {
    ByteBuffer offsets = ByteBuffer.wrap(array);
    int start = 0;
    for (int at = firstOffset; at < trailer; at += Short.BYTES) {
      int end = offsets.getShort(at) + Short.MAX_VALUE;
      require(start <= end && end < firstOffset);
      if (array[start] == 0) {
        flip(array, start, end);
      }
      start = end;
    }
  }

  private static void flip(byte[] bytes, int start, int end) {
    for (int i = start; i < end; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
  }

  private static void require(boolean holds) {
    if (!holds) {
      throw ErrorCode.INVALID_ARGUMENT.exception("Its key does not fit the primary key.");
    }
  }
}
