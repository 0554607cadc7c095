package basalt.api.filter;

import basalt.api.CellRun;
import basalt.api.CellView;
import org.jspecify.annotations.Nullable;

/** Includes a cell if every member does, and moves on as far as any member allows. */
final class AllOfRun extends ListRun {
  private final FilterRun[] seekers;
  private int seekerCount;

  AllOfRun(FilterRun[] members, boolean reversed) {
    super(members, reversed);
    seekers = new FilterRun[members.length];
  }

  @Override
  public boolean isDone() {
    for (FilterRun member : members) {
      if (member.isDone()) {
        return true;
      }
    }
    return false;
  }

  /** A rejected row is still read if a member might then seek past many more. */
  @Override
  public boolean rejectsKey(CellView row) {
    boolean rejected = false;
    boolean maySeek = false;
    for (FilterRun member : members) {
      if (member.isDone()) {
        return true;
      }
      if (member.rejectsKey(row)) {
        rejected = true;
      } else {
        maySeek |= member instanceof SeekingRun;
      }
    }
    return rejected && !maySeek;
  }

  @Override
  public Verdict judge(CellView cell) {
    seekerCount = 0;
    boolean includes = true;
    int stride = 0;
    for (FilterRun member : members) {
      if (includes || member instanceof SeekingRun) {
        Verdict verdict = member.isDone() ? Verdict.NEXT_ROW : member.judge(cell);
        if (verdict == Verdict.SEEK) {
          seekers[seekerCount++] = member;
        }
        if (includes) {
          includes = verdict.includes();
          stride = Math.max(stride, stride(verdict));
        }
      }
    }
    return seekerCount > 0 ? Verdict.SEEK : verdict(includes, stride);
  }

  @Override
  public @Nullable SeekTarget seekTarget(CellView cell) {
    SeekTarget farthest = null;
    for (int i = 0; i < seekerCount; i++) {
      SeekTarget target = seekers[i].seekTarget(cell);
      if (target != null && (farthest == null || SeekOrder.isNearer(farthest, target, reversed))) {
        farthest = target;
      }
    }
    return farthest;
  }

  @Override
  public void transform(CellView cell) {
    for (FilterRun member : members) {
      member.transform(cell);
    }
  }

  @Override
  public boolean siftsRuns() {
    for (FilterRun member : members) {
      if (!member.siftsRuns()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void sift(CellRun run, int first) {
    for (FilterRun member : members) {
      member.sift(run, first);
    }
  }

  @Override
  public void transformAll(CellRun run, int first) {
    for (FilterRun member : members) {
      member.transformAll(run, first);
    }
  }

  @Override
  public boolean rejectsRow() {
    for (FilterRun member : members) {
      if (member.rejectsRow()) {
        return true;
      }
    }
    return false;
  }
}
