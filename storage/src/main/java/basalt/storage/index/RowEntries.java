package basalt.storage.index;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.index.EntryFormat;
import basalt.api.index.EntryKeys;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The entries that one row needs in one index: one for each key that the row has or may come to
 * have without a write. Usually that is one key, for good, and then the entry is confirmed.
 */
public final class RowEntries {
  private static final int MAX_ENTRIES = 1000;

  private final EntryFormat format;
  private final Bytes row;
  private final List<PossibleValues> columns;
  private final List<@Nullable Cell> chosen;
  private final Map<Bytes, Long> untilByKey = new LinkedHashMap<>();
  private final Supplier<Presence> presenceOfRow;
  private @Nullable Presence presence;
  private int combinations;

  private RowEntries(
      EntryFormat format,
      Bytes row,
      List<PossibleValues> columns,
      Supplier<Presence> presenceOfRow) {
    this.presenceOfRow = presenceOfRow;
    this.format = format;
    this.row = row;
    this.columns = columns;
    chosen = new ArrayList<>(columns.size());
    columns.forEach(column -> chosen.add(column.candidates().get(0).cell()));
  }

  /**
   * Returns the entries, or throws CONSTRAINT_VIOLATED if they are too long or too many.
   *
   * @param columns one for each of {@link EntryFormat#columns}
   * @param presence asked only by an index of every row, for a row that may have no indexed cell
   */
  public static List<Entry> of(
      EntryFormat format, Bytes row, List<PossibleValues> columns, Supplier<Presence> presence) {
    return new RowEntries(format, row, columns, presence).list();
  }

  private List<Entry> list() {
    boolean isStable = true;
    boolean isDoubtful = false;
    for (PossibleValues column : columns) {
      isStable &= column.isStable();
      isDoubtful |= column.isDoubtful();
    }
    if (isStable && format.hasIndexedCell(chosen)) {
      return List.of(new Entry(chosenKey(), format.confirm(chosen), Mutation.FOREVER));
    }
    if (isStable && !format.schema().everyRow()) {
      return List.of();
    }
    combine(0, Long.MIN_VALUE, Mutation.FOREVER);
    isDoubtful |= presence != null && presence.isDoubtful();
    Bytes value = isDoubtful ? EntryFormat.DOUBTFUL : EntryFormat.UNCONFIRMED;
    List<Entry> entries = new ArrayList<>();
    untilByKey.forEach((key, untilMillis) -> entries.add(new Entry(key, value, untilMillis)));
    return entries;
  }

  /** Tries each choice of versions that can be the newest at the same time. */
  private void combine(int from, long fromMillis, long untilMillis) {
    int column = from;
    while (column < columns.size() && !format.isIndexed(column)) {
      column++;
    }
    if (column == columns.size()) {
      if (++combinations > MAX_ENTRIES) {
        throw refusal(
            "over "
                + MAX_ENTRIES
                + " entries, as so many versions may yet be uncovered. Compact"
                + " the table, or put the indexed columns anew");
      }
      long end = format.hasIndexedCell(chosen) ? untilMillis : Math.min(untilMillis, endOfRow());
      if (fromMillis < end) {
        untilByKey.merge(chosenKey(), end, Math::max);
      }
      return;
    }
    for (PossibleValues.Candidate candidate : columns.get(column).candidates()) {
      long start = Math.max(fromMillis, candidate.fromMillis());
      long end = Math.min(untilMillis, candidate.untilMillis());
      if (start < end) {
        chosen.set(column, candidate.cell());
        combine(column + 1, start, end);
      }
    }
  }

  /** Returns until when the row is in the index without an indexed cell. */
  private long endOfRow() {
    if (presence == null) {
      presence = format.schema().everyRow() ? presenceOfRow.get() : Presence.NONE;
    }
    return presence.untilMillis();
  }

  private Bytes chosenKey() {
    Bytes key = requireNonNull(format.key(row, chosen));
    if (key.length() > EntryKeys.MAX_BYTES) {
      throw refusal(
          "a key of "
              + key.length()
              + " bytes, and the limit is "
              + EntryKeys.MAX_BYTES
              + ". Shorten the indexed values");
    }
    return key;
  }

  private BasaltException refusal(String need) {
    return ErrorCode.CONSTRAINT_VIOLATED.exception(
        "In index %s, row '%s' would need %s.", format.schema().name(), row.brief(), need);
  }
}
