package basalt.api;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Reads a varint from the eight bytes that start with it. Every stored row has a timestamp of six,
 * which a loop would take one by one.
 */
public final class VarintWord {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long HIGH_BITS = 0x8080808080808080L;

  private VarintWord() {}

  public static long at(byte[] array, int offset) {
    return (long) WORD.get(array, offset);
  }

  /** Returns the varint's size, or 9 if it goes on past the word. */
  public static int sizeOf(long word) {
    return (Long.numberOfTrailingZeros(~word & HIGH_BITS) >>> 3) + 1;
  }

  /** Only for a varint that ends in the word. */
  public static long valueOf(long word) {
    long lastBytes = ~word & HIGH_BITS;
    long own = word & (lastBytes ^ (lastBytes - 1));
    long pairs = (own & 0x007F007F007F007FL) | (own & 0x7F007F007F007F00L) >>> 1;
    long fours = (pairs & 0x00003FFF00003FFFL) | (pairs & 0x3FFF00003FFF0000L) >>> 2;
    return (fours & 0x000000000FFFFFFFL) | (fours & 0x0FFFFFFF00000000L) >>> 4;
  }

  /** Returns the number whose sign is in a varint's lowest bit. */
  public static long signed(long varint) {
    return varint >>> 1 ^ -(varint & 1);
  }
}
