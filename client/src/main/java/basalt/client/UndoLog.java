package basalt.client;

import basalt.api.ErrorCode;
import java.util.ArrayList;
import java.util.List;

/** What takes a transaction's writes back to each of its savepoints. One thread at a time. */
final class UndoLog {
  /** An open savepoint. */
  static final class Mark {
    private final int steps;
    private final long bytes;

    private Mark(int steps, long bytes) {
      this.steps = steps;
      this.bytes = bytes;
    }
  }

  private final List<Runnable> steps = new ArrayList<>();
  private final List<Mark> marks = new ArrayList<>();
  private long bytes;

  Mark mark() {
    Mark mark = new Mark(steps.size(), bytes);
    marks.add(mark);
    return mark;
  }

  /** Takes a step, and the size of what only that holds. With no savepoint it drops them. */
  void add(Runnable step, long heldBytes) {
    if (!marks.isEmpty()) {
      steps.add(step);
      bytes += heldBytes;
    }
  }

  long heldBytes() {
    return bytes;
  }

  boolean hasMarks() {
    return !marks.isEmpty();
  }

  void rollBackTo(Mark mark) {
    int position = marks.lastIndexOf(mark);
    if (position < 0) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The savepoint has been closed.");
    }
    marks.subList(position + 1, marks.size()).clear();
    while (steps.size() > mark.steps) {
      steps.remove(steps.size() - 1).run();
    }
    bytes = mark.bytes;
  }

  void release(Mark mark) {
    int position = marks.lastIndexOf(mark);
    if (position >= 0) {
      marks.remove(position);
    }
    if (marks.isEmpty()) {
      steps.clear();
      bytes = 0;
    }
  }
}
