package basalt.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An immutable byte string, ordered by unsigned bytes: a row key, family, qualifier or value. */
public final class Bytes implements Comparable<Bytes> {
  public static final Bytes EMPTY = new Bytes(new byte[0]);

  private static final HexFormat HEX = HexFormat.of().withUpperCase();
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
  private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
  private static final int BRIEF_BYTES = 64;
  private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

  private final byte[] array;

  private Bytes(byte[] array) {
    this.array = array;
  }

  /** Returns the text as UTF-8. */
  public static Bytes of(String text) {
    return new Bytes(text.getBytes(UTF_8));
  }

  /** Returns eight big-endian bytes, the form that counters have. */
  public static Bytes of(long number) {
    return new Bytes(ByteBuffer.allocate(Long.BYTES).putLong(number).array());
  }

  public static Bytes copyOf(byte[] array) {
    return copyOf(array, 0, array.length);
  }

  public static Bytes copyOf(byte[] array, int offset, int length) {
    return length == 0 ? EMPTY : new Bytes(Arrays.copyOfRange(array, offset, offset + length));
  }

  /** Takes the array without copying it. Nothing may change it afterwards. */
  public static Bytes wrap(byte[] array) {
    return new Bytes(array);
  }

  /** Returns the array itself, not a copy. Do not change it. */
  public byte[] array() {
    return array;
  }

  public int length() {
    return array.length;
  }

  public boolean isEmpty() {
    return array.length == 0;
  }

  /** Reads the bytes as UTF-8. */
  public String toText() {
    return new String(array, UTF_8);
  }

  /** Reads the bytes as UTF-8, if that is what they are. */
  public Optional<String> asText() {
    String text = toText();
    return of(text).equals(this) ? Optional.of(text) : Optional.empty();
  }

  /** Reads a counter: exactly eight big-endian bytes. */
  public long toLong() {
    if (array.length != Long.BYTES) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A number is 8 bytes wide, but '%s' is %d.", brief(), array.length);
    }
    return ByteBuffer.wrap(array).getLong();
  }

  public boolean startsWith(Bytes prefix) {
    int length = prefix.array.length;
    return length <= array.length && Arrays.equals(array, 0, length, prefix.array, 0, length);
  }

  public Bytes concat(Bytes suffix) {
    byte[] joined = Arrays.copyOf(array, array.length + suffix.array.length);
    System.arraycopy(suffix.array, 0, joined, array.length, suffix.array.length);
    return new Bytes(joined);
  }

  /** Returns the smallest byte string that sorts after this one. */
  public Bytes successor() {
    return new Bytes(Arrays.copyOf(array, array.length + 1));
  }

  /** Returns the smallest string after all that start with this one; empty if there is none. */
  public Bytes prefixEnd() {
    int length = array.length;
    while (length > 0 && array[length - 1] == (byte) 0xFF) {
      length--;
    }
    if (length == 0) {
      return EMPTY;
    }
    byte[] end = Arrays.copyOf(array, length);
    end[length - 1]++;
    return new Bytes(end);
  }

  /** Returns its MD5 as 32 lower-case hex digits. */
  String md5Hex() {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("MD5").digest(array));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM has MD5.", e);
    }
  }

  /** Compares two slices in the order of keys. */
  public static int compare(
      byte[] left, int leftOffset, int leftLength, byte[] right, int rightOffset, int rightLength) {
    // Keys are short, and for those the JDK's comparison spends most of its time setting up.
    int common = Math.min(leftLength, rightLength);
    int order =
        common < Long.BYTES
            ? compareShort(left, leftOffset, right, rightOffset, common)
            : compareWords(left, leftOffset, right, rightOffset, common);
    return order != 0 ? order : leftLength - rightLength;
  }

  /** The last word may overlap the one before, which was equal. */
  private static int compareWords(
      byte[] left, int leftOffset, byte[] right, int rightOffset, int length) {
    int last = length - Long.BYTES;
    for (int i = 0; ; i = Math.min(last, i + Long.BYTES)) {
      long leftWord = (long) WORD.get(left, leftOffset + i);
      long rightWord = (long) WORD.get(right, rightOffset + i);
      if (leftWord != rightWord || i == last) {
        return Long.compareUnsigned(leftWord, rightWord);
      }
    }
  }

  private static int compareShort(
      byte[] left, int leftOffset, byte[] right, int rightOffset, int length) {
    if (length > 0
        && leftOffset <= left.length - Long.BYTES
        && rightOffset <= right.length - Long.BYTES) {
      int excessBits = Long.SIZE - length * Byte.SIZE;
      return Long.compare(
          (long) WORD.get(left, leftOffset) >>> excessBits,
          (long) WORD.get(right, rightOffset) >>> excessBits);
    }
    for (int i = 0; i < length; i++) {
      int order = Byte.compareUnsigned(left[leftOffset + i], right[rightOffset + i]);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  @Override
  public int compareTo(Bytes other) {
    return compare(array, 0, array.length, other.array, 0, other.array.length);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
  }

  @Override
  public int hashCode() {
    // Each request looks up its region by a long name, which the JDK would hash byte by byte.
    long hash = array.length;
    int i = 0;
    for (; i <= array.length - Long.BYTES; i += Long.BYTES) {
      hash = (hash ^ hash >>> Integer.SIZE ^ (long) WORD.get(array, i)) * HASH_MULTIPLIER;
    }
    for (; i < array.length; i++) {
      hash = (hash + array[i]) * HASH_MULTIPLIER;
    }
    return Long.hashCode(hash);
  }

  /** Returns it with each {@code \xNN} turned into that byte, which undoes {@link #toString}. */
  public Bytes unescaped() {
    return new Bytes(
        ESCAPE
            .matcher(new String(array, ISO_8859_1))
            .replaceAll(
                hex ->
                    Matcher.quoteReplacement(
                        Character.toString(HexFormat.fromHexDigits(hex.group(1)))))
            .getBytes(ISO_8859_1));
  }

  /** Like {@link #toString}, but cut to a length that suits an error message. */
  public String brief() {
    return array.length <= BRIEF_BYTES ? toString() : copyOf(array, 0, BRIEF_BYTES) + "...";
  }

  /** Shows printable ASCII as it is, and the backslash and all other bytes as {@code \xNN}. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(array.length);
    for (byte value : array) {
      if (value >= ' ' && value <= '~' && value != '\\') {
        text.append((char) value);
      } else {
        text.append("\\x").append(HEX.toHexDigits(value));
      }
    }
    return text.toString();
  }
}
