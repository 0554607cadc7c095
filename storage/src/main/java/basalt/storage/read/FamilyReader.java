package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.TimeRange;
import basalt.api.filter.FilterRun;
import basalt.api.filter.SeekTarget;
import basalt.api.filter.Verdict;
import basalt.api.schema.FamilySchema;
import basalt.storage.cell.CellTally;
import basalt.storage.cell.Family;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Picks the cells of one family that a read returns, row by row. In order it applies TTL, delete
 * markers, the time range, the family's version limit, the filter, the read's version limit, and
 * the per-family offset and limit.
 */
final class FamilyReader {
  private enum Move {
    FIRST_COLUMN,
    NEXT_COLUMN,
    SEEK_COLUMN,
    NEXT_VERSION,
    SEEK_VERSION,
    NONE
  }

  private final Family family;
  private final ColumnMerge merge;
  private final Selection selection;
  private final List<Bytes> wanted;
  private final TimeRange timeRange;
  private final @Nullable FilterRun filter;
  private final ReadContext context;
  private final long nowMillis;
  private final long oldestLive;
  private final int maxStored;
  private final int maxReturned;

  /** Null where the order of cells alone decides: with no markers, and in a raw scan. */
  private final @Nullable Visibility visibility;

  /** Whether a row of lone puts is wanted whole, if their times are right. */
  private final boolean takesFlatRows;

  /** The commonest read, for which a column's first cell usually needs only a look at its time. */
  private final boolean takesNewestOfAll;

  private final long oldestWanted;

  private boolean showsOnlyExistence;
  private Move move = Move.NONE;
  private Bytes seekQualifier = Bytes.EMPTY;
  private long seekTimestamp;

  /** The filter has no use for versions above this one in the column it last asked for. */
  private long filterCeiling = Long.MAX_VALUE;

  private @Nullable SeekTarget rowTarget;
  private int wantedIndex;
  private long cellsInRow;
  private int stored;
  private int returned;
  private long previousTimestamp;
  private CellType previousType = CellType.PUT;

  FamilyReader(
      FamilySource source,
      Selection selection,
      @Nullable FilterRun filter,
      ReadContext context,
      long nowMillis) {
    this.family = source.family();
    this.merge = new ColumnMerge(source.cursors());
    this.selection = selection;
    this.wanted = selection.columns().getOrDefault(family.name(), List.of());
    this.timeRange = selection.timeRangeOf(family.name());
    this.filter = filter;
    this.context = context;
    this.nowMillis = nowMillis;
    boolean raw = selection.raw();
    if (raw && !wanted.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "A raw scan takes whole families, not columns of %s.", family.name());
    }
    oldestLive = raw ? Long.MIN_VALUE : family.oldestLive(nowMillis);
    maxReturned = raw ? selection.versions() : Math.min(selection.versions(), family.versions());
    maxStored = filter == null ? maxReturned : raw ? Integer.MAX_VALUE : family.versions();
    visibility =
        !raw && (source.hasMarkers() || family.newVersionBehavior()) ? Visibility.of(family) : null;
    takesFlatRows =
        !raw
            && !family.newVersionBehavior()
            && filter == null
            && wanted.isEmpty()
            && maxStored > 0
            && selection.familyOffset() == 0
            && selection.familyLimit() == Integer.MAX_VALUE;
    takesNewestOfAll = takesFlatRows && visibility == null && maxStored == 1;
    oldestWanted = Math.max(oldestLive, timeRange.from());
  }

  Bytes name() {
    return family.name();
  }

  /** From now on gives only the first cell of each row, whose value may not have been read. */
  void showOnlyExistence() {
    showsOnlyExistence = true;
  }

  void startRow() {
    move = Move.FIRST_COLUMN;
    wantedIndex = 0;
    cellsInRow = 0;
    filterCeiling = Long.MAX_VALUE;
    rowTarget = null;
    if (visibility != null) {
      visibility.startRow();
    }
  }

  /** Returns the next cell; or null, either at the end of the row or for a pause. */
  @Nullable StoredCell next() {
    if (!takesNewestOfAll || move != Move.NEXT_COLUMN || context.isPauseNear()) {
      return nextInGeneral();
    }
    StoredCell cell = merge.nextColumn();
    if (cell != null
        && cell.timestamp >= oldestWanted
        && cell.timestamp < timeRange.to()
        && cell.ttlMillis == Mutation.FOREVER
        && !cell.lacksValue) {
      return cell;
    }
    return judge(enter(cell)) ? cell : nextInGeneral();
  }

  /** After a cell, adds those of the following ones that the same verdict holds for. */
  void addFollowingCells(CellTally tally, long untilBytes) {
    if (takesNewestOfAll && move == Move.NEXT_COLUMN) {
      merge.addLikeColumns(tally, untilBytes);
    }
  }

  boolean takesFlatRows() {
    return takesFlatRows;
  }

  /** Before a row is started, adds all that the read wants of it, unless that takes steps. */
  boolean addFlatRow(CellTally tally) {
    return merge.addFlatRow(tally, oldestWanted, timeRange.to());
  }

  private @Nullable StoredCell nextInGeneral() {
    while (move != Move.NONE && !context.isPauseDue()) {
      StoredCell cell =
          switch (move) {
            case FIRST_COLUMN ->
                enter(selection.raw() ? merge.firstColumnForRawScan() : merge.firstColumn());
            case NEXT_COLUMN -> enter(wanted.isEmpty() ? merge.nextColumn() : seekWanted());
            case SEEK_COLUMN -> enter(merge.seekColumn(seekQualifier));
            case NEXT_VERSION -> orNextColumn(merge.nextVersion());
            case SEEK_VERSION -> orNextColumn(merge.seekVersion(seekTimestamp));
            case NONE -> null;
          };
      if (judge(cell)) {
        return cell;
      }
    }
    return null;
  }

  private boolean judge(@Nullable StoredCell cell) {
    return cell != null && isLive(cell) && isAdmitted(cell);
  }

  long mergedColumns() {
    return merge.mergedColumns();
  }

  boolean isRowFinished() {
    return move == Move.NONE;
  }

  /** Returns the other row that the filter asked for, if that is what finished this one. */
  @Nullable SeekTarget rowTarget() {
    return rowTarget;
  }

  private @Nullable StoredCell seekWanted() {
    return wantedIndex < wanted.size() ? merge.seekColumn(wanted.get(wantedIndex)) : null;
  }

  private @Nullable StoredCell orNextColumn(@Nullable StoredCell cell) {
    move = cell == null ? Move.NEXT_COLUMN : Move.NEXT_VERSION;
    return cell;
  }

  /** Starts a column. Returns its first cell, or null if it is not wanted. */
  private @Nullable StoredCell enter(@Nullable StoredCell cell) {
    if (cell == null) {
      move = Move.NONE;
      return null;
    }
    if (filterCeiling != Long.MAX_VALUE && cell.compareQualifier(seekQualifier) != 0) {
      filterCeiling = Long.MAX_VALUE;
    }
    if (!wanted.isEmpty() && !cell.type.isFamilyMarker() && !isWanted(cell)) {
      move = Move.NEXT_COLUMN;
      return null;
    }
    move = Move.NEXT_VERSION;
    stored = 0;
    returned = 0;
    previousTimestamp = -1;
    if (visibility != null) {
      visibility.startColumn();
    }
    return cell;
  }

  /** Leaves the index at the first wanted column after this one. */
  private boolean isWanted(StoredCell cell) {
    for (; wantedIndex < wanted.size(); wantedIndex++) {
      int order = cell.compareQualifier(wanted.get(wantedIndex));
      if (order <= 0) {
        wantedIndex += order == 0 ? 1 : 0;
        return order == 0;
      }
    }
    return false;
  }

  /** Whether the cell exists for this read, before any filter has its say. */
  private boolean isLive(StoredCell cell) {
    long timestamp = cell.timestamp;
    if (timestamp < timeRange.from() || (timestamp < oldestLive && family.minVersions() == 0)) {
      return skipColumn();
    }
    if (visibility != null) {
      if (!isVisible(cell, visibility)) {
        return false;
      }
    } else if (timestamp == previousTimestamp && cell.type == previousType) {
      return false;
    } else {
      previousTimestamp = timestamp;
      previousType = cell.type;
    }
    if (timestamp >= timeRange.to() || timestamp > filterCeiling) {
      return skipToVersion(Math.min(timeRange.to() - 1, filterCeiling));
    }
    if (cell.ttlMillis != Mutation.FOREVER && cell.expiresAt() < nowMillis) {
      return false;
    }
    if (cell.type == CellType.PUT
        && (++stored > maxStored || (timestamp < oldestLive && stored > family.minVersions()))) {
      return skipColumn();
    }
    // A raw scan goes on, for the markers between this version and the next.
    if (stored == maxStored && !selection.raw()) {
      move = Move.NEXT_COLUMN;
    }
    return true;
  }

  private boolean isVisible(StoredCell cell, Visibility markers) {
    if (cell.type != CellType.PUT) {
      // With kept deletes, a read of an earlier time sees the row as it was then.
      boolean applies =
          family.keepDeleted() == FamilySchema.KeepDeleted.FALSE
              || cell.timestamp < timeRange.to()
              || timeRange.to() == Long.MAX_VALUE;
      if (applies && !markers.addMarker(cell)) {
        move = Move.NEXT_COLUMN;
      }
      return false;
    }
    return switch (markers.judge(cell)) {
      case VISIBLE -> true;
      case HIDDEN -> false;
      case REST_HIDDEN -> skipColumn();
    };
  }

  private boolean isAdmitted(StoredCell cell) {
    if (showsOnlyExistence) {
      move = Move.NONE;
      return true;
    }
    if (cell.lacksValue) {
      cell.loadValue();
    }
    if (filter != null && !passesFilter(cell, filter)) {
      return false;
    }
    if (++cellsInRow <= selection.familyOffset()) {
      return false;
    }
    if (cellsInRow - selection.familyOffset() >= selection.familyLimit()) {
      move = Move.NONE;
    }
    return true;
  }

  private boolean passesFilter(StoredCell cell, FilterRun run) {
    Verdict verdict = run.isDone() ? Verdict.NEXT_ROW : run.judge(cell);
    switch (verdict) {
      case INCLUDE, SKIP -> {}
      case INCLUDE_AND_NEXT_COLUMN, NEXT_COLUMN -> move = Move.NEXT_COLUMN;
      case INCLUDE_AND_NEXT_ROW, NEXT_ROW -> move = Move.NONE;
      case SEEK -> seek(cell, run.seekTarget(cell));
    }
    if (verdict.includes() && ++returned > maxReturned) {
      return move != Move.NONE && skipColumn();
    }
    return verdict.includes();
  }

  private void seek(StoredCell cell, @Nullable SeekTarget target) {
    if (target instanceof SeekTarget.ToColumn column) {
      int order = cell.compareQualifier(column.qualifier());
      if (order < 0
          || (order == 0 && move == Move.NEXT_VERSION && column.timestamp() < cell.timestamp)) {
        seekQualifier = column.qualifier();
        filterCeiling = column.timestamp();
        if (order < 0) {
          move = Move.SEEK_COLUMN;
        } else {
          skipToVersion(filterCeiling);
        }
      }
    } else if (target != null
        && !(target instanceof SeekTarget.ToRow row && cell.compareRow(row.row()) == 0)) {
      rowTarget = target;
      move = Move.NONE;
    }
  }

  private boolean skipColumn() {
    move = Move.NEXT_COLUMN;
    return false;
  }

  // A marker among the versions passed over could hide the ones below, so then each is visited.
  private boolean skipToVersion(long timestamp) {
    if (visibility == null) {
      move = Move.SEEK_VERSION;
      seekTimestamp = timestamp;
    }
    return false;
  }
}
