package basalt.api.schema;

import basalt.api.Bucket;
import basalt.api.Bytes;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A table's families, in order of name, and its options. */
public record TableSchema(TableName name, List<FamilySchema> families, Options options) {
  public TableSchema {
    families = families.stream().sorted(Comparator.comparing(FamilySchema::name)).toList();
  }

  public static TableSchema of(String name, FamilySchema... families) {
    return new TableSchema(TableName.of(name), List.of(families), Options.NONE);
  }

  public TableSchema with(String option, String value) {
    return new TableSchema(name, families, options.with(option, value));
  }

  /** Adds the family, or replaces the one of its name. */
  public TableSchema withFamily(FamilySchema family) {
    return new TableSchema(
        name,
        Stream.concat(withoutFamily(family.name()).families.stream(), Stream.of(family)).toList(),
        options);
  }

  public TableSchema withoutFamily(Bytes family) {
    return new TableSchema(
        name, families.stream().filter(other -> !other.name().equals(family)).toList(), options);
  }

  public Optional<FamilySchema> family(Bytes family) {
    return families.stream().filter(other -> other.name().equals(family)).findFirst();
  }

  /** Refuses the name of a family that the table lacks. */
  public void requireFamily(Bytes family) {
    if (family(family).isEmpty()) {
      throw ErrorCode.FAMILY_NOT_FOUND.exception(
          "Table %s has no family '%s'.", name, family.brief());
    }
  }

  /** Returns the durability of mutations that name none. Never USE_DEFAULT. */
  public Durability durability() {
    boolean deferred = options.flag("DEFERRED_LOG_FLUSH").orElse(false);
    return options
        .choice("DURABILITY", Durability.class)
        .filter(durability -> durability != Durability.USE_DEFAULT)
        .orElse(deferred ? Durability.ASYNC_WAL : Durability.SYNC_WAL);
  }

  public boolean readOnly() {
    return options.flag("READONLY").orElse(false);
  }

  public boolean compactionEnabled() {
    return options.flag("COMPACTION_ENABLED").orElse(true);
  }

  /** Returns the size at which a region's memtables flush, if the table sets its own. */
  public Optional<Long> flushBytes() {
    return options.number("MEMSTORE_FLUSHSIZE", -1, Long.MAX_VALUE).filter(bytes -> bytes > 0);
  }

  /** Returns the size of store files past which a region splits, if the table sets its own. */
  public Optional<Long> maxRegionBytes() {
    return options
        .number("MAX_FILESIZE", -1, Long.MAX_VALUE)
        .filter(bytes -> bytes > 0)
        .or(() -> options.number("hbase.hregion.max.filesize", 1, Long.MAX_VALUE));
  }

  /** Returns the size of the largest cell, if the table sets its own. Its 0 means no limit. */
  public Optional<Integer> maxCellBytes() {
    return options
        .number("hbase.server.keyvalue.maxsize", -1, Integer.MAX_VALUE)
        .map(bytes -> bytes > 0 ? bytes.intValue() : Integer.MAX_VALUE);
  }

  /** Returns the number of buckets that rows are dealt to, or 0 if the table is not salted. */
  public int saltBuckets() {
    return options.number("SALT_BUCKETS", 0, Bucket.MAX_COUNT).orElse(0L).intValue();
  }

  public boolean splitEnabled() {
    return options.flag("SPLIT_ENABLED").orElse(true);
  }

  public boolean mergeEnabled() {
    return options.flag("MERGE_ENABLED").orElse(true);
  }
}
