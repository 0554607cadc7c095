package basalt.master;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.index.IndexDefinition;
import basalt.api.schema.ChangeStream;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides which schemas are accepted. An option that changes results or safety is honoured or
 * refused. Tuning hints and the user's own metadata pass unread.
 */
final class SchemaRules {
  private static final int MAX_FAMILY_NAME_BYTES = Byte.MAX_VALUE;
  private static final Pattern FAMILY_NAME = Pattern.compile("(?!\\.)[^\\p{Cntrl}:\\\\/]+");

  private SchemaRules() {}

  static void check(TableSchema schema) {
    within("Table " + schema.name(), () -> checkTable(schema));
    for (FamilySchema family : schema.families()) {
      within(
          "Family '%s' of table %s".formatted(family.name().brief(), schema.name()),
          () -> checkFamily(family));
    }
    IndexRules.check(schema, IndexDefinition.of(schema));
  }

  private static void checkTable(TableSchema schema) {
    if (schema.families().isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception("It needs at least one column family.");
    }
    Set<Bytes> names = new HashSet<>();
    for (FamilySchema family : schema.families()) {
      if (!names.add(family.name())) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "Family '%s' is given twice.", family.name().brief());
      }
    }
    // Reading an option checks it.
    schema.durability();
    schema.readOnly();
    schema.compactionEnabled();
    schema.flushBytes();
    schema.maxCellBytes();
    schema.mergeEnabled();
    schema.saltBuckets();
    ChangeStream.retentionOf(schema);
    SplitPolicy.of(schema);
    Options options = schema.options();
    if (options.number("REGION_REPLICATION", 1, Integer.MAX_VALUE).orElse(1L) > 1) {
      throw ErrorCode.UNSUPPORTED.exception(
          "Basalt has no region replicas. Set REGION_REPLICATION to 1.");
    }
    refuse(options, "ERASURE_CODING_POLICY", "erasure coding");
    CoprocessorSpec.allOf(schema);
  }

  private static void checkFamily(FamilySchema family) {
    if (family.name().length() > MAX_FAMILY_NAME_BYTES
        || !FAMILY_NAME.matcher(family.name().toText()).matches()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A family's name takes 1 to %d bytes, with no control character, colon or slash, and no"
              + " dot at its start.",
          MAX_FAMILY_NAME_BYTES);
    }
    family.versions();
    family.minVersions();
    family.ttlMillis();
    family.keepDeleted();
    family.newVersionBehavior();
    family.compression();
    family.bloom();
    family.blockBytes();
    family.inMemory();
    family.blockCache();
    family.isReplicated();
    refuse(family.options(), "ENCRYPTION", "encryption at rest");
    refuse(family.options(), "ENCRYPTION_KEY", "encryption at rest");
  }

  private static void refuse(Options options, String option, String feature) {
    if (options.text(option).filter(value -> !value.isEmpty()).isPresent()) {
      throw ErrorCode.UNSUPPORTED.exception("Basalt has no %s. Remove %s.", feature, option);
    }
  }

  private static void within(String subject, Runnable check) {
    try {
      check.run();
    } catch (BasaltException e) {
      throw new BasaltException(e.code(), subject + " is refused. " + e.getMessage(), e);
    }
  }
}
