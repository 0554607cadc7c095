package basalt.api;

/**
 * A cell seen in place, as slices of the arrays that hold it. Reads pass these to filters and
 * replies so that they make no object per cell.
 *
 * <p>The view's owner repoints it at every move. The bytes themselves never change, so to keep a
 * cell it is enough to keep the fields, as {@link #copyFrom} does. Never write into the arrays.
 */
public class CellView {
  public byte[] row = Bytes.EMPTY.array();
  public int rowOffset;
  public int rowLength;
  public Bytes family = Bytes.EMPTY;
  public byte[] qualifier = Bytes.EMPTY.array();
  public int qualifierOffset;
  public int qualifierLength;
  public long timestamp;
  public CellType type = CellType.PUT;
  public byte[] value = Bytes.EMPTY.array();
  public int valueOffset;
  public int valueLength;
  public long ttlMillis = Mutation.FOREVER;

  @SuppressWarnings("ReferenceEquality") // It only spares a store.
  public final void copyFrom(CellView other) {
    setRow(other.row, other.rowOffset, other.rowLength);
    if (family != other.family) {
      family = other.family;
    }
    setQualifier(other.qualifier, other.qualifierOffset, other.qualifierLength);
    timestamp = other.timestamp;
    setType(other.type);
    ttlMillis = other.ttlMillis;
    setValue(other.value, other.valueOffset, other.valueLength);
  }

  public final void pointAt(Cell cell) {
    setRow(cell.row().array(), 0, cell.row().length());
    family = cell.family();
    setQualifier(cell.qualifier().array(), 0, cell.qualifier().length());
    timestamp = cell.timestamp();
    type = cell.type();
    ttlMillis = cell.ttlMillis();
    setValue(cell.value().array(), 0, cell.value().length());
  }

  // Here and below: storing a reference costs the collector's barrier, and most stay as they are.
  public final void setType(CellType newType) {
    if (type != newType) {
      type = newType;
    }
  }

  public final void setRow(byte[] array, int offset, int length) {
    if (row != array) {
      row = array;
    }
    rowOffset = offset;
    rowLength = length;
  }

  public final void setQualifier(byte[] array, int offset, int length) {
    if (qualifier != array) {
      qualifier = array;
    }
    qualifierOffset = offset;
    qualifierLength = length;
  }

  public final void setValue(byte[] array, int offset, int length) {
    if (value != array) {
      value = array;
    }
    valueOffset = offset;
    valueLength = length;
  }

  /** Returns a negative number if this cell's row sorts before {@code other}, 0 if equal. */
  public final int compareRow(Bytes other) {
    return Bytes.compare(row, rowOffset, rowLength, other.array(), 0, other.length());
  }

  public final int compareRow(CellView other) {
    return Bytes.compare(row, rowOffset, rowLength, other.row, other.rowOffset, other.rowLength);
  }

  public final int compareQualifier(Bytes other) {
    return Bytes.compare(
        qualifier, qualifierOffset, qualifierLength, other.array(), 0, other.length());
  }

  public final int compareQualifier(CellView other) {
    return Bytes.compare(
        qualifier,
        qualifierOffset,
        qualifierLength,
        other.qualifier,
        other.qualifierOffset,
        other.qualifierLength);
  }

  public final Bytes copyRow() {
    return Bytes.copyOf(row, rowOffset, rowLength);
  }

  public final Bytes copyQualifier() {
    return Bytes.copyOf(qualifier, qualifierOffset, qualifierLength);
  }

  public final Bytes copyValue() {
    return Bytes.copyOf(value, valueOffset, valueLength);
  }

  public final Cell toCell() {
    return toCell(copyRow());
  }

  /** Copies the cell, sharing a row key that the caller has already. */
  public final Cell toCell(Bytes rowKey) {
    return new Cell(rowKey, family, copyQualifier(), timestamp, type, copyValue(), ttlMillis);
  }
}
