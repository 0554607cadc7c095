package basalt.sql.vector;

import java.util.Arrays;

/** Lists of the positions of rows. */
public final class Positions {
  public static final int[] NONE = new int[0];

  private Positions() {}

  public static int[] range(int from, int to) {
    int[] rows = new int[to - from];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = from + i;
    }
    return rows;
  }

  public static int[] pick(int[] rows, int[] positions) {
    int[] picked = new int[positions.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = rows[positions[i]];
    }
    return picked;
  }

  /** Returns the first so many, in the same array if that is all. */
  public static int[] first(int[] rows, int count) {
    return count == rows.length ? rows : Arrays.copyOf(rows, count);
  }

  /** Returns those at which a flag is as wanted. */
  public static int[] where(boolean[] flags, boolean wanted) {
    int[] rows = new int[flags.length];
    int count = 0;
    for (int i = 0; i < flags.length; i++) {
      rows[count] = i;
      count += flags[i] == wanted ? 1 : 0;
    }
    return first(rows, count);
  }

  /** Returns those below a size that are not listed. */
  static int[] others(int[] rows, int size) {
    boolean[] isListed = new boolean[size];
    for (int row : rows) {
      isListed[row] = true;
    }
    return where(isListed, false);
  }

  /** Returns where each number from one on first appears, given that they first do so in turn. */
  public static int[] ofFirsts(int[] numbers, int from) {
    int[] rows = new int[numbers.length];
    int count = 0;
    for (int i = 0; i < numbers.length; i++) {
      if (numbers[i] == from + count) {
        rows[count++] = i;
      }
    }
    return first(rows, count);
  }

  static boolean ascend(int[] rows) {
    for (int i = 1; i < rows.length; i++) {
      if (rows[i] <= rows[i - 1]) {
        return false;
      }
    }
    return true;
  }
}
