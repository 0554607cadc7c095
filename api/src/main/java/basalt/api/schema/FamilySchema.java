package basalt.api.schema;

import basalt.api.Bytes;
import basalt.api.Mutation;

/** A column family. Each typed accessor refuses a value that makes no sense. */
public record FamilySchema(Bytes name, Options options) {
  /** HBase's default, which its clients send unasked. It leaves the size to the server. */
  public static final int USUAL_BLOCK_BYTES = 64 << 10;

  /** The TTL, in seconds, that stands for none. */
  public static final int FOREVER_SECONDS = Integer.MAX_VALUE;

  public static final String REPLICATION_SCOPE = "REPLICATION_SCOPE";

  /** How store file blocks are compressed. */
  public enum Compression {
    NONE,
    SNAPPY,
    LZ4,
    ZSTD,
    GZ
  }

  /** HBase's names for compression, in the order of its numbers for them. */
  public enum CompressionName {
    LZO,
    GZ,
    NONE,
    SNAPPY,
    LZ4,
    BZIP2,
    ZSTD,
    LZMA,
    BROTLI
  }

  /** What the Bloom filters of store files are keyed by. */
  public enum Bloom {
    NONE,
    ROW,
    ROWCOL,
    /** Served as {@link #ROW}. */
    ROWPREFIX_FIXED_LENGTH
  }

  /** Whether deleted cells stay, for reads of an earlier time range and for raw scans. */
  public enum KeepDeleted {
    FALSE,
    TRUE,
    /** They stay until their delete marker passes the family's TTL. */
    TTL
  }

  public static FamilySchema of(String name) {
    return new FamilySchema(Bytes.of(name), Options.NONE);
  }

  public FamilySchema with(String option, String value) {
    return new FamilySchema(name, options.with(option, value));
  }

  public int versions() {
    return options.number("VERSIONS", 1, Integer.MAX_VALUE).orElse(1L).intValue();
  }

  /** Returns how many versions of a column outlive the TTL. */
  public int minVersions() {
    return options.number("MIN_VERSIONS", 0, versions()).orElse(0L).intValue();
  }

  /** Returns how long cells live after their timestamp, or {@link Mutation#FOREVER}. */
  public long ttlMillis() {
    return options
        .number("TTL", 1, FOREVER_SECONDS)
        .filter(seconds -> seconds != FOREVER_SECONDS)
        .map(seconds -> seconds * 1000)
        .orElse(Mutation.FOREVER);
  }

  public KeepDeleted keepDeleted() {
    return options.choice("KEEP_DELETED_CELLS", KeepDeleted.class).orElse(KeepDeleted.FALSE);
  }

  /** Whether deletes and the version limit go by the order of writes as well as by timestamp. */
  public boolean newVersionBehavior() {
    return options.flag("NEW_VERSION_BEHAVIOR").orElse(false);
  }

  public CompressionName compressionName() {
    return options.choice("COMPRESSION", CompressionName.class).orElse(CompressionName.NONE);
  }

  /** A codec that Basalt lacks is served by one with its aim: to be quick, or to be small. */
  public Compression compression() {
    return switch (compressionName()) {
      case NONE -> Compression.NONE;
      case SNAPPY -> Compression.SNAPPY;
      case GZ -> Compression.GZ;
      case LZ4, LZO -> Compression.LZ4;
      case ZSTD, BZIP2, LZMA, BROTLI -> Compression.ZSTD;
    };
  }

  public Bloom bloom() {
    return options.choice("BLOOMFILTER", Bloom.class).orElse(Bloom.ROW);
  }

  public int blockBytes() {
    return options.number("BLOCKSIZE", 1, 16 << 20).map(Long::intValue).orElse(USUAL_BLOCK_BYTES);
  }

  /** Whether its changes go to the peers that cover it. */
  public boolean isReplicated() {
    return options.number(REPLICATION_SCOPE, 0, 2).orElse(0L) > 0;
  }

  public boolean inMemory() {
    return options.flag("IN_MEMORY").orElse(false);
  }

  public boolean blockCache() {
    return options.flag("BLOCKCACHE").orElse(true);
  }
}
