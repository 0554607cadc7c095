package basalt.api.filter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;

/** Finds lower-case text in linear time (Knuth, Morris and Pratt), and in place if it is ASCII. */
final class SubstringSearch implements Operand.Gauge {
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
    if (Slices.isAscii(bytes, offset, length)) {
      return search(bytes, offset, length);
    }
    byte[] lowered =
        new String(bytes, offset, length, UTF_8).toLowerCase(Locale.ROOT).getBytes(UTF_8);
    return search(lowered, 0, lowered.length);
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
