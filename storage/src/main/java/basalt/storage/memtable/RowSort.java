package basalt.storage.memtable;

import basalt.storage.cell.KeyHeads;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;

/** Sorts rows by the {@link KeyHeads heads} of their keys, and ties by the heads that follow. */
final class RowSort {
  private static final int FEW_ROWS = 6;

  /** Rows whose keys, padded with zeros, agree up to a depth. */
  private record Tie(int from, int to, int depth) {}

  private final Arena arena;

  /** The low half of each is a row's address. The high half is for its head. */
  private final long[] rows;

  private final Deque<Tie> ties = new ArrayDeque<>();
  private final KeyNode key = new KeyNode();

  RowSort(Arena arena, long[] rows) {
    this.arena = arena;
    this.rows = rows;
  }

  void sort() {
    sort(0, rows.length, 0);
    for (Tie tie = ties.poll(); tie != null; tie = ties.poll()) {
      sortByHeads(tie.from(), tie.to(), tie.depth());
    }
  }

  private void sort(int from, int to, int depth) {
    if (to - from > FEW_ROWS) {
      ties.push(new Tie(from, to, depth));
      return;
    }
    for (int next = from + 1; next < to; next++) {
      long row = rows[next];
      key.setTo(arena, (int) row);
      int place = next;
      for (; place > from && key.compareTo(arena, (int) rows[place - 1]) < 0; place--) {
        rows[place] = rows[place - 1];
      }
      rows[place] = row;
    }
  }

  private void sortByHeads(int from, int to, int depth) {
    int longest = 0;
    for (int i = from; i < to; i++) {
      key.setTo(arena, (int) rows[i]);
      longest = Math.max(longest, key.length());
      setHead(i, key.head(depth));
    }
    if (longest <= depth) {
      // These keys differ only in how many zeros they end with.
      for (int i = from; i < to; i++) {
        setHead(i, key.setTo(arena, (int) rows[i]).length());
      }
    }
    Arrays.sort(rows, from, to);
    for (int start = from, end = from + 1; start < to; end++) {
      if (end == to || rows[end] >> Integer.SIZE != rows[start] >> Integer.SIZE) {
        sort(start, end, depth + Integer.BYTES);
        start = end;
      }
    }
  }

  private void setHead(int index, int head) {
    rows[index] = (long) head << Integer.SIZE | Integer.toUnsignedLong((int) rows[index]);
  }
}
