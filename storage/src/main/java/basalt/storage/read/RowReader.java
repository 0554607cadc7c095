package basalt.storage.read;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.CellRun;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.Selection;
import basalt.api.filter.Filter;
import basalt.api.filter.FilterRun;
import basalt.api.filter.PageFilter;
import basalt.api.filter.SeekTarget;
import basalt.storage.cell.CellTally;
import basalt.storage.cell.ReadContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A read in progress: the cells of each row across its families, through the filter. It holds no
 * row in memory unless the filter must see it whole. One thread at a time; after a throw it is of
 * no further use.
 */
public final class RowReader implements Steps {
  /** What holding a cell costs besides its bytes. */
  private static final int HELD_CELL_BYTES = 64;

  /** After each so many rows in turn that give nothing, it looks for a stretch of deleted ones. */
  private static final int EMPTY_ROWS_PER_SKIP = 8;

  private enum Phase {
    BETWEEN_ROWS,
    AT_ROW,
    TESTING,
    READING,
    REPLAYING,
    AT_ROW_END,
    ENDED
  }

  private final RowSource rows;
  private final FamilyReader[] families;
  private final @Nullable FilterRun filter;

  /**
   * If not null, only these columns are shown to the filter, and a row that passes is read whole.
   */
  private final @Nullable ColumnTest test;

  /** Whether each row's cells are kept until the filter has seen them all. */
  private final boolean holdsRows;

  private final boolean skipsMarkers;
  private final long pageRows;
  private final boolean reversed;
  private final ReadContext context;
  private final long maxRowBytes;
  private final CellView row = new CellView();
  private final List<CellView> held;
  private final List<CellView> copies;

  private final RunCollector collector = new RunCollector();
  private final CellRun run = collector.run;

  /** Of the current cell in the run. */
  private int index;

  private int cellsBeforeRun;

  private Phase phase = Phase.BETWEEN_ROWS;

  /** How many families, from the first, are read even if the row is known to exist. */
  private int wantedFamilies;

  private int familyIndex;
  private int replayIndex;
  private long heldRowBytes;
  private boolean rowHasCells;
  private int emptyRows;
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
    Filter judging = description instanceof PageFilter ? null : description;
    filter = judging == null ? null : judging.start(reversed);
    // Some filters remember even the keys of deleted rows.
    skipsMarkers = !selection.raw() && (judging == null || !judging.needsMergedRows());
    test = filter == null ? null : ColumnTest.of(sources, selection, filter, context, nowMillis);
    FilterRun cellFilter = test == null ? filter : null;
    holdsRows = cellFilter != null && cellFilter.judgesWholeRow();
    held = holdsRows ? new ArrayList<>() : List.of();
    copies = holdsRows ? new ArrayList<>() : List.of();
    families = new FamilyReader[sources.size()];
    for (int i = 0; i < families.length; i++) {
      FamilySource source = sources.get(i);
      List<Bytes> wanted = selection.columnsOf(source.family().name());
      families[i] = new FamilyReader(source, selection, wanted, cellFilter, context, nowMillis);
    }
    wantedFamilies = families.length;
  }

  @Override
  public Step advance() {
    if (++index < run.count()) {
      return Step.CELL;
    }
    while (true) {
      Step step =
          switch (phase) {
            case READING -> readRow();
            case TESTING -> testRow(requireNonNull(test));
            case REPLAYING -> replayRow();
            case BETWEEN_ROWS ->
                context.isPauseDue() ? Step.PAUSE : hasMoreRows() ? startRow() : Step.END;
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
    if (run.count() == 0) {
      collector.collect(families[familyIndex]);
    }
    return run.pointTo(index);
  }

  @Override
  public void unloadValue() {
    if (phase == Phase.READING) {
      collector.unloadValue();
    }
  }

  @Override
  public void addCells(CellTally tally, long maxBytes) {
    if (index == 0 && run.count() > 1 && tally.bytes() + CellTally.sizeOfAll(run) <= maxBytes) {
      tally.addAll(run);
      index = run.count();
    } else {
      tally.add(cell());
    }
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
    }
  }

  @Override
  public void endRowEarly() {
    if (filter == null && phase == Phase.READING) {
      phase = Phase.AT_ROW_END;
      collector.dropFrom(index + 1);
      // Later rows will be left at about the same place.
      run.limitTo(cellsBeforeRun + index + 1);
    }
  }

  @Override
  public boolean isFilterDone() {
    return filter != null ? filter.isDone() : rowsReturned >= pageRows;
  }

  @Override
  public boolean holdsRows() {
    return holdsRows || test != null || pageRows != Long.MAX_VALUE;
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

  /** Moves past any pauses and ends of rows. Returns null at the end. */
  public @Nullable CellView nextCell() {
    Step step = advance();
    while (step != Step.CELL && step != Step.END) {
      step = advance();
    }
    return step == Step.CELL ? cell() : null;
  }

  /** Returns how many columns it has had to look for in several memtables or files. */
  public long mergedColumns() {
    return sum(FamilyReader::mergedColumns);
  }

  /** Returns how many delete markers it has passed. */
  public long markers() {
    return sum(FamilyReader::markers);
  }

  private long sum(ToLongFunction<FamilyReader> count) {
    long sum = test == null ? 0 : test.sum(count);
    for (FamilyReader family : families) {
      sum += count.applyAsLong(family);
    }
    return sum;
  }

  private @Nullable Step startRow() {
    if (families.length == 0 || (filter != null && filter.rejectsKey(row))) {
      phase = Phase.BETWEEN_ROWS;
      rowsScanned += isFilterDone() ? 0 : 1;
      return null;
    }
    rowHasCells = false;
    if (test == null) {
      return startCells();
    }
    test.startRow();
    return testRow(test);
  }

  private @Nullable Step testRow(ColumnTest columns) {
    if (!columns.showToFilter()) {
      phase = Phase.TESTING;
      return Step.PAUSE;
    }
    return requireNonNull(filter).rejectsRow() ? endRow() : startCells();
  }

  private @Nullable Step startCells() {
    phase = Phase.READING;
    familyIndex = 0;
    run.clear();
    cellsBeforeRun = 0;
    families[0].startRow();
    if (holdsRows) {
      held.clear();
      heldRowBytes = 0;
    }
    return null;
  }

  private @Nullable Step readRow() {
    FamilyReader family = families[familyIndex];
    cellsBeforeRun += run.count();
    collector.collect(family);
    index = 0;
    if (run.count() == 0) {
      return family.isRowFinished() ? endFamily(family) : Step.PAUSE;
    }
    rowHasCells = true;
    return holdsRows ? hold() : Step.CELL;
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

  private @Nullable Step hold() {
    for (int i = 0; i < run.count(); i++) {
      if (copies.size() == held.size()) {
        copies.add(new CellView());
      }
      CellView copy = copies.get(held.size());
      copy.copyFrom(run.pointTo(i));
      held.add(copy);
    }
    heldRowBytes += (long) HELD_CELL_BYTES * run.count() + run.bytes();
    run.clear();
    if (heldRowBytes > maxRowBytes) {
      throw ErrorCode.ROW_TOO_BIG.exception(
          "The filter must see all of row '%s' at once, but that is over the limit of %d bytes.",
          position().brief(), maxRowBytes);
    }
    return null;
  }

  private @Nullable Step replayRow() {
    run.clear();
    if (!rowHasCells || replayIndex == held.size()) {
      return endRow();
    }
    while (replayIndex < held.size() && !run.isFull() && run.add(held.get(replayIndex))) {
      replayIndex++;
    }
    index = 0;
    return Step.CELL;
  }

  private @Nullable Step endRow() {
    phase = Phase.BETWEEN_ROWS;
    rowsScanned++;
    if (rowHasCells) {
      rowsReturned++;
      emptyRows = 0;
      return Step.ROW_END;
    }
    if (++emptyRows == EMPTY_ROWS_PER_SKIP && skipsMarkers) {
      emptyRows = 0;
      rows.skipMarkers();
    }
    return null;
  }

  private void skipTo(SeekTarget target) {
    if (target instanceof SeekTarget.ToRow to) {
      rows.skipTo(reversed ? to.row().successor() : to.row());
    } else if (reversed && target instanceof SeekTarget.BelowRow below) {
      rows.skipTo(below.row());
    }
  }
}
