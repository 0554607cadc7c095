package basalt.sql.define;

import basalt.api.Bytes;
import basalt.api.Spelling;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.sql.catalog.Names;
import basalt.sql.catalog.StoredOptions;
import basalt.sql.catalog.TableDef;
import basalt.sql.syntax.Statement;
import basalt.sql.value.Refusal;
import basalt.sql.value.SqlError;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Phoenix's table options. One that could change a result is honoured or refused. */
record TableOptions(List<Statement.Option> options) {
  private static final String DEFAULT_FAMILY = "DEFAULT_COLUMN_FAMILY";
  private static final String BUCKETS = "SALT_BUCKETS";
  private static final int MAX_BUCKETS = 256;

  static final String CACHE_FREQUENCY = "UPDATE_CACHE_FREQUENCY";

  /** They tune what Basalt does not have, and are only shown again. */
  private static final Set<String> WITHOUT_EFFECT =
      Set.of(
          TableDef.IMMUTABLE,
          CACHE_FREQUENCY,
          "CHANGE_DETECTION_ENABLED",
          "SCHEMA_VERSION",
          "STREAMING_TOPIC_NAME",
          "COLUMN_ENCODED_BYTES",
          "IMMUTABLE_STORAGE_SCHEME",
          "GUIDE_POSTS_WIDTH",
          "USE_STATS_FOR_PARALLELIZATION",
          "APPEND_ONLY_SCHEMA",
          "STORE_NULLS");

  private static final String PROVIDER = "TRANSACTION_PROVIDER";

  Optional<Bytes> defaultFamily() {
    return value(DEFAULT_FAMILY).map(Bytes::of);
  }

  boolean isImmutable() {
    return flag(TableDef.IMMUTABLE);
  }

  boolean hasBuckets() {
    return value(BUCKETS).isPresent();
  }

  /** Returns the options that SQL keeps in its own definition. */
  Map<String, String> properties() {
    Map<String, String> properties = new HashMap<>();
    Stream.concat(WITHOUT_EFFECT.stream(), Stream.of(DEFAULT_FAMILY))
        .forEach(name -> value(name).ifPresent(value -> properties.put(name, value)));
    Stream.of(TableDef.MULTI_TENANT, TableDef.IMMUTABLE)
        .filter(name -> value(name).isPresent())
        .forEach(name -> properties.put(name, Boolean.toString(flag(name))));
    return properties;
  }

  /** Refuses options that would change a table, where the statement is about a view. */
  void requireNoEffect() {
    if (value("GUIDE_POSTS_WIDTH").isPresent()) {
      throw Refusal.GUIDE_POSTS_OF_VIEW.exception("A view takes no option GUIDE_POSTS_WIDTH.");
    }
    for (Statement.Option option : options) {
      if (!WITHOUT_EFFECT.contains(option.name().get(0))
          && !option.name().get(0).equals(DEFAULT_FAMILY)) {
        throw Refusal.OPTION_OF_VIEW.exception(
            "A view takes no option %s.", String.join(".", option.name()));
      }
    }
  }

  private Optional<String> value(String name) {
    return options.stream()
        .filter(option -> option.name().equals(List.of(name)))
        .map(Statement.Option::value)
        .reduce((first, last) -> last);
  }

  private boolean flag(String name) {
    return value(name).flatMap(value -> Options.NONE.with(name, value).flag(name)).orElse(false);
  }

  /** An option of one family wins over the same for all. */
  TableSchema applyTo(TableSchema schema) {
    TableSchema changed = schema;
    for (Statement.Option option :
        options.stream().sorted(Comparator.comparingInt(each -> each.name().size())).toList()) {
      changed = apply(option, changed);
    }
    return changed;
  }

  private TableSchema apply(Statement.Option option, TableSchema schema) {
    String name = option.name().get(option.name().size() - 1);
    if (StoredOptions.OF_FAMILIES.contains(name) && option.name().size() <= 2) {
      String value =
          name.equals("TTL")
                  && Set.of("FOREVER", "NONE").contains(option.value().toUpperCase(Locale.ROOT))
              ? Integer.toString(FamilySchema.FOREVER_SECONDS)
              : option.value();
      Optional<Bytes> only =
          option.name().size() == 2
              ? Optional.of(Bytes.of(option.name().get(0)))
              : Optional.empty();
      if (only.isPresent() && schema.family(only.get()).isEmpty()) {
        throw Refusal.NO_FAMILY.exception(
            "%s has no family %s.", Names.print(schema.name()), only.get().toText());
      }
      return new TableSchema(
          schema.name(),
          schema.families().stream()
              .map(
                  family ->
                      only.orElse(family.name()).equals(family.name())
                          ? family.with(name, value)
                          : family)
              .toList(),
          schema.options());
    }
    if (option.name().size() > 1) {
      throw Refusal.TABLE_OPTION_OF_FAMILY.exception(
          "%s is not an option of a column family.", name);
    }
    if (name.equals("DISABLE_WAL")) {
      return schema.with("DURABILITY", flag(name) ? "SKIP_WAL" : "USE_DEFAULT");
    }
    if (name.equals(TableDef.TRANSACTIONAL) || name.equals(PROVIDER)) {
      // Basalt is its own provider, so naming one only says that transactions are wanted.
      return schema.with(
          TableDef.TRANSACTIONAL,
          Boolean.toString(
              value(TableDef.TRANSACTIONAL).isEmpty() || flag(TableDef.TRANSACTIONAL)));
    }
    if (name.equals(BUCKETS)
        && !(option.value().matches("\\d{1,3}")
            && Integer.parseInt(option.value()) <= MAX_BUCKETS)) {
      throw Refusal.BAD_BUCKETS.exception(
          "%s is from 0 to %d, not %s.", name, MAX_BUCKETS, option.value());
    }
    if (WITHOUT_EFFECT.contains(name)
        || name.equals(TableDef.MULTI_TENANT)
        || name.equals(DEFAULT_FAMILY)) {
      return schema;
    }
    // A quoted name with small letters is one of HBase's settings, or the user's own.
    if (!StoredOptions.OF_TABLES.contains(name) && name.equals(name.toUpperCase(Locale.ROOT))) {
      throw SqlError.UNSUPPORTED.exception(
          "There is no option %s.%s",
          name,
          Spelling.hint(
              name,
              Stream.of(StoredOptions.OF_FAMILIES, StoredOptions.OF_TABLES, WITHOUT_EFFECT)
                  .flatMap(Set::stream)
                  .toList()));
    }
    return schema.with(name, option.value());
  }
}
