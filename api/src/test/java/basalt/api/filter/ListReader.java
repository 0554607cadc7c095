package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Reads a list of cells through a filter, by the protocol that {@link FilterRun} describes. */
final class ListReader {
  private final FilterRun run;
  private final boolean reversed;
  private final List<Cell> kept = new ArrayList<>();
  private SeekTarget rowTarget;
  private int judged;

  ListReader(Filter filter, boolean reversed, List<Cell> cells) {
    this.run = filter.start(reversed);
    this.reversed = reversed;
    TreeMap<Bytes, List<Cell>> rows =
        cells.stream().collect(Collectors.groupingBy(Cell::row, TreeMap::new, Collectors.toList()));
    for (List<Cell> row : (reversed ? rows.descendingMap() : rows).values()) {
      CellView first = view(row.get(0));
      if (rowTarget != null && SeekOrder.isAhead(rowTarget, first, reversed)) {
        continue;
      }
      run.startRow();
      if (run.isDone()) {
        break;
      }
      if (!run.rejectsKey(first)) {
        readRow(row);
      }
      if (run.isDone()) {
        break;
      }
    }
  }

  List<Cell> kept() {
    return kept;
  }

  int judged() {
    return judged;
  }

  private void readRow(List<Cell> row) {
    List<CellView> included = new ArrayList<>();
    Predicate<Cell> isSkipped = cell -> false;
    for (Cell cell : row) {
      if (isSkipped.test(cell) || run.isDone()) {
        continue;
      }
      judged++;
      CellView view = view(cell);
      Verdict verdict = run.judge(view);
      SeekTarget target = verdict == Verdict.SEEK ? run.seekTarget(view) : null;
      if (target != null && !(target instanceof SeekTarget.ToColumn)) {
        rowTarget = target;
        break;
      }
      if (verdict.includes()) {
        run.transform(view);
        included.add(view);
      }
      isSkipped =
          next ->
              next.family().equals(cell.family())
                  && switch (verdict) {
                    case INCLUDE, SKIP -> false;
                    case INCLUDE_AND_NEXT_COLUMN, NEXT_COLUMN ->
                        next.qualifier().equals(cell.qualifier());
                    case INCLUDE_AND_NEXT_ROW, NEXT_ROW -> true;
                    case SEEK -> target != null && SeekOrder.isAhead(target, view(next), reversed);
                  };
    }
    run.editRow(included);
    if (!included.isEmpty() && !(run.judgesWholeRow() && run.rejectsRow())) {
      included.forEach(view -> kept.add(view.toCell()));
    }
  }

  private static CellView view(Cell cell) {
    CellView view = new CellView();
    view.pointAt(cell);
    return view;
  }
}
