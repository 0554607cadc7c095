package basalt.master;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import java.util.Optional;
import java.util.Set;

/** When and where a table's regions split, read from the options that HBase has for it. */
public final class SplitPolicy {
  private static final String HBASE_PACKAGE = "org.apache.hadoop.hbase.regionserver.";

  /** HBase's policies that go by size. Here they all split at MAX_FILESIZE. */
  private static final Set<String> BY_SIZE =
      Set.of(
          "ConstantSizeRegionSplitPolicy",
          "IncreasingToUpperBoundRegionSplitPolicy",
          "SteppingSplitPolicy",
          "BusyRegionSplitPolicy");

  private static final String BY_PREFIX = "KeyPrefixRegionSplitPolicy";
  private static final String BY_DELIMITER = "DelimitedKeyPrefixRegionSplitPolicy";
  private static final String DISABLED = "DisabledRegionSplitPolicy";
  private static final String RESTRICTION = "hbase.regionserver.region.split_restriction";

  /** The newer way to keep prefixes together, which goes with any policy. */
  private enum Restriction {
    NONE,
    KEYPREFIX,
    DELIMITEDKEYPREFIX
  }

  private final boolean allowsSplits;
  private final Optional<Long> maxBytes;
  private final int prefixBytes;
  private final Bytes delimiter;

  private SplitPolicy(TableSchema schema) {
    Options options = schema.options();
    String policy = policyName(options);
    Restriction restriction =
        options.choice(RESTRICTION + ".type", Restriction.class).orElse(Restriction.NONE);
    allowsSplits = schema.splitEnabled() && !policy.equals(DISABLED);
    maxBytes = schema.maxRegionBytes();
    if (restriction == Restriction.KEYPREFIX) {
      prefixBytes = prefixBytes(options, RESTRICTION + ".prefix_length");
    } else if (policy.equals(BY_PREFIX)) {
      String oldKey = "prefix_split_key_policy.prefix_length";
      String key = BY_PREFIX + ".prefix_length";
      boolean spelledTheOldWay = options.text(key).isEmpty() && options.text(oldKey).isPresent();
      prefixBytes = prefixBytes(options, spelledTheOldWay ? oldKey : key);
    } else {
      prefixBytes = Cell.MAX_ROW_BYTES;
    }
    if (restriction == Restriction.DELIMITEDKEYPREFIX) {
      delimiter = delimiter(options, RESTRICTION + ".delimiter");
    } else if (policy.equals(BY_DELIMITER)) {
      delimiter = delimiter(options, BY_DELIMITER + ".delimiter");
    } else {
      delimiter = Bytes.EMPTY;
    }
  }

  /** Reads the table's policy, and refuses one that is unknown or incomplete. */
  public static SplitPolicy of(TableSchema schema) {
    return new SplitPolicy(schema);
  }

  /** Whether a region with this many bytes in store files should split by itself. */
  public boolean isOversized(long storeFileBytes, long defaultMaxBytes) {
    return allowsSplits && storeFileBytes > maxBytes.orElse(defaultMaxBytes);
  }

  boolean allowsSplits() {
    return allowsSplits;
  }

  /** Returns the start of the group of rows that must stay in one region with this row. */
  Bytes boundaryFor(Bytes row) {
    int length = Math.min(row.length(), prefixBytes);
    int width = delimiter.length();
    for (int at = 0; width > 0 && at < length && at + width <= row.length(); at++) {
      if (Bytes.compare(row.array(), at, width, delimiter.array(), 0, width) == 0) {
        return Bytes.copyOf(row.array(), 0, at);
      }
    }
    return Bytes.copyOf(row.array(), 0, length);
  }

  private static String policyName(Options options) {
    String className =
        options
            .text("SPLIT_POLICY")
            .or(() -> options.text("hbase.regionserver.region.split.policy"))
            .orElse(HBASE_PACKAGE + "ConstantSizeRegionSplitPolicy");
    String name =
        className.startsWith(HBASE_PACKAGE) ? className.substring(HBASE_PACKAGE.length()) : "";
    if (!BY_SIZE.contains(name) && !Set.of(BY_PREFIX, BY_DELIMITER, DISABLED).contains(name)) {
      throw ErrorCode.UNSUPPORTED.exception(
          "Basalt has no split policy '%s'. It has those of %s*: by size, key prefix, delimited"
              + " key prefix, and disabled.",
          Bytes.of(className).brief(), HBASE_PACKAGE);
    }
    return name;
  }

  private static int prefixBytes(Options options, String key) {
    return options.number(key, 1, Cell.MAX_ROW_BYTES).orElseThrow(() -> missing(key)).intValue();
  }

  private static Bytes delimiter(Options options, String key) {
    return options
        .text(key)
        .filter(text -> !text.isEmpty())
        .map(Bytes::of)
        .orElseThrow(() -> missing(key));
  }

  private static BasaltException missing(String key) {
    return ErrorCode.INVALID_ARGUMENT.exception("The split policy needs the option %s.", key);
  }
}
