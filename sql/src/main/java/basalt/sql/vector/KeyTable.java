package basalt.sql.vector;

import basalt.sql.value.KeyIndex;
import java.util.Arrays;

/** Numbers the distinct rows of some columns from 0, in a hash table. NULL equals NULL in it. */
public final class KeyTable {
  private final int width;
  private final KeyIndex longValues = new KeyIndex();
  private final KeyCodes adding = new KeyCodes(longValues::add);
  private final KeyCodes finding = new KeyCodes(longValues::find);

  /** The codes of each row, one row after another. */
  private long[] codes;

  /** A row's number plus one, or 0. */
  private int[] slots = new int[32];

  private int size;

  /** Takes the number of columns, which are the first of each batch. */
  public KeyTable(int width) {
    this.width = width;
    codes = new long[16 * width];
  }

  public int size() {
    return size;
  }

  public long memoryBytes() {
    return (long) Long.BYTES * codes.length
        + (long) Integer.BYTES * slots.length
        + longValues.memoryBytes();
  }

  /** Returns the number of each row. A new one gets the next. */
  public int[] add(Batch rows) {
    if (width == 0) {
      size = 1;
      return new int[rows.size()];
    }
    return addCodes(codesOf(rows, adding));
  }

  int[] addCodes(long[][] columns) {
    int[] numbers = hashesOf(columns);
    for (int row = 0; row < numbers.length; row++) {
      int slot = slotOf(columns, row, numbers[row]);
      numbers[row] = slots[slot] == 0 ? insert(columns, row, slot) : slots[slot] - 1;
    }
    return numbers;
  }

  /** Returns the number of each row, or -1 if it is unknown or has a NULL. */
  public int[] find(Batch rows) {
    if (width == 0) {
      int[] numbers = new int[rows.size()];
      Arrays.fill(numbers, size - 1);
      return numbers;
    }
    long[][] columns = codesOf(rows, finding);
    int[] numbers = hashesOf(columns);
    for (int row = 0; row < numbers.length; row++) {
      numbers[row] = slots[slotOf(columns, row, numbers[row])] - 1;
    }
    for (long[] column : columns) {
      for (int row = 0; row < numbers.length; row++) {
        numbers[row] = column[row] == KeyCodes.NULL ? -1 : numbers[row];
      }
    }
    return numbers;
  }

  private long[][] codesOf(Batch rows, KeyCodes coder) {
    long[][] columns = new long[width][];
    Arrays.setAll(columns, column -> coder.of(rows.column(column)));
    return columns;
  }

  private static int[] hashesOf(long[][] columns) {
    int[] hashes = new int[columns[0].length];
    for (long[] column : columns) {
      for (int row = 0; row < hashes.length; row++) {
        hashes[row] = KeyIndex.hash(hashes[row], column[row]);
      }
    }
    return hashes;
  }

  private int slotOf(long[][] columns, int row, int hash) {
    int mask = slots.length - 1;
    int slot = hash & mask;
    while (slots[slot] != 0 && !isAt(columns, row, (slots[slot] - 1) * width)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private boolean isAt(long[][] columns, int row, int start) {
    if (codes[start] != columns[0][row]) {
      return false;
    }
    for (int column = 1; column < columns.length; column++) {
      if (codes[start + column] != columns[column][row]) {
        return false;
      }
    }
    return true;
  }

  private int insert(long[][] columns, int row, int slot) {
    if (size * width == codes.length) {
      codes = Arrays.copyOf(codes, 2 * codes.length);
    }
    for (int column = 0; column < width; column++) {
      codes[size * width + column] = columns[column][row];
    }
    slots[slot] = ++size;
    if (2 * size > slots.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    slots = new int[(size < 1 << 20 ? 4 : 2) * slots.length];
    int mask = slots.length - 1;
    for (int number = 0; number < size; number++) {
      int hash = 0;
      for (int column = 0; column < width; column++) {
        hash = KeyIndex.hash(hash, codes[number * width + column]);
      }
      int slot = hash & mask;
      while (slots[slot] != 0) {
        slot = (slot + 1) & mask;
      }
      slots[slot] = number + 1;
    }
  }
}
