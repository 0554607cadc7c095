package basalt.master;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import basalt.api.schema.TableSchema;
import java.util.List;
import java.util.regex.Pattern;

/** Decides which indexes are accepted. */
final class IndexRules {
  private static final int MAX_INDEXES = 64;
  private static final int MAX_PARTS = 32;
  private static final int MAX_COLUMNS = 1000;
  private static final int MAX_QUALIFIER_BYTES = 1000;
  private static final Pattern NAME = Pattern.compile("\\P{Cntrl}{1,255}");

  private IndexRules() {}

  static void check(TableSchema table, List<IndexDefinition> indexes) {
    if (indexes.size() > MAX_INDEXES) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "Table %s may have at most %d indexes.", table.name(), MAX_INDEXES);
    }
    indexes.forEach(index -> check(table, index.schema()));
  }

  private static void check(TableSchema table, IndexSchema index) {
    require(NAME.matcher(index.name()).matches(), index, "a name of 1 to 255 printable characters");
    require(index.indexedColumns().findAny().isPresent(), index, "at least one column");
    require(!(index.unique() && index.local()), index, "at most one of UNIQUE and LOCAL");
    require(index.parts().size() <= MAX_PARTS, index, "at most " + MAX_PARTS + " parts");
    require(index.columns().size() <= MAX_COLUMNS, index, "at most " + MAX_COLUMNS + " columns");
    for (IndexSchema.Column column : index.columns()) {
      table.requireFamily(column.family());
      require(
          column.qualifier().length() <= MAX_QUALIFIER_BYTES,
          index,
          "qualifiers of at most " + MAX_QUALIFIER_BYTES + " bytes");
    }
    for (IndexSchema.Part part : index.parts()) {
      require(
          !(part.source() instanceof IndexSchema.KeyField key)
              || (!key.fields().isEmpty()
                  && key.fields().size() <= MAX_COLUMNS
                  && key.fields().stream()
                      .allMatch(field -> field.width() >= IndexSchema.FieldShape.REST)),
          index,
          "1 to " + MAX_COLUMNS + " well-formed fields in each part of the key");
    }
  }

  private static void require(boolean holds, IndexSchema index, String need) {
    if (!holds) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Index '%s' is refused. An index takes %s.", Bytes.of(index.name()).brief(), need);
    }
  }
}
