package basalt.sql.catalog;

import java.util.Set;

/** The options of stored tables and families that a statement can set. */
public final class StoredOptions {
  public static final Set<String> OF_FAMILIES =
      Set.of(
          "VERSIONS",
          "MIN_VERSIONS",
          "TTL",
          "KEEP_DELETED_CELLS",
          "COMPRESSION",
          "COMPRESSION_COMPACT",
          "BLOOMFILTER",
          "BLOCKSIZE",
          "BLOCKCACHE",
          "IN_MEMORY",
          "DATA_BLOCK_ENCODING",
          "REPLICATION_SCOPE",
          "NEW_VERSION_BEHAVIOR",
          "ENCRYPTION");

  public static final Set<String> OF_TABLES =
      Set.of(
          "SALT_BUCKETS",
          "DURABILITY",
          "MAX_FILESIZE",
          "MEMSTORE_FLUSHSIZE",
          "READONLY",
          "COMPACTION_ENABLED",
          "SPLIT_ENABLED",
          "MERGE_ENABLED",
          "SPLIT_POLICY",
          "NORMALIZATION_ENABLED",
          "REGION_REPLICATION");

  private StoredOptions() {}
}
