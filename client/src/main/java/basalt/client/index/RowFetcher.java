package basalt.client.index;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TimeRange;
import basalt.api.index.EntryFormat;
import basalt.api.index.EntryKeys;
import basalt.api.index.IndexSchema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns entries into rows. A confirmed entry that covers the selection needs no read. Otherwise the
 * row is read, and counts only if its newest cells give the entry's key.
 */
final class RowFetcher {
  private final Table table;
  private final EntryFormat format;
  private final Selection selection;

  /** The places of the selected columns among the index's, or null unless it has them all. */
  private final @Nullable BitSet covered;

  RowFetcher(Table table, EntryFormat format, Selection selection) {
    this.table = table;
    this.format = format;
    this.selection = selection;
    covered = isPlain() && selection.versions() == 1 ? coveredColumns() : null;
  }

  /** Whether the first cell that the selection gives of a column is its newest. */
  private boolean isPlain() {
    return selection.filter() == null
        && !selection.raw()
        && selection.timeRange().equals(TimeRange.ALL)
        && selection.familyTimeRanges().isEmpty()
        && selection.familyOffset() == 0
        && selection.familyLimit() == Integer.MAX_VALUE;
  }

  private @Nullable BitSet coveredColumns() {
    BitSet places = new BitSet();
    int selected = 0;
    for (List<Bytes> qualifiers : selection.columns().values()) {
      if (qualifiers.isEmpty()) {
        return null;
      }
      selected += qualifiers.size();
    }
    for (int i = 0; i < format.columns().size(); i++) {
      IndexSchema.Column column = format.columns().get(i);
      places.set(i, isSelected(column.family(), column.qualifier()));
    }
    return selected > 0 && places.cardinality() == selected ? places : null;
  }

  private boolean isSelected(Bytes family, Bytes qualifier) {
    List<Bytes> qualifiers = selection.columns().get(family);
    return qualifiers == null
        ? selection.columns().isEmpty()
        : qualifiers.isEmpty() || qualifiers.contains(qualifier);
  }

  /**
   * Returns a row for each entry, read only as it is wanted. It is empty if the entry is wrong, or
   * the row has no selected cell.
   */
  Iterator<Row> fetch(List<Map.Entry<Bytes, Bytes>> entries) {
    boolean isPlain = isPlain();
    List<Bytes> unknown =
        entries.stream().filter(entry -> !isCovered(entry)).map(Map.Entry::getKey).toList();
    Selection check =
        unknown.isEmpty() ? selection : withIndexedColumns(isPlain ? selection : null);
    List<Get> gets = new ArrayList<>();
    for (Bytes key : unknown) {
      Bytes row = EntryKeys.rowOf(key);
      gets.add(new Get(row, check));
      if (!isPlain) {
        gets.add(new Get(row, selection));
      }
    }
    Iterator<Row> found = table.getEach(gets).iterator();
    return entries.stream()
        .map(
            entry -> {
              if (covered != null && isCovered(entry)) {
                return format.read(entry.getKey(), entry.getValue(), covered);
              }
              Row checked = found.next();
              Row row =
                  !isPlain ? found.next() : check.equals(selection) ? checked : trimmed(checked);
              return entry.getKey().equals(keyOf(checked)) ? row : new Row(row.key(), List.of());
            })
        .iterator();
  }

  private boolean isCovered(Map.Entry<Bytes, Bytes> entry) {
    return covered != null && EntryFormat.isConfirmed(entry.getValue());
  }

  /** Adds the indexed columns to a plain selection, or to none. */
  private Selection withIndexedColumns(@Nullable Selection plain) {
    List<IndexSchema.Column> missing =
        format
            .schema()
            .indexedColumns()
            .filter(column -> plain == null || !isSelected(column.family(), column.qualifier()))
            .toList();
    if (plain != null && missing.isEmpty()) {
      return plain;
    }
    Selection.Builder wider = Selection.builder().cacheBlocks(selection.cacheBlocks());
    if (plain != null) {
      wider.versions(plain.versions());
      plain
          .columns()
          .forEach(
              (family, qualifiers) -> {
                wider.family(family);
                qualifiers.forEach(qualifier -> wider.column(family, qualifier));
              });
    }
    missing.forEach(column -> wider.column(column.family(), column.qualifier()));
    return wider.build();
  }

  private Row trimmed(Row row) {
    return new Row(
        row.key(),
        row.cells().stream().filter(cell -> isSelected(cell.family(), cell.qualifier())).toList());
  }

  private @Nullable Bytes keyOf(Row row) {
    List<@Nullable Cell> newest = new ArrayList<>();
    for (IndexSchema.Column column : format.columns()) {
      newest.add(row.newest(column.family(), column.qualifier()));
    }
    return format.key(row.key(), newest);
  }
}
