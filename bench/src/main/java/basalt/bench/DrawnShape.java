package basalt.bench;

import java.util.Locale;
import java.util.SplittableRandom;

/**
 * A table and a piece of work on it, drawn from a seed, so that nobody can tune for it.
 *
 * @param columns in each family
 * @param updatePercent of the rows, which get a new cell in each later file and in the memtable
 * @param deletePercent of the rows, which are deleted last
 * @param batch rows in a batch of gets or writes, or in a short scan
 */
record DrawnShape(
    long seed,
    int families,
    int columns,
    int valueBytes,
    int keyBytes,
    int versions,
    int updatePercent,
    int deletePercent,
    int files,
    boolean hasMemtable,
    DrawnWork work,
    DrawnFilter filter,
    boolean isReversed,
    int batch) {

  private static final int MAX_ROW_BYTES = 100_000;
  private static final int MAX_TABLE_BYTES = 50_000_000;
  private static final int MAX_CELLS = 500_000;
  private static final int MAX_ROWS = 100_000;

  static DrawnShape of(long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int families = oneOf(random, 1, 1, 2, 3);
    int columns = oneOf(random, 1, 2, 5, 10, 10, 30, 100);
    int files = oneOf(random, 0, 1, 1, 2, 3, 5);
    DrawnWork work = oneOf(random, DrawnWork.values());
    return new DrawnShape(
        seed,
        families,
        columns,
        Math.min(
            oneOf(random, 8, 8, 30, 100, 100, 1000, 10_000), MAX_ROW_BYTES / families / columns),
        oneOf(random, 8, 16, 40, 100),
        oneOf(random, 1, 1, 3),
        oneOf(random, 0, 10, 50),
        oneOf(random, 0, 0, 5, 30),
        files,
        files == 0 || random.nextBoolean(),
        work,
        work.writes() || random.nextInt(3) == 0
            ? DrawnFilter.NONE
            : oneOf(random, DrawnFilter.values()),
        work.scans() && random.nextInt(4) == 0,
        oneOf(random, 1, 10, 100, 100));
  }

  @SafeVarargs
  private static <T> T oneOf(SplittableRandom random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  int cellsInRow() {
    return families * columns;
  }

  /** The files from the oldest, and then any memtable. */
  int layers() {
    return files + (hasMemtable ? 1 : 0);
  }

  int rows() {
    return Math.min(
        Math.min(MAX_ROWS, MAX_CELLS / cellsInRow()),
        MAX_TABLE_BYTES / cellsInRow() / (keyBytes + valueBytes));
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%d: %s%s%s, filter %s; %dx%d cells of %d B, keys of %d B, %d versions, %d%% updated, %d%%"
            + " deleted, %d files%s",
        seed,
        isReversed ? "reversed " : "",
        work,
        work == DrawnWork.FULL_SCAN ? "" : " of " + batch,
        filter,
        families,
        columns,
        valueBytes,
        keyBytes,
        versions,
        updatePercent,
        deletePercent,
        files,
        hasMemtable ? " and a memtable" : "");
  }
}
