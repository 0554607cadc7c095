package basalt.api;

/**
 * Turns keys that would pile onto one region into keys that spread, and back. Encoded keys lose
 * their order, so scans by range are gone; SALT_BUCKETS keeps them.
 */
public sealed interface KeyEncoder {
  Bytes encode(Bytes key);

  /** Refuses a key that this encoder did not make, as far as it can tell. */
  Bytes decode(Bytes stored);

  /** Puts the first lower-case hex digits of the key's MD5 before it, as HexStringSplit expects. */
  static KeyEncoder hashPrefix(int digits) {
    return new HashPrefix(digits);
  }

  /** Reverses the bytes, so that those which change fastest lead. */
  static KeyEncoder reversal() {
    return new Reversal();
  }

  /** See {@link #hashPrefix}. */
  record HashPrefix(int digits) implements KeyEncoder {
    private static final int MAX_DIGITS = 32;

    public HashPrefix {
      if (digits < 1 || digits > MAX_DIGITS) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "A hash prefix has 1 to %d digits, not %d.", MAX_DIGITS, digits);
      }
    }

    @Override
    public Bytes encode(Bytes key) {
      return Bytes.of(key.md5Hex().substring(0, digits)).concat(key);
    }

    @Override
    public Bytes decode(Bytes stored) {
      int start = Math.min(digits, stored.length());
      Bytes key = Bytes.copyOf(stored.array(), start, stored.length() - start);
      if (!encode(key).equals(stored)) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "Key '%s' does not start with %d digits of its hash.", stored.brief(), digits);
      }
      return key;
    }
  }

  /** See {@link #reversal}. */
  record Reversal() implements KeyEncoder {
    @Override
    public Bytes encode(Bytes key) {
      byte[] reversed = new byte[key.length()];
      for (int i = 0; i < reversed.length; i++) {
        reversed[i] = key.array()[reversed.length - 1 - i];
      }
      return Bytes.wrap(reversed);
    }

    @Override
    public Bytes decode(Bytes stored) {
      return encode(stored);
    }
  }
}
