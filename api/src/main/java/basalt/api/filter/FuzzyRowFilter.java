package basalt.api.filter;

import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Keeps the rows whose key fits any of the templates. */
public record FuzzyRowFilter(List<Template> templates) implements Filter {
  private static final int MAX_CHEAP_TEMPLATES = 256;

  public FuzzyRowFilter {
    templates = List.copyOf(templates);
  }

  /**
   * A key with holes. A row fits if it agrees at every fixed position that it has, so it may be
   * longer or shorter than the key.
   *
   * @param mask for each byte of the key, 0 if it is fixed and 1 if it may be anything
   */
  public record Template(Bytes key, Bytes mask) {
    public Template {
      if (key.length() != mask.length()) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The fuzzy key '%s' has %d bytes, but its mask has %d.",
            key.brief(), key.length(), mask.length());
      }
    }

    /** Returns the first fixed position at which the row differs, or -1. */
    private int mismatch(CellView row) {
      byte[] wanted = key.array();
      byte[] holes = mask.array();
      int length = Math.min(wanted.length, row.rowLength);
      for (int i = 0; i < length; i++) {
        if (holes[i] == 0 && row.row[row.rowOffset + i] != wanted[i]) {
          return i;
        }
      }
      return -1;
    }

    /** Given a row that does not fit, returns the nearest place after it where one could. */
    private @Nullable SeekTarget next(CellView row, boolean reversed) {
      int position = mismatch(row);
      int wanted = Byte.toUnsignedInt(key.array()[position]);
      boolean isBelow = byteAt(row, position) < wanted;
      if (reversed && !isBelow) {
        return new SeekTarget.BelowRow(ending(row, position, wanted + 1));
      }
      if (reversed) {
        return position == 0
            ? null
            : new SeekTarget.ToRow(Bytes.copyOf(row.row, row.rowOffset, position));
      }
      if (isBelow) {
        return new SeekTarget.ToRow(ending(row, position, wanted));
      }
      for (int hole = position - 1; hole >= 0; hole--) {
        if (mask.array()[hole] != 0 && byteAt(row, hole) < 0xFF) {
          return new SeekTarget.ToRow(ending(row, hole, byteAt(row, hole) + 1));
        }
      }
      return null;
    }

    private static int byteAt(CellView row, int position) {
      return Byte.toUnsignedInt(row.row[row.rowOffset + position]);
    }

    /** Returns the row's key up to the position, with {@code last} there. */
    private static Bytes ending(CellView row, int position, int last) {
      byte[] key = Arrays.copyOfRange(row.row, row.rowOffset, row.rowOffset + position + 1);
      key[position] = (byte) last;
      return Bytes.wrap(key);
    }
  }

  @Override
  public FilterRun start(boolean reversed) {
    return new Run(templates, reversed);
  }

  @Override
  public boolean isCostly() {
    return templates.size() > MAX_CHEAP_TEMPLATES;
  }

  /** A template that no row fits before the target. */
  private record Waiting(Template template, SeekTarget target) {}

  /** Templates wait in a queue until the scan reaches their target, so most rows try only a few. */
  private static final class Run extends RowSeeker {
    private final boolean reversed;
    private final Deque<Template> due;
    private final Queue<Waiting> waiting;

    Run(List<Template> templates, boolean reversed) {
      this.reversed = reversed;
      due = new ArrayDeque<>(templates);
      waiting = new PriorityQueue<>((left, right) -> compare(left.target, right.target));
    }

    private int compare(SeekTarget left, SeekTarget right) {
      return Boolean.compare(
          SeekOrder.isNearer(right, left, reversed), SeekOrder.isNearer(left, right, reversed));
    }

    @Override
    boolean contains(CellView row) {
      while (!waiting.isEmpty() && !SeekOrder.isAhead(waiting.element().target, row, reversed)) {
        due.add(waiting.remove().template);
      }
      while (!due.isEmpty()) {
        if (due.element().mismatch(row) < 0) {
          return true;
        }
        Template template = due.remove();
        SeekTarget target = template.next(row, reversed);
        if (target != null) {
          waiting.add(new Waiting(template, target));
        }
      }
      return false;
    }

    @Override
    @Nullable SeekTarget next(CellView row) {
      return waiting.isEmpty() ? null : waiting.element().target;
    }
  }
}
