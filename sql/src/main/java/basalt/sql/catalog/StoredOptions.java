package basalt.sql.catalog;

import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.sql.syntax.ParsedSql;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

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

  /** Returns those that a table has, by their names in a statement. */
  public static Map<String, String> in(TableSchema schema) {
    Map<String, String> found = new TreeMap<>();
    Stream.concat(OF_TABLES.stream(), Stream.of(TableDef.TRANSACTIONAL))
        .forEach(name -> schema.options().text(name).ifPresent(value -> found.put(name, value)));
    for (FamilySchema family : schema.families()) {
      String prefix =
          schema.families().size() == 1 ? "" : ParsedSql.quote(family.name().toText()) + ".";
      OF_FAMILIES.forEach(
          name -> family.options().text(name).ifPresent(value -> found.put(prefix + name, value)));
    }
    return found;
  }
}
