package basalt.api;

import java.util.Arrays;
import java.util.function.Predicate;

/**
 * Neighbouring cells of one row and family, which is how all cells leave storage. They have one
 * type and TTL, their qualifiers lie in one array, and so do their values. The run is also a view,
 * of the cell that it was last {@link #pointTo pointed to}.
 */
public final class CellRun extends CellView {
  private static final int MAX_CELLS = 256;
  private static final int FIRST_CAPACITY = 12;

  /** No cell joins a run whose qualifiers and values have this size. */
  public static final int FULL_BYTES = 32 << 10;

  private static final int TIMESTAMP = 0;
  private static final int QUALIFIER = 1;
  private static final int VALUE = 2;
  private static final int WORDS = 3;

  /** For each cell its timestamp, and the offset and length of its qualifier and its value. */
  private long[] words = new long[FIRST_CAPACITY * WORDS];

  private int maxCount = MAX_CELLS;
  private int count;
  private long bytes;

  public int count() {
    return count;
  }

  /** Returns the size of the qualifiers and values. */
  public long bytes() {
    return bytes;
  }

  public boolean isFull() {
    return count >= maxCount || bytes >= FULL_BYTES;
  }

  /** Has it be full at so many cells from now on, if that is fewer than it can hold. */
  public void limitTo(int cells) {
    maxCount = Math.max(1, Math.min(cells, MAX_CELLS));
  }

  /** Also lets go of a large value. */
  public void clear() {
    if (value != qualifier && value.length >= FULL_BYTES) {
      value = Bytes.EMPTY.array();
    }
    count = 0;
    bytes = 0;
  }

  /** Adds a cell of the same row, unless it differs in what the run's cells share. */
  @SuppressWarnings("ReferenceEquality") // An equal family only starts another run.
  public boolean add(CellView cell) {
    if (count == 0) {
      copyFrom(cell);
    } else if (cell.qualifier != qualifier
        || cell.value != value
        || cell.family != family
        || cell.type != type
        || cell.ttlMillis != ttlMillis) {
      return false;
    }
    makeRoom();
    set(
        count,
        cell.timestamp,
        cell.qualifierOffset,
        cell.qualifierLength,
        cell.valueOffset,
        cell.valueLength);
    extend(count + 1, bytes + cell.qualifierLength + cell.valueLength);
    return true;
  }

  /** Returns the count up to which cells may be {@link #set}. Unless it is full, that is more. */
  public int makeRoom() {
    if (count * WORDS == words.length) {
      words = Arrays.copyOf(words, Math.min(MAX_CELLS, 4 * count) * WORDS);
    }
    return Math.min(maxCount, words.length / WORDS);
  }

  /** For a loop that adds many cells from the run's own arrays, and then calls {@link #extend}. */
  public void set(int index, long time, int nameOffset, int nameLength, int offset, int length) {
    words[index * WORDS + TIMESTAMP] = time;
    words[index * WORDS + QUALIFIER] = slice(nameOffset, nameLength);
    words[index * WORDS + VALUE] = slice(offset, length);
  }

  public void extend(int newCount, long newBytes) {
    count = newCount;
    bytes = newBytes;
  }

  /** Removes the cells that fail a test, of those from an index on. */
  public void retainFrom(int first, Predicate<CellView> test) {
    int kept = first;
    for (int i = first; i < count; i++) {
      if (test.test(pointTo(i))) {
        set(kept++, timestamp, qualifierOffset, qualifierLength, valueOffset, valueLength);
      } else {
        bytes -= (long) qualifierLength + valueLength;
      }
    }
    count = kept;
  }

  public void truncate(int cells) {
    for (; count > cells; count--) {
      bytes -= (long) qualifierLengthAt(count - 1) + valueLengthAt(count - 1);
    }
  }

  public void emptyValuesFrom(int first) {
    for (int i = first; i < count; i++) {
      bytes -= valueLengthAt(i);
      words[i * WORDS + VALUE] = 0;
    }
  }

  private static long slice(int offset, int length) {
    return (long) offset << Integer.SIZE | Integer.toUnsignedLong(length);
  }

  public long timestampAt(int index) {
    return words[index * WORDS + TIMESTAMP];
  }

  public int qualifierOffsetAt(int index) {
    return (int) (words[index * WORDS + QUALIFIER] >> Integer.SIZE);
  }

  public int qualifierLengthAt(int index) {
    return (int) words[index * WORDS + QUALIFIER];
  }

  public int valueOffsetAt(int index) {
    return (int) (words[index * WORDS + VALUE] >> Integer.SIZE);
  }

  public int valueLengthAt(int index) {
    return (int) words[index * WORDS + VALUE];
  }

  /** Returns itself, as a view of one of its cells. */
  public CellView pointTo(int index) {
    timestamp = timestampAt(index);
    qualifierOffset = qualifierOffsetAt(index);
    qualifierLength = qualifierLengthAt(index);
    valueOffset = valueOffsetAt(index);
    valueLength = valueLengthAt(index);
    return this;
  }
}
