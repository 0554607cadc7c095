package basalt.gateway.console;

import basalt.api.Bytes;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/**
 * Gives keys a place from 0 to 1, as if they were numbers whose digits are the bytes seen at each
 * position. So keys of decimal or hex digits lie evenly, where their bytes would leave gaps. A
 * place does not depend on how often a key comes, which would spread a hot range out of sight.
 */
final class KeyAxis {
  private static final double ENOUGH_PLACES = 1e12;

  /** By position, the bytes seen there plus one, where 0 is a key that has ended. */
  private final List<BitSet> digits = new ArrayList<>();

  private final double first;
  private final double last;

  /** Takes at least one key. */
  KeyAxis(List<Bytes> keys) {
    int length = keys.stream().mapToInt(Bytes::length).max().orElseThrow();
    double places = 1;
    for (int position = 0; position < length && places < ENOUGH_PLACES; position++) {
      BitSet seen = new BitSet();
      for (Bytes key : keys) {
        seen.set(digitOf(key, position));
      }
      // Few keys show few of a number's digits, and would seem further apart than they are.
      if (seen.get(digitOf('0'), digitOf('9') + 1).cardinality() > 1) {
        seen.set(digitOf('0'), digitOf('9') + 1);
      }
      digits.add(seen);
      places *= seen.cardinality();
    }
    first = numberOf(Collections.min(keys));
    last = numberOf(Collections.max(keys));
  }

  /** Takes one of the keys that it was made from. */
  double placeOf(Bytes key) {
    return first == last ? 0.5 : (numberOf(key) - first) / (last - first);
  }

  private double numberOf(Bytes key) {
    double number = 0;
    for (int position = 0; position < digits.size(); position++) {
      BitSet seen = digits.get(position);
      number = number * seen.cardinality() + seen.get(0, digitOf(key, position)).cardinality();
    }
    return number;
  }

  private static int digitOf(Bytes key, int position) {
    return position < key.length() ? digitOf(Byte.toUnsignedInt(key.array()[position])) : 0;
  }

  private static int digitOf(int value) {
    return value + 1;
  }
}
