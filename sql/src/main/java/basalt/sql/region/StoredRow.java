package basalt.sql.region;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.Row;
import basalt.api.extension.CellReader;
import basalt.api.index.IndexSchema;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.expr.Columns;
import basalt.sql.value.SqlError;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A stored row seen as SQL columns, after the last of which comes its raw key. It keeps only where
 * the cells lie, and decodes a column when that is asked for.
 */
public final class StoredRow implements Columns {
  private final ColumnDef[] columns;
  private final KeyLayout layout;
  private final Slot[] slots;

  /** Those of the needed cells, in the order in which a row gives them. */
  private final Slot[] cells;

  private final int[] fieldBounds;
  private final Value key = new Value();
  private long rowNumber;
  private long splitAt;
  private int nextCell;

  private static final class Slot {
    final ColumnDef column;
    final Value value = new Value();
    Bytes family;
    byte[] bytes = Bytes.EMPTY.array();
    int offset;
    int length;
    long timestamp;
    long foundAt;
    long decodedAt;
    boolean sharesCellWithNext;

    Slot(ColumnDef column) {
      this.column = column;
      this.family = column.family();
    }
  }

  public StoredRow(List<ColumnDef> columns, KeyLayout layout, BitSet needed) {
    this.columns = columns.toArray(ColumnDef[]::new);
    this.layout = layout;
    this.fieldBounds = new int[2 * layout.fields().size()];
    this.slots = new Slot[columns.size()];
    List<Slot> ofCells = new ArrayList<>();
    for (int i = needed.nextSetBit(0); i >= 0 && i < slots.length; i = needed.nextSetBit(i + 1)) {
      slots[i] = new Slot(this.columns[i]);
      if (!this.columns[i].isKey()) {
        ofCells.add(slots[i]);
      }
    }
    ofCells.sort(
        Comparator.<Slot, Bytes>comparing(slot -> slot.family)
            .thenComparing(slot -> slot.column.qualifier()));
    this.cells = ofCells.toArray(Slot[]::new);
    for (int i = 0; i + 1 < cells.length; i++) {
      cells[i].sharesCellWithNext =
          cells[i].family.equals(cells[i + 1].family)
              && cells[i].column.qualifier().equals(cells[i + 1].column.qualifier());
    }
  }

  static List<IndexSchema.Column> cellsOf(Collection<ColumnDef> columns) {
    return columns.stream().filter(column -> !column.isKey()).map(ColumnDef::cell).toList();
  }

  static Set<Bytes> familiesOf(Collection<ColumnDef> columns) {
    return cellsOf(columns).stream().map(IndexSchema.Column::family).collect(Collectors.toSet());
  }

  /** Moves to the reader's next row, and returns false if it has none. */
  boolean read(CellReader reader) {
    CellView cell = reader.next();
    if (cell == null) {
      return false;
    }
    start(cell.row, cell.rowOffset, cell.rowLength);
    while (cell != null && add(cell)) {
      cell = reader.next();
    }
    if (cell != null) {
      reader.skipRestOfRow();
    }
    return true;
  }

  /** Starts a row. Its cells follow in order. */
  private void start(byte[] row, int offset, int length) {
    rowNumber++;
    nextCell = 0;
    key.setBytes(row, offset, length);
  }

  /** Returns whether a later cell of the row can be a needed one. */
  @SuppressWarnings("ReferenceEquality") // A store's cells all share one object for their family.
  private boolean add(CellView cell) {
    for (; nextCell < cells.length; nextCell++) {
      Slot slot = cells[nextCell];
      int order = slot.family == cell.family ? 0 : cell.family.compareTo(slot.family);
      if (order == 0) {
        slot.family = cell.family;
        order = cell.compareQualifier(slot.column.qualifier());
      }
      if (order < 0) {
        return true;
      }
      if (order == 0) {
        slot.bytes = cell.value;
        slot.offset = cell.valueOffset;
        slot.length = cell.valueLength;
        slot.timestamp = cell.timestamp;
        slot.foundAt = rowNumber;
        if (!slot.sharesCellWithNext) {
          return ++nextCell < cells.length;
        }
      }
    }
    return false;
  }

  public StoredRow pointAt(Row row) {
    start(row.key().array(), 0, row.key().length());
    CellView view = new CellView();
    for (Cell cell : row.cells()) {
      view.pointAt(cell);
      add(view);
    }
    return this;
  }

  Value key() {
    return key;
  }

  KeyLayout layout() {
    return layout;
  }

  @Override
  public Value get(int index) {
    if (index == slots.length) {
      return key;
    }
    Slot slot = slots[index];
    if (slot.decodedAt != rowNumber) {
      decode(slot);
    }
    return slot.value;
  }

  private void decode(Slot slot) {
    ColumnDef column = slot.column;
    if (column.isTimeOfCell()) {
      slot.value.set(
          slot.foundAt == rowNumber ? slot.value.setMoment(slot.timestamp, 0) : Value.NULL);
      return;
    }
    if (column.isKey()) {
      findField(column.keyPosition(), slot);
    } else if (slot.foundAt != rowNumber) {
      slot.bytes = column.fallback().array();
      slot.offset = 0;
      slot.length = slot.bytes.length;
    }
    if (StoredValues.decode(slot.bytes, slot.offset, slot.length, column.type(), slot.value)
        == null) {
      throw SqlError.BAD_VALUE.exception(
          "Column %s of row %s holds '%s', which is not a stored %s. Numbers that HBase's client"
              + " wrote are the UNSIGNED types, and text is VARCHAR.",
          column.name(),
          key,
          Bytes.copyOf(slot.bytes, slot.offset, slot.length).brief(),
          column.type());
    }
    slot.decodedAt = rowNumber;
  }

  /** Returns a field of the key in its stored form. */
  Bytes field(int field) {
    Slot slot = new Slot(layout.fields().get(field));
    findField(field, slot);
    return Bytes.copyOf(slot.bytes, slot.offset, slot.length);
  }

  private void findField(int field, Slot slot) {
    if (splitAt != rowNumber) {
      layout.split(key.bytes, key.offset, key.length, fieldBounds);
    }
    if (fieldBounds[2 * field + 1] < 0) {
      throw SqlError.BAD_VALUE.exception("The row key %s is too short for the primary key.", key);
    }
    splitAt = rowNumber;
    int start = fieldBounds[2 * field];
    slot.length = fieldBounds[2 * field + 1] - start;
    if (!slot.column.descending()) {
      slot.bytes = key.bytes;
      slot.offset = start;
      return;
    }
    if (slot.bytes.length < slot.length) {
      slot.bytes = new byte[slot.length];
    }
    for (int i = 0; i < slot.length; i++) {
      slot.bytes[i] = (byte) ~key.bytes[start + i];
    }
  }
}
