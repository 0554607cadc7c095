package basalt.sql.vector;

import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.zip.CRC32C;

/**
 * Tells most values from those of a set, in few bytes. It is exact if the set's values lie close
 * together, and is otherwise a Bloom filter. No NULL passes it. Immutable.
 */
public final class KeyFilter {
  private static final int MAX_WORDS = 1 << 17;
  private static final int VALUES_PER_WORD = 4;

  /** More would set most bits. */
  public static final int MAX_VALUES = 4 * VALUES_PER_WORD * MAX_WORDS;

  private final long least;
  private final long greatest;
  private final long[] words;

  private KeyFilter(long least, long greatest, long[] words) {
    this.least = least;
    this.greatest = greatest;
    this.words = words;
  }

  public static KeyFilter of(Vector values) {
    long[] codes = codesOf(values);
    long least = Long.MAX_VALUE;
    long greatest = KeyCodes.NULL;
    for (long code : codes) {
      least = code == KeyCodes.NULL ? least : Math.min(least, code);
      greatest = Math.max(greatest, code);
    }
    if (least > greatest) {
      return new KeyFilter(0, 0, new long[1]);
    }
    long exactWords = (greatest - least) / Long.SIZE + 1;
    int hashedWords =
        Math.min(MAX_WORDS, 2 * Integer.highestOneBit(codes.length / VALUES_PER_WORD + 8));
    boolean isExact = exactWords <= Math.min(MAX_WORDS, Math.max(4096, 8L * hashedWords));
    KeyFilter filter =
        new KeyFilter(least, greatest, new long[isExact ? (int) exactWords : hashedWords]);
    for (long code : codes) {
      if (code != KeyCodes.NULL && isExact) {
        filter.words[(int) ((code - least) >>> 6)] |= 1L << (code - least);
      } else if (code != KeyCodes.NULL) {
        filter.words[filter.wordOf(spread(code))] |= bitsOf(spread(code));
      }
    }
    return filter;
  }

  /** They must be the same on every node. */
  private static long[] codesOf(Vector values) {
    CRC32C checksum = new CRC32C();
    return new KeyCodes(
            key -> {
              checksum.reset();
              checksum.update(key.array(), 0, key.size());
              return checksum.getValue();
            })
        .of(values);
  }

  private static long spread(long code) {
    return (code ^ (code >>> Integer.SIZE)) * 0x9E3779B97F4A7C15L;
  }

  private int wordOf(long hash) {
    return (int) (hash >>> 47) & (words.length - 1);
  }

  private static long bitsOf(long hash) {
    return 1L << (hash >>> 41) | 1L << (hash >>> 35) | 1L << (hash >>> 29);
  }

  /** Returns the positions of the values that may be in the set. */
  public int[] select(Vector values) {
    long[] codes = codesOf(values);
    int[] rows = new int[codes.length];
    int count = 0;
    if ((greatest - least) >>> 6 < words.length) {
      for (int i = 0; i < codes.length; i++) {
        if (codes[i] >= least && codes[i] <= greatest) {
          long bit = codes[i] - least;
          rows[count] = i;
          count += (int) (words[(int) (bit >>> 6)] >>> bit) & 1;
        }
      }
    } else {
      for (int i = 0; i < codes.length; i++) {
        long hash = spread(codes[i]);
        rows[count] = i;
        count += (bitsOf(hash) & ~words[wordOf(hash)]) == 0 && codes[i] >= least ? 1 : 0;
      }
    }
    return Positions.first(rows, count);
  }

  public void pack(Packer out) {
    out.number(least).count(greatest - least);
    Batch.of(words.length, new Numbers(Value.Kind.EXACT, 0, words, null)).pack(out);
  }

  public static KeyFilter unpack(Unpacker in) {
    long least = in.number();
    long greatest = least + in.longCount();
    Batch words = Batch.unpack(in, MAX_WORDS);
    if (words.size() == 0 || words.width() != 1 || !(words.column(0) instanceof Numbers numbers)) {
      throw Unpacker.malformed();
    }
    return new KeyFilter(least, greatest, numbers.values);
  }
}
