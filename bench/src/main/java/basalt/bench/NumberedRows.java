package basalt.bench;

import basalt.api.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Random;

/** Rows of ten 100-byte fields, cheap to make and to check, whose keys are in no order. */
final class NumberedRows {
  static final int FIELDS = 10;
  static final int KEY_BYTES = Long.BYTES;
  static final int VALUE_BYTES = 100;

  /** Far more than a block holds, so that nothing compresses. */
  private static final byte[] NOISE = new byte[1 << 20];

  static {
    new Random(1).nextBytes(NOISE);
  }

  private NumberedRows() {}

  static byte[] key(long number) {
    return Bytes.of(number * 0x9E3779B97F4A7C15L).array();
  }

  static byte[] value(byte[] key, int field) {
    return Arrays.copyOfRange(NOISE, startOf(key, field), startOf(key, field) + VALUE_BYTES);
  }

  /** The key may have more bytes after it. */
  static void check(byte[] key, int field, byte[] value) {
    int start = startOf(key, field);
    Meter.check(
        Arrays.equals(value, 0, value.length, NOISE, start, start + VALUE_BYTES),
        "a value is another field's");
  }

  private static int startOf(byte[] key, int field) {
    int noise = ByteBuffer.wrap(key).getInt(Integer.BYTES);
    return Math.floorMod(noise, NOISE.length - FIELDS * VALUE_BYTES) + field * VALUE_BYTES;
  }
}
