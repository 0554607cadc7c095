package basalt.api.filter;

import basalt.api.CellView;
import org.jspecify.annotations.Nullable;

/** Keeps a set of row keys, and seeks from each row outside it to the next that could be in it. */
abstract class RowSeeker implements SeekingRun {
  private boolean placed;
  private boolean wanted;
  private boolean done;
  private @Nullable SeekTarget target;

  /** Rows come in the order of the scan. */
  abstract boolean contains(CellView row);

  /** Follows a false {@link #contains}. Returns null if no later row is in the set. */
  abstract @Nullable SeekTarget next(CellView row);

  /** Not every wrapper passes on {@link #rejectsKey}, so a row's first cell serves as well. */
  private void place(CellView row) {
    if (!placed && !done) {
      placed = true;
      wanted = contains(row);
      target = wanted ? null : next(row);
      done = !wanted && target == null;
    }
  }

  @Override
  public void startRow() {
    placed = false;
    wanted = false;
  }

  @Override
  public boolean isDone() {
    return done;
  }

  @Override
  public boolean rejectsKey(CellView row) {
    place(row);
    return done;
  }

  @Override
  public Verdict judge(CellView cell) {
    place(cell);
    if (wanted) {
      return Verdict.INCLUDE;
    }
    return done ? Verdict.NEXT_ROW : Verdict.SEEK;
  }

  @Override
  public @Nullable SeekTarget seekTarget(CellView cell) {
    return target;
  }

  @Override
  public boolean siftsRuns() {
    return wanted;
  }

  @Override
  public boolean rejectsRow() {
    return !wanted;
  }
}
