package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Spelling;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.transfer.typed.ColumnNames;
import basalt.transfer.typed.Mapping;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Says where in a SQL table each named field goes. */
final class SqlLayout {
  private static final int MAX_CACHED_FIELDS = 10_000;

  /** Where a field goes. */
  sealed interface Target {}

  /** To the table's column at this position. */
  record ToColumn(int position) implements Target {}

  /** To a cell that SQL does not know, as the text that it is. */
  record ToCell(Mapping.Column column) implements Target {}

  /** Into a key of one column, which joins several fields. */
  record ToKeyPart(int part) implements Target {}

  record LeftOut() implements Target {}

  private final Relation table;
  private final Mapping mapping;
  private final Importer importer;
  private final List<ColumnDef> columns;
  private final Map<String, Target> targets = new HashMap<>();

  /** The fields of the key, in its order, unless they are called as its columns are. */
  private final List<String> keyFields;

  /** Takes the names of the first record's fields. */
  SqlLayout(Relation table, Mapping mapping, Importer importer, List<String> first) {
    this.table = table;
    this.mapping = mapping;
    this.importer = importer;
    Optional<Bytes> family = mapping.family().map(Bytes::of);
    columns =
        table.columns().stream()
            .filter(column -> column.isKey() || family.map(column.family()::equals).orElse(true))
            .toList();
    int width = table.key().fields().size();
    if (mapping.keyFields().stream().allMatch(this::isKeyColumn)
        && (first.stream().anyMatch(this::isKeyColumn) || !table.table().isMapped() || width > 1)) {
      keyFields = List.of();
    } else if (mapping.keyFields().isEmpty()) {
      keyFields = first.stream().limit(1).map(Mapping::normalize).toList();
      first.stream().limit(1).forEach(importer::noteDefaultKey);
    } else if (mapping.keyFields().size() == width || width == 1) {
      keyFields = mapping.keyFields().stream().map(Mapping::normalize).toList();
    } else {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The primary key of %s is %s. Give --key a field for each of these, or leave it out.",
          table, table.key().fields().stream().map(ColumnDef::name).toList());
    }
  }

  private boolean isKeyColumn(String field) {
    try {
      return ColumnNames.find(columns, mapping.given(field).orElse(field))
          .filter(ColumnDef::isKey)
          .isPresent();
    } catch (Mapping.BadRecord e) {
      return false;
    }
  }

  /** Returns how many fields a key of one column joins, or 0. */
  int joinedParts() {
    return keyFields.size() > table.key().fields().size() ? keyFields.size() : 0;
  }

  Target targetOf(String field) throws Mapping.BadRecord {
    Target target = targets.get(field);
    if (target == null) {
      if (targets.size() > MAX_CACHED_FIELDS) {
        targets.clear();
      }
      target = find(field);
      targets.put(field, target);
    }
    return target;
  }

  private Target find(String field) throws Mapping.BadRecord {
    int part = keyFields.indexOf(Mapping.normalize(field));
    if (part >= 0) {
      return joinedParts() > 0
          ? new ToKeyPart(part)
          : new ToColumn(table.columns().indexOf(table.key().fields().get(part)));
    }
    Optional<String> given = mapping.given(field);
    if (given.equals(Optional.of(Mapping.LEFT_OUT))) {
      return new LeftOut();
    }
    Optional<ColumnDef> column =
        ColumnNames.find(given.isPresent() ? table.columns() : columns, given.orElse(field));
    if (column.isPresent()) {
      return new ToColumn(table.columns().indexOf(column.get()));
    }
    if (table.table().isMapped() || given.filter(name -> name.contains(":")).isPresent()) {
      return new ToCell(mapping.columnOf(field, importer::defaultFamily).orElseThrow());
    }
    if (field.isBlank()) {
      importer.progress().note("The first column has no name, and is left out.");
      return new LeftOut();
    }
    List<String> names = columns.stream().map(ColumnDef::name).toList();
    String brief = Bytes.of(given.orElse(field)).brief();
    throw new Mapping.BadRecord(
        "The SQL table %s has no column '%s' among %s.%s Name its column with --column '%s=COLUMN', or leave it out with --column '%5$s=-'."
            .formatted(
                table,
                brief,
                names.subList(0, Math.min(names.size(), 30)),
                Spelling.hint(brief.toUpperCase(Locale.ROOT), names),
                Bytes.of(field).brief()));
  }
}
