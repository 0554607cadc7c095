package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.Selection;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterRun;
import basalt.api.filter.PageFilter;
import basalt.api.filter.SeekTarget;
import basalt.storage.cell.CellTally;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A read in progress: the cells of each row across its families, through the filter. It holds no
 * row in memory unless the filter must see it whole. One thread at a time; after a throw it is of
 * no further use.
 */
public final class RowReader implements Steps {
  /** What holding a cell costs besides its bytes. */
  private static final int HELD_CELL_BYTES = 64;

  private enum Phase {
    BETWEEN_ROWS,
    AT_ROW,
    READING,
    REPLAYING,
    AT_ROW_END,
    ENDED
  }

  private final RowSource rows;
  private final FamilyReader[] families;
  private final @Nullable FilterRun filter;
  private final boolean holdsRows;
  private boolean takesFlatRows;
  private final long pageRows;
  private final boolean reversed;
  private final ReadContext context;
  private final long maxRowBytes;
  private final CellView row = new CellView();
  private final List<CellView> held;
  private final List<CellView> copies;

  private CellView cell = row;
  private @Nullable StoredCell unloaded;
  private Phase phase = Phase.BETWEEN_ROWS;

  /** How many families, from the first, are read even if the row is known to exist. */
  private int wantedFamilies;

  private int familyIndex;
  private int replayIndex;
  private long heldRowBytes;
  private boolean rowHasCells;
  private long rowsScanned;
  private long rowsReturned;

  /** Takes the families in order of name. */
  public RowReader(
      RowSource rows,
      List<FamilySource> sources,
      Selection selection,
      boolean reversed,
      ReadContext context,
      long nowMillis,
      long maxRowBytes) {
    this.rows = rows;
    this.reversed = reversed;
    this.context = context;
    this.maxRowBytes = maxRowBytes;
    Filter description = selection.filter();
    if (description != null && description.isCostly()) {
      context.expectSlowSteps();
    }
    // On its own a PageFilter only counts rows, which needs no look at their cells.
    pageRows = description instanceof PageFilter page ? page.rows() : Long.MAX_VALUE;
    filter =
        description == null || description instanceof PageFilter
            ? null
            : description.start(reversed);
    holdsRows = filter != null && filter.judgesWholeRow();
    held = filter == null ? List.of() : new ArrayList<>();
    copies = filter == null ? List.of() : new ArrayList<>();
    families = new FamilyReader[sources.size()];
    boolean areFlat = filter == null;
    for (int i = 0; i < families.length; i++) {
      families[i] = new FamilyReader(sources.get(i), selection, filter, context, nowMillis);
      areFlat &= families[i].takesFlatRows();
    }
    takesFlatRows = areFlat;
    wantedFamilies = families.length;
  }

  @Override
  public Step advance() {
    Step step = phase == Phase.READING ? readRow() : null;
    return step != null ? step : advanceInGeneral();
  }

  private Step advanceInGeneral() {
    while (true) {
      Step step =
          switch (phase) {
            case READING -> readRow();
            case REPLAYING -> replayRow();
            case BETWEEN_ROWS ->
                context.isPauseDue() ? Step.PAUSE : hasMoreRows() ? null : Step.END;
            case AT_ROW -> startRow();
            case AT_ROW_END -> endRow();
            case ENDED -> Step.END;
          };
      if (step != null) {
        return step;
      }
    }
  }

  @Override
  public CellView cell() {
    if (unloaded != null) {
      unloaded.loadValue();
      unloaded = null;
    }
    return cell;
  }

  @Override
  public void unloadValue() {
    if (phase == Phase.READING && cell instanceof StoredCell stored) {
      stored.unloadValue();
      unloaded = stored;
    }
  }

  @Override
  public void addFollowingCells(CellTally tally, long untilBytes) {
    if (phase == Phase.READING) {
      families[familyIndex].addFollowingCells(tally, untilBytes);
    }
  }

  @Override
  public boolean addNextRow(CellTally tally, long maxBytes) {
    if (!takesFlatRows
        || !tally.takesFlatRows()
        || context.isPauseNear()
        || !hasMoreRows()
        || phase != Phase.AT_ROW) {
      return false;
    }
    tally.startFlatRow(maxBytes);
    boolean isWhole = true;
    for (int i = 0; isWhole && i < families.length; i++) {
      isWhole = families[i].addFlatRow(tally);
    }
    if (!tally.endFlatRow(isWhole)) {
      return false;
    }
    rowHasCells = true;
    endRow();
    return true;
  }

  @Override
  public void beforeLoading(IntConsumer listener) {
    context.beforeLoading(listener);
  }

  @Override
  public long heldBytes() {
    return context.heldBytes();
  }

  @Override
  public Bytes position() {
    return row.copyRow();
  }

  @Override
  public boolean hasMoreRows() {
    if (phase == Phase.BETWEEN_ROWS) {
      // A filter that counts within a row is done only until the next starts.
      boolean wasDone = isFilterDone();
      if (filter != null) {
        filter.startRow();
      }
      CellView next = wasDone || isFilterDone() ? null : rows.nextRow();
      if (next != null) {
        row.setRow(next.row, next.rowOffset, next.rowLength);
      }
      phase = next == null ? Phase.ENDED : Phase.AT_ROW;
    }
    return phase != Phase.ENDED;
  }

  @Override
  public void skipRowsTo(Bytes key) {
    rows.skipTo(key);
  }

  @Override
  public void wantOnly(Set<Bytes> names) {
    if (filter != null) {
      return;
    }
    Arrays.sort(families, Comparator.comparing(family -> !names.contains(family.name())));
    while (wantedFamilies > 0 && !names.contains(families[wantedFamilies - 1].name())) {
      families[--wantedFamilies].showOnlyExistence();
      takesFlatRows = false;
    }
  }

  @Override
  public void endRowEarly() {
    if (filter == null && phase == Phase.READING) {
      phase = Phase.AT_ROW_END;
    }
  }

  @Override
  public boolean isFilterDone() {
    return filter != null ? filter.isDone() : rowsReturned >= pageRows;
  }

  @Override
  public boolean holdsRows() {
    return holdsRows || pageRows != Long.MAX_VALUE;
  }

  @Override
  public long rowsScanned() {
    return rowsScanned;
  }

  @Override
  public long rowsFiltered() {
    return rowsScanned - rowsReturned;
  }

  @Override
  public long blockBytes() {
    return context.blockBytes();
  }

  /** Returns how many columns it has had to look for in several memtables or files. */
  public long mergedColumns() {
    long sum = 0;
    for (FamilyReader family : families) {
      sum += family.mergedColumns();
    }
    return sum;
  }

  private @Nullable Step startRow() {
    if (families.length == 0 || (filter != null && filter.rejectsKey(row))) {
      phase = Phase.BETWEEN_ROWS;
      rowsScanned += isFilterDone() ? 0 : 1;
      return null;
    }
    phase = Phase.READING;
    familyIndex = 0;
    families[0].startRow();
    rowHasCells = false;
    if (holdsRows) {
      held.clear();
      heldRowBytes = 0;
    }
    return null;
  }

  private @Nullable Step readRow() {
    FamilyReader family = families[familyIndex];
    StoredCell found = family.next();
    if (found != null) {
      cell = filter == null ? found : transform(found, filter);
      rowHasCells = true;
      return holdsRows ? hold() : Step.CELL;
    }
    return family.isRowFinished() ? endFamily(family) : Step.PAUSE;
  }

  private @Nullable Step endFamily(FamilyReader family) {
    SeekTarget target = family.rowTarget();
    if (target != null) {
      skipTo(target);
    } else if (++familyIndex < (rowHasCells ? wantedFamilies : families.length)) {
      families[familyIndex].startRow();
      return null;
    }
    if (filter == null || !holdsRows) {
      return endRow();
    }
    filter.editRow(held);
    rowHasCells = !held.isEmpty() && !filter.rejectsRow();
    replayIndex = 0;
    phase = Phase.REPLAYING;
    return null;
  }

  private CellView transform(CellView original, FilterRun run) {
    if (copies.size() == held.size()) {
      copies.add(new CellView());
    }
    CellView copy = copies.get(held.size());
    copy.copyFrom(original);
    run.transform(copy);
    return copy;
  }

  private @Nullable Step hold() {
    held.add(cell);
    heldRowBytes += HELD_CELL_BYTES + cell.qualifierLength + cell.valueLength;
    if (heldRowBytes > maxRowBytes) {
      throw ErrorCode.ROW_TOO_BIG.exception(
          "The filter must see all of row '%s' at once, but that is over the limit of %d bytes.",
          position().brief(), maxRowBytes);
    }
    return null;
  }

  private @Nullable Step replayRow() {
    if (!rowHasCells || replayIndex == held.size()) {
      return endRow();
    }
    cell = held.get(replayIndex++);
    return Step.CELL;
  }

  private @Nullable Step endRow() {
    phase = Phase.BETWEEN_ROWS;
    rowsScanned++;
    rowsReturned += rowHasCells ? 1 : 0;
    return rowHasCells ? Step.ROW_END : null;
  }

  private void skipTo(SeekTarget target) {
    if (target instanceof SeekTarget.ToRow to) {
      rows.skipTo(reversed ? to.row().successor() : to.row());
    } else if (reversed && target instanceof SeekTarget.BelowRow below) {
      rows.skipTo(below.row());
    }
  }
}
