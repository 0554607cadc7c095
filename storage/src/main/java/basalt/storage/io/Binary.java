package basalt.storage.io;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.zip.CRC32C;

/** Fixed-width numbers, little-endian, and the checksum that all formats use. */
public final class Binary {
  private static final VarHandle INT =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Binary() {}

  public static int getInt(byte[] bytes, int offset) {
    return (int) INT.get(bytes, offset);
  }

  public static void setInt(byte[] bytes, int offset, int value) {
    INT.set(bytes, offset, value);
  }

  public static long getLong(byte[] bytes, int offset) {
    return (long) LONG.get(bytes, offset);
  }

  public static void setLong(byte[] bytes, int offset, long value) {
    LONG.set(bytes, offset, value);
  }

  public static int checksum(byte[] bytes, int offset, int length) {
    CRC32C crc = new CRC32C();
    crc.update(bytes, offset, length);
    return (int) crc.getValue();
  }

  /** Hashes a key to 64 bits. Bloom filters on disk depend on it, so it must never change. */
  public static long hash(long seed, byte[] bytes, int offset, int length) {
    long hash = seed + length;
    int at = offset;
    int end = offset + length;
    for (; end - at >= Long.BYTES; at += Long.BYTES) {
      hash = mix(hash ^ getLong(bytes, at));
    }
    long tail = 0;
    for (; at < end; at++) {
      tail = tail << 8 | Byte.toUnsignedLong(bytes[at]);
    }
    return mix(mix(hash ^ tail));
  }

  private static long mix(long value) {
    long product = (value ^ value >>> 32) * 0x9E3779B97F4A7C15L;
    return product ^ product >>> 29;
  }
}
