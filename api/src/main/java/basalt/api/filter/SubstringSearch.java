package basalt.api.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Locale;

/** Finds lower-case text in linear time (Knuth, Morris and Pratt), and in place if it is ASCII. */
final class SubstringSearch implements Operand.Gauge {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = ONES << 7;

  /** What an ASCII letter's two cases differ in. */
  private static final long CASE_BITS = 0x20 * ONES;

  private final byte[] needle;

  /** For each number of bytes matched, how many still match after a mismatch. */
  private final int[] fallback;

  SubstringSearch(String lowerCase) {
    needle = lowerCase.getBytes(UTF_8);
    fallback = new int[needle.length + 1];
    for (int i = 1; i < needle.length; i++) {
      fallback[i + 1] = advance(fallback[i], needle[i]);
    }
  }

  @Override
  public int compare(byte[] bytes, int offset, int length) {
    if (isSurelyAbsent(bytes, offset, length)) {
      return -1;
    }
    if (Slices.isAscii(bytes, offset, length)) {
      return search(bytes, offset, length);
    }
    byte[] lowered =
        new String(bytes, offset, length, UTF_8).toLowerCase(Locale.ROOT).getBytes(UTF_8);
    return search(lowered, 0, lowered.length);
  }

  /**
   * Tries eight places at a time for the needle's first, middle and last bytes, in any case.
   * Returns true if the text is ASCII and no place has all three.
   */
  private boolean isSurelyAbsent(byte[] bytes, int offset, int length) {
    int last = needle.length - 1;
    int end = offset + length;
    if (last < 0 || end > bytes.length - Long.BYTES) {
      return false;
    }
    long first = spread(needle[0]);
    long middle = spread(needle[last / 2]);
    long closing = spread(needle[last]);
    int at = offset;
    for (; at < end - last; at += Long.BYTES) {
      long word = (long) WORD.get(bytes, at);
      long differences =
          ((word | CASE_BITS) ^ first)
              | (((long) WORD.get(bytes, at + last / 2) | CASE_BITS) ^ middle)
              | (((long) WORD.get(bytes, at + last) | CASE_BITS) ^ closing);
      if (anyHighBit((differences - ONES) & ~differences, end - last - at)
          || anyHighBit(word, end - at)) {
        return false;
      }
    }
    return at >= end || Slices.isAscii(bytes, at, end - at);
  }

  private static long spread(byte letter) {
    return ONES * Byte.toUnsignedInt(letter) | CASE_BITS;
  }

  /** Looks at the word's first bytes, of which there is at least one. */
  private static boolean anyHighBit(long word, int bytes) {
    return (word & HIGH_BITS) << (Long.SIZE - Byte.SIZE * Math.min(bytes, Long.BYTES)) != 0;
  }

  private int search(byte[] bytes, int offset, int length) {
    int matched = 0;
    for (int i = 0; i < length && matched < needle.length; i++) {
      int next = bytes[offset + i];
      matched = advance(matched, next >= 'A' && next <= 'Z' ? next + ('a' - 'A') : next);
    }
    return matched == needle.length ? 0 : -1;
  }

  private int advance(int matched, int next) {
    int count = matched;
    while (count > 0 && needle[count] != next) {
      count = fallback[count];
    }
    return needle[count] == next ? count + 1 : 0;
  }
}
