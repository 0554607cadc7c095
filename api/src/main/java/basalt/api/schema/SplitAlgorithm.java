package basalt.api.schema;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Ways to cut a new table into regions of equal key space, under HBase's names for them. */
public enum SplitAlgorithm {
  /** For keys that start with lower-case hex digits, such as a hash. */
  HEX_STRING("HexStringSplit", BigInteger.ONE.shiftLeft(Integer.SIZE)),
  /** For keys that start with evenly spread decimal digits. */
  DECIMAL_STRING("DecimalStringSplit", BigInteger.TEN.pow(8)),
  /** For keys that start with evenly spread bytes. */
  UNIFORM("UniformSplit", BigInteger.ONE.shiftLeft(Long.SIZE));

  private final String hbaseName;
  private final BigInteger keySpace;

  SplitAlgorithm(String hbaseName, BigInteger keySpace) {
    this.hbaseName = hbaseName;
    this.keySpace = keySpace;
  }

  public String hbaseName() {
    return hbaseName;
  }

  /** Returns the keys between this many regions. */
  public List<Bytes> splitKeys(int regions) {
    long step = keySpace.divide(BigInteger.valueOf(regions)).longValue();
    return IntStream.range(1, regions)
        .mapToObj(
            i ->
                switch (this) {
                  case HEX_STRING -> Bytes.of(String.format(Locale.ROOT, "%08x", step * i));
                  case DECIMAL_STRING -> Bytes.of(String.format(Locale.ROOT, "%08d", step * i));
                  case UNIFORM -> Bytes.of(step * i);
                })
        .toList();
  }

  /** Returns the keys that cut a sample of a table's keys, in any order, into equal parts. */
  public static List<Bytes> splitKeysOf(Collection<Bytes> sample, int regions) {
    List<Bytes> keys = sample.stream().distinct().sorted().toList();
    if (regions < 1 || keys.size() < regions) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A sample of %d different keys cannot be cut into %d regions.", keys.size(), regions);
    }
    return IntStream.range(1, regions)
        .mapToObj(i -> keys.get((int) ((long) i * keys.size() / regions)))
        .toList();
  }
}
