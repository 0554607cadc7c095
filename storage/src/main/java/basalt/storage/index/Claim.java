package basalt.storage.index;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.TableName;
import basalt.api.index.EntryKeys;
import basalt.api.index.IndexDefinition;
import basalt.api.index.IndexSchema;
import java.util.stream.Stream;

/** A row's wish to have an entry in a unique index, whose values no other row may have. */
public record Claim(TableName table, long index, String indexName, Bytes key) {
  /** Returns one, unless the index is not unique or the entry lacks a value. */
  public static Stream<Claim> of(TableName table, long index, IndexSchema schema, Bytes key) {
    return schema.unique() && EntryKeys.valuesOf(key) != null
        ? Stream.of(new Claim(table, index, schema.name(), key))
        : Stream.empty();
  }

  /** Returns how the keys of all entries with the same values start. */
  public Bytes values() {
    return requireNonNull(EntryKeys.valuesOf(key));
  }

  public BasaltException refusal() {
    return ErrorCode.DUPLICATE_KEY.exception(
        "%s%s of table %s: row '%s' and another, with %s.",
        IndexDefinition.Build.DUPLICATE,
        indexName,
        table,
        EntryKeys.rowOf(key).brief(),
        EntryKeys.describe(key));
  }
}
