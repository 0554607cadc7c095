package basalt.client.index;

import basalt.api.Bytes;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TimeRange;
import basalt.api.filter.KeyOnlyFilter;
import basalt.api.index.EntryFormat;
import basalt.api.index.EntryKeys;
import basalt.api.index.IndexSchema;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns entries into rows. A confirmed entry that covers the selection needs no read. Otherwise the
 * row is read, and counts only if its newest cells give the entry's key.
 */
final class RowFetcher {
  private static final Selection ANY_CELL =
      Selection.builder().familyLimit(1).filter(new KeyOnlyFilter(false)).build();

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
   * Returns a row for each entry, read only as it is wanted. There is none if the entry is wrong,
   * or the row has no selected cell and is not asked for even so.
   */
  Iterator<Optional<Row>> fetch(List<Map.Entry<Bytes, Bytes>> entries) {
    boolean isPlain = isPlain();
    List<Map.Entry<Bytes, Bytes>> unknown =
        entries.stream().filter(entry -> !isCovered(entry)).toList();
    Selection check =
        unknown.isEmpty() ? selection : withIndexedColumns(isPlain ? selection : null);
    boolean givesEmptyRows = format.schema().everyRow() && isPlain && check.equals(selection);
    // A read of an earlier time can find cells of a row that no longer exists.
    boolean checksExistence = givesEmptyRows || (format.schema().everyRow() && !isPlain);
    List<Get> gets = new ArrayList<>();
    for (Map.Entry<Bytes, Bytes> entry : unknown) {
      Bytes row = EntryKeys.rowOf(entry.getKey());
      gets.add(new Get(row, check));
      if (!isPlain) {
        gets.add(new Get(row, selection));
      }
      if (checksExistence && fitsEmptyRow(entry)) {
        gets.add(new Get(row, ANY_CELL));
      }
    }
    Iterator<Row> found = table.getEach(gets).iterator();
    return entries.stream()
        .map(
            entry -> {
              if (covered != null && isCovered(entry)) {
                return Optional.of(format.read(entry.getKey(), entry.getValue(), covered))
                    .filter(row -> !row.isEmpty());
              }
              Row checked = found.next();
              Row row =
                  !isPlain ? found.next() : check.equals(selection) ? checked : trimmed(checked);
              boolean isWanted =
                  (checksExistence && fitsEmptyRow(entry))
                      ? !found.next().isEmpty() && (givesEmptyRows || !row.isEmpty())
                      : !row.isEmpty();
              return isWanted && entry.getKey().equals(format.key(checked))
                  ? Optional.of(row)
                  : Optional.<Row>empty();
            })
        .iterator();
  }

  /** Whether the entry is the one of a row that has none of the indexed columns. */
  private boolean fitsEmptyRow(Map.Entry<Bytes, Bytes> entry) {
    return !EntryFormat.isConfirmed(entry.getValue())
        && entry.getKey().equals(format.key(new Row(EntryKeys.rowOf(entry.getKey()), List.of())));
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
}
