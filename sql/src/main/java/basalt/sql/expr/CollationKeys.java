package basalt.sql.expr;

import java.text.Collator;
import java.util.Arrays;

/**
 * Gives the keys that a collator does, sooner. A key lists the weights of all characters at one
 * level, and then at the next. So where no character changes its neighbour's, as in most ASCII
 * text, the key can be put together from those of single characters. One thread at a time.
 */
final class CollationKeys {
  private static final int ASCII = 128;
  private static final byte UNTRIED = 0;
  private static final byte INDEPENDENT = 1;
  private static final byte JOINED = 2;

  /** A weight takes two bytes, and so does the zero between two levels. */
  private static final int WEIGHT_BYTES = 2;

  /** Trying a pair costs as much as a short key, so the first few are not worth it. */
  private static final int FIRST_PLAIN_KEYS = 16;

  private final Collator collator;
  private final byte[][] ofCharacter = new byte[ASCII][];
  private byte[] pairs = new byte[0];
  private int plainKeys;

  CollationKeys(Collator collator) {
    this.collator = collator;
  }

  byte[] of(String text) {
    boolean composes =
        plainKeys == FIRST_PLAIN_KEYS
            && text.length() > 1
            && collator.getStrength() != Collator.IDENTICAL;
    for (int i = 1; composes && i < text.length(); i++) {
      composes = areIndependent(text.charAt(i - 1), text.charAt(i));
    }
    plainKeys = Math.min(FIRST_PLAIN_KEYS, plainKeys + 1);
    return composes ? compose(text) : ask(text);
  }

  private byte[] ask(String text) {
    return collator.getCollationKey(text).toByteArray();
  }

  private boolean areIndependent(char first, char second) {
    if (first >= ASCII || second >= ASCII) {
      return false;
    }
    pairs = pairs.length == 0 ? new byte[ASCII * ASCII] : pairs;
    int pair = first * ASCII + second;
    if (pairs[pair] == UNTRIED) {
      String both = "" + first + second;
      pairs[pair] =
          hasOneWeightALevel(first)
                  && hasOneWeightALevel(second)
                  && Arrays.equals(compose(both), ask(both))
              ? INDEPENDENT
              : JOINED;
    }
    return pairs[pair] == INDEPENDENT;
  }

  private boolean hasOneWeightALevel(char character) {
    if (ofCharacter[character] == null) {
      ofCharacter[character] = ask(String.valueOf(character));
    }
    byte[] key = ofCharacter[character];
    return key.length == WEIGHT_BYTES * (levels() + 2) && (key[0] | key[1]) != 0;
  }

  private int levels() {
    return collator.getStrength() + 1;
  }

  private byte[] compose(String text) {
    byte[] key = new byte[WEIGHT_BYTES * (levels() * text.length() + 2)];
    for (int level = 0; level < levels(); level++) {
      int to = WEIGHT_BYTES * level * (text.length() + 1);
      int from = 2 * WEIGHT_BYTES * level;
      for (int i = 0; i < text.length(); i++) {
        byte[] single = ofCharacter[text.charAt(i)];
        key[to++] = single[from];
        key[to++] = single[from + 1];
      }
    }
    return key;
  }
}
