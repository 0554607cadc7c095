package basalt.storage.cell;

import basalt.api.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * A key's head is the number that its next few bytes make, past a prefix that it shares with its
 * neighbours. Heads lie side by side, so searching or sorting them spares most visits to the keys,
 * each of which waits for memory. Keys with equal heads must still be compared.
 */
public final class KeyHeads {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private KeyHeads() {}

  /** Returns eight bytes, padded with zeros, as a number whose signed order is theirs. */
  public static long of(byte[] key, int offset, int length, int prefixLength) {
    long head = 0;
    if (length - prefixLength >= Long.BYTES) {
      head = (long) WORD.get(key, offset + prefixLength);
    } else {
      for (int i = prefixLength, shift = Long.SIZE - Byte.SIZE;
          i < length;
          i++, shift -= Byte.SIZE) {
        head |= Byte.toUnsignedLong(key[offset + i]) << shift;
      }
    }
    return head ^ Long.MIN_VALUE;
  }

  /** Returns a head of four bytes. */
  public static int shortOf(byte[] key, int offset, int length, int prefixLength) {
    return (int) (of(key, offset, length, prefixLength) >> Integer.SIZE);
  }

  public static int sharedLength(
      byte[] left, int leftOffset, int leftLength, byte[] right, int rightOffset, int rightLength) {
    int first =
        Arrays.mismatch(
            left,
            leftOffset,
            leftOffset + leftLength,
            right,
            rightOffset,
            rightOffset + rightLength);
    return first < 0 ? leftLength : first;
  }

  /** Returns 0 if the key starts with the prefix, or else on which side of all such it sorts. */
  public static int compareToPrefix(Bytes key, byte[] prefix, int offset, int length) {
    return Bytes.compare(key.array(), 0, Math.min(key.length(), length), prefix, offset, length);
  }
}
