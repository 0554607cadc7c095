package basalt.api.filter;

import basalt.api.CellView;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Includes a cell if any member does, and moves on only as far as every member allows. A member
 * that wanted to go farther is not shown the cells in between, just as if it ran alone.
 */
final class AnyOfRun extends ListRun {
  /** Each member's verdict on the previous cell, and where that leads if it is a seek. */
  private final Verdict[] verdicts;

  private final @Nullable SeekTarget[] targets;
  private final CellView previous = new CellView();
  private @Nullable SeekTarget nearest;

  AnyOfRun(FilterRun[] members, boolean reversed) {
    super(members, reversed);
    verdicts = new Verdict[members.length];
    targets = new SeekTarget[members.length];
    Arrays.fill(verdicts, Verdict.SKIP);
  }

  @Override
  public void startRow() {
    super.startRow();
    Arrays.fill(verdicts, Verdict.SKIP);
  }

  @Override
  public boolean isDone() {
    for (FilterRun member : members) {
      if (!member.isDone()) {
        return false;
      }
    }
    return true;
  }

  @Override
  public boolean rejectsKey(CellView row) {
    boolean rejected = true;
    for (FilterRun member : members) {
      rejected &= member.isDone() || member.rejectsKey(row);
    }
    return rejected;
  }

  @Override
  public Verdict judge(CellView cell) {
    boolean includes = false;
    boolean allSeek = true;
    int stride = Integer.MAX_VALUE;
    nearest = null;
    for (int i = 0; i < members.length; i++) {
      if (members[i].isDone()) {
        verdicts[i] = Verdict.SKIP;
        continue;
      }
      Verdict verdict = ask(i, cell);
      verdicts[i] = verdict;
      includes |= verdict.includes();
      stride = Math.min(stride, stride(verdict));
      SeekTarget target = targets[i];
      if (verdict != Verdict.SEEK || target == null) {
        allSeek = false;
      } else if (nearest == null || SeekOrder.isNearer(target, nearest, reversed)) {
        nearest = target;
      }
    }
    previous.copyFrom(cell);
    return allSeek && nearest != null ? Verdict.SEEK : verdict(includes, stride);
  }

  private Verdict ask(int index, CellView cell) {
    Verdict last = verdicts[index];
    if (stillHolds(last, targets[index], cell)) {
      return last == Verdict.SEEK ? last : verdict(false, stride(last));
    }
    Verdict verdict = members[index].judge(cell);
    targets[index] = verdict == Verdict.SEEK ? members[index].seekTarget(cell) : null;
    return verdict;
  }

  /** Whether a member's verdict on the previous cell of this row skips this cell too. */
  private boolean stillHolds(Verdict verdict, @Nullable SeekTarget target, CellView cell) {
    if (verdict == Verdict.INCLUDE || verdict == Verdict.SKIP) {
      return false;
    }
    if (!cell.family.equals(previous.family)) {
      return false;
    }
    if (verdict == Verdict.SEEK) {
      return target != null && SeekOrder.isAhead(target, cell, reversed);
    }
    return stride(verdict) > 1 || cell.compareQualifier(previous) == 0;
  }

  @Override
  public @Nullable SeekTarget seekTarget(CellView cell) {
    return nearest;
  }

  @Override
  public void transform(CellView cell) {
    for (int i = 0; i < members.length; i++) {
      if (verdicts[i].includes()) {
        members[i].transform(cell);
      }
    }
  }

  @Override
  public boolean rejectsRow() {
    for (FilterRun member : members) {
      if (!member.rejectsRow()) {
        return false;
      }
    }
    return true;
  }
}
