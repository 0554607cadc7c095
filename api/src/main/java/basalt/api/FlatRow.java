package basalt.api;

import java.util.Arrays;

/**
 * The puts of one row and family, as slices of one array. Passing these on together costs less than
 * a {@link CellView} for each. Its owner reuses it. Never write into the arrays.
 */
public final class FlatRow {
  private static final int FIRST_CELLS = 12;
  private static final int MAX_CELLS = 384;
  private static final int INTS_PER_CELL = 4;

  public byte[] row = Bytes.EMPTY.array();
  public int rowOffset;
  public int rowLength;
  public Bytes family = Bytes.EMPTY;

  /** Holds all qualifiers and values. */
  public byte[] array = Bytes.EMPTY.array();

  public int count;

  /** The size of all qualifiers and values together. */
  public int fieldBytes;

  private int[] slices = new int[FIRST_CELLS * INTS_PER_CELL];
  private long[] timestamps = new long[FIRST_CELLS];

  public void clear() {
    count = 0;
    fieldBytes = 0;
  }

  /** Takes the view's row and family, for the cells that are added next. */
  public void start(CellView key, byte[] cellArray) {
    row = key.row;
    rowOffset = key.rowOffset;
    rowLength = key.rowLength;
    family = key.family;
    array = cellArray;
  }

  /** Returns false if the row has too many cells. */
  public boolean add(
      int qualifierOffset, int qualifierLength, long timestamp, int valueOffset, int valueLength) {
    if (count == timestamps.length && !grow()) {
      return false;
    }
    int at = count * INTS_PER_CELL;
    slices[at] = qualifierOffset;
    slices[at + 1] = qualifierLength;
    slices[at + 2] = valueOffset;
    slices[at + 3] = valueLength;
    timestamps[count++] = timestamp;
    fieldBytes += qualifierLength + valueLength;
    return true;
  }

  private boolean grow() {
    if (count == MAX_CELLS) {
      return false;
    }
    slices = Arrays.copyOf(slices, 2 * slices.length);
    timestamps = Arrays.copyOf(timestamps, 2 * count);
    return true;
  }

  public int qualifierOffset(int cell) {
    return slices[cell * INTS_PER_CELL];
  }

  public int qualifierLength(int cell) {
    return slices[cell * INTS_PER_CELL + 1];
  }

  public int valueOffset(int cell) {
    return slices[cell * INTS_PER_CELL + 2];
  }

  public int valueLength(int cell) {
    return slices[cell * INTS_PER_CELL + 3];
  }

  public long timestamp(int cell) {
    return timestamps[cell];
  }

  /** Points a view at one of the cells. */
  public void show(int cell, CellView view) {
    view.setRow(row, rowOffset, rowLength);
    view.family = family;
    view.setQualifier(array, qualifierOffset(cell), qualifierLength(cell));
    view.timestamp = timestamp(cell);
    view.type = CellType.PUT;
    view.setValue(array, valueOffset(cell), valueLength(cell));
  }
}
