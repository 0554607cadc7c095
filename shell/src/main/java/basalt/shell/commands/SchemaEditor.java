package basalt.shell.commands;

import basalt.api.Bytes;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.shell.language.Argument;
import basalt.shell.language.ScriptValue;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Applies the arguments of {@code create} and {@code alter} to a schema. */
final class SchemaEditor {
  static final Set<String> FAMILY_OPTIONS =
      Keywords.names(
          "VERSIONS MIN_VERSIONS TTL KEEP_DELETED_CELLS NEW_VERSION_BEHAVIOR COMPRESSION"
              + " BLOOMFILTER BLOCKSIZE BLOCKCACHE IN_MEMORY DATA_BLOCK_ENCODING REPLICATION_SCOPE"
              + " CACHE_DATA_ON_WRITE CACHE_INDEX_ON_WRITE CACHE_BLOOMS_ON_WRITE"
              + " EVICT_BLOCKS_ON_CLOSE PREFETCH_BLOCKS_ON_OPEN IN_MEMORY_COMPACTION COMPRESS_TAGS"
              + " COMPRESSION_COMPACT IS_MOB MOB_THRESHOLD MOB_COMPACT_PARTITION_POLICY"
              + " STORAGE_POLICY DFS_REPLICATION ENCRYPTION");
  static final Set<String> TABLE_OPTIONS =
      Keywords.names(
          "MAX_FILESIZE MEMSTORE_FLUSHSIZE READONLY DURABILITY DEFERRED_LOG_FLUSH"
              + " COMPACTION_ENABLED SPLIT_ENABLED MERGE_ENABLED SPLIT_POLICY FLUSH_POLICY"
              + " NORMALIZATION_ENABLED NORMALIZER_TARGET_REGION_COUNT"
              + " NORMALIZER_TARGET_REGION_SIZE PRIORITY OWNER REGION_REPLICATION"
              + " REGION_MEMSTORE_REPLICATION SALT_BUCKETS");

  /** Their values are names of constants, which HBase keeps in upper case. */
  private static final Set<String> CHOICES =
      Keywords.names(
          "KEEP_DELETED_CELLS COMPRESSION COMPRESSION_COMPACT BLOOMFILTER DATA_BLOCK_ENCODING"
              + " IN_MEMORY_COMPACTION MOB_COMPACT_PARTITION_POLICY STORAGE_POLICY DURABILITY");

  private static final Set<String> MAPS = Keywords.names("METADATA CONFIGURATION");
  private static final Set<String> SPLITTING =
      Keywords.names("SPLITS SPLITS_FILE NUMREGIONS SPLITALGO SAMPLE SAMPLE_FILE");

  private final boolean isNew;
  private TableSchema schema;
  private List<Bytes> splitKeys = List.of();

  SchemaEditor(TableSchema schema, boolean isNew) {
    this.schema = schema;
    this.isNew = isNew;
  }

  TableSchema schema() {
    return schema;
  }

  List<Bytes> splitKeys() {
    return splitKeys;
  }

  void apply(Argument argument) {
    if (!argument.isHash()) {
      schema = schema.withFamily(familyNamed(argument));
      return;
    }
    Map<String, Argument> keys =
        argument.entries().stream()
            .collect(
                Collectors.toMap(
                    entry -> entry.key().toText(),
                    ScriptValue.Entry::value,
                    (first, second) -> second));
    Argument method = keys.get("METHOD");
    Argument name = keys.get("NAME");
    if (keys.containsKey("delete") && !isNew) {
      deleteFamilies(
          new Keywords(argument.entries(), Set.of("delete")).get("delete").orElse(argument));
    } else if (method != null && method.text().equals("table_remove_coprocessor")) {
      schema =
          Coprocessors.remove(
              schema,
              new Keywords(argument.entries(), Set.of("METHOD", "CLASSNAME"))
                  .get("CLASSNAME")
                  .orElseThrow(() -> argument.position().error("This METHOD needs a CLASSNAME.")));
    } else if (method != null && !method.text().equals("table_att")) {
      applyMethod(
          method,
          new Keywords(argument.entries(), Set.of("METHOD", "NAME"))
              .get("NAME")
              .orElseThrow(() -> argument.position().error("This METHOD needs a NAME.")));
    } else if (name != null && method == null) {
      FamilySchema family = familyNamed(name);
      schema =
          schema.withFamily(
              new FamilySchema(
                  family.name(),
                  set(
                      family.options(),
                      new Keywords(
                          argument.entries(), union(FAMILY_OPTIONS, MAPS, Set.of("NAME"))))));
    } else {
      applyToTable(argument);
    }
  }

  private void applyToTable(Argument hash) {
    hash.entries().stream()
        .filter(entry -> FAMILY_OPTIONS.contains(entry.key().toText()))
        .findFirst()
        .ifPresent(
            entry -> {
              throw entry
                  .position()
                  .error(
                      entry.key()
                          + " is an option of a family. Write {NAME => 'family', "
                          + entry.key()
                          + " => ...}.");
            });
    Keywords keywords =
        new Keywords(
            hash.entries(),
            union(
                TABLE_OPTIONS,
                MAPS,
                Set.of("METHOD", "NAME", "coprocessor", "COPROCESSOR"),
                isNew ? SPLITTING : Set.of()));
    SplitKeys.of(keywords, hash.position()).ifPresent(keys -> splitKeys = keys);
    schema = new TableSchema(schema.name(), schema.families(), set(schema.options(), keywords));
  }

  private void applyMethod(Argument method, Argument names) {
    switch (method.text()) {
      case "delete" -> deleteFamilies(names);
      case "table_att_unset", "table_conf_unset" -> {
        for (Argument name : names.flatten()) {
          if (schema.options().text(name.text()).isEmpty()) {
            throw name.position()
                .error("Table " + schema.name() + " has no option " + name.bytes().brief() + ".");
          }
          SortedMap<String, String> configuration = new TreeMap<>(schema.options().configuration());
          configuration.remove(name.text());
          schema =
              new TableSchema(
                  schema.name(),
                  schema.families(),
                  new Options(schema.options().without(name.text()).attributes(), configuration));
        }
      }
      default ->
          throw method.expected(
              "'delete', 'table_att', 'table_att_unset', 'table_conf_unset' or"
                  + " 'table_remove_coprocessor'");
    }
  }

  private void deleteFamilies(Argument names) {
    for (Argument name : names.flatten()) {
      schema.requireFamily(name.bytes());
      schema = schema.withoutFamily(name.bytes());
    }
  }

  private FamilySchema familyNamed(Argument name) {
    return schema.family(name.bytes()).orElse(new FamilySchema(name.bytes(), Options.NONE));
  }

  private static Options set(Options options, Keywords keywords) {
    SortedMap<Bytes, Bytes> attributes = new TreeMap<>(options.attributes());
    SortedMap<String, String> configuration = new TreeMap<>(options.configuration());
    keywords
        .all()
        .forEach(
            (key, value) -> {
              switch (key) {
                case "METADATA" ->
                    value
                        .entries()
                        .forEach(entry -> attributes.put(entry.key(), entry.value().bytes()));
                case "CONFIGURATION" ->
                    value
                        .entries()
                        .forEach(
                            entry -> configuration.put(entry.key().toText(), entry.value().text()));
                case "TTL" -> attributes.put(Bytes.of(key), Bytes.of(TimeToLive.parse(value)));
                case "coprocessor", "COPROCESSOR" ->
                    attributes.put(
                        IntStream.iterate(1, i -> i + 1)
                            .mapToObj(i -> Bytes.of("coprocessor$" + i))
                            .filter(free -> !attributes.containsKey(free))
                            .findFirst()
                            .orElseThrow(),
                        Coprocessors.specOf(value));
                default -> {
                  if (FAMILY_OPTIONS.contains(key) || TABLE_OPTIONS.contains(key)) {
                    attributes.put(Bytes.of(key), Bytes.of(normalize(key, value.text())));
                  }
                }
              }
            });
    return new Options(attributes, configuration);
  }

  private static String normalize(String key, String value) {
    if (CHOICES.contains(key)) {
      return value.toUpperCase(Locale.ROOT);
    }
    return value.equalsIgnoreCase("true") || value.equalsIgnoreCase("false")
        ? value.toLowerCase(Locale.ROOT)
        : value;
  }

  @SafeVarargs
  private static Set<String> union(Set<String>... sets) {
    Set<String> union = new HashSet<>();
    for (Set<String> set : sets) {
      union.addAll(set);
    }
    return union;
  }
}
