package basalt.api.index;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes and reads the entries of one index. An entry is one cell, whose row is as in {@link
 * EntryKeys} and whose value is one of:
 *
 * <pre>
 * (empty)   doubtful: the row decides, and the entry is to be looked at again
 * 01        unconfirmed: the row decides, because it expires, or the entry cannot repeat its cells
 * 02 cells  confirmed: the row has these cells until it is next written
 * cell    = 00, if it is missing | 01 timestamp, then unless the key has it: short length, value
 * </pre>
 */
public final class EntryFormat {
  /** The family of an index's table. An entry's qualifier is empty. */
  public static final Bytes FAMILY = Bytes.of("e");

  public static final Bytes DOUBTFUL = Bytes.EMPTY;
  public static final Bytes UNCONFIRMED = Bytes.wrap(new byte[] {1});

  private static final byte CONFIRMED = 2;
  private static final int MAX_VALUE_BYTES = Short.MAX_VALUE;

  private final IndexSchema index;
  private final List<IndexSchema.Column> columns;

  /** For each column, the first part that it is, or else -1. */
  private final int[] partOfColumn;

  /** For each part, its place among the columns, or -1 if it is no column. */
  private final int[] columnOfPart;

  private final int[] indexedColumns;

  /** Each is compiled at first use, so that a client that only reads entries needs no SQL. */
  private final Map<Integer, FormulaCompiler.Compiled> formulas = new ConcurrentHashMap<>();

  public EntryFormat(IndexSchema index) {
    this.index = index;
    columns = index.columns();
    List<IndexSchema.Source> sources =
        index.parts().stream().map(IndexSchema.Part::source).toList();
    partOfColumn = columns.stream().mapToInt(sources::indexOf).toArray();
    columnOfPart =
        sources.stream()
            .mapToInt(
                source -> source instanceof IndexSchema.Column one ? columns.indexOf(one) : -1)
            .toArray();
    indexedColumns = index.indexedColumns().mapToInt(columns::indexOf).toArray();
  }

  public IndexSchema schema() {
    return index;
  }

  /** Returns {@link IndexSchema#columns}. Other methods take one cell, or null, for each. */
  public List<IndexSchema.Column> columns() {
    return columns;
  }

  /** Whether the column at this place is indexed, and not only covered. */
  public boolean isIndexed(int column) {
    for (int indexed : indexedColumns) {
      if (indexed == column) {
        return true;
      }
    }
    return false;
  }

  private boolean isInKey(int column) {
    return partOfColumn[column] >= 0;
  }

  /** Whether one of these cells is of an indexed column. */
  public boolean hasIndexedCell(List<@Nullable Cell> cells) {
    for (int column : indexedColumns) {
      if (cells.get(column) != null) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns the key of the entry of a row with these cells, or null if it cannot be in the index.
   */
  public @Nullable Bytes key(Bytes row, List<@Nullable Cell> cells) {
    if (!index.everyRow() && !hasIndexedCell(cells)) {
      return null;
    }
    List<@Nullable Bytes> values = new ArrayList<>(columnOfPart.length);
    for (int i = 0; i < columnOfPart.length; i++) {
      IndexSchema.Part part = index.parts().get(i);
      if (part.source() instanceof IndexSchema.KeyField field) {
        values.add(field.valueIn(row));
      } else if (part.source() instanceof IndexSchema.Computed computed) {
        values.add(
            formulas
                .computeIfAbsent(i, any -> FormulaCompiler.find().compile(computed.formula()))
                .valueIn(new Row(row, cells.stream().filter(Objects::nonNull).toList())));
      } else {
        Cell cell = cells.get(columnOfPart[i]);
        values.add(cell == null ? null : part.form().of(cell.value()));
      }
    }
    return EntryKeys.encode(index, values, row);
  }

  /** The same for a row that has the newest cells of the indexed columns. */
  public @Nullable Bytes key(Row row) {
    List<@Nullable Cell> newest = new ArrayList<>();
    for (IndexSchema.Column column : columns) {
      newest.add(row.newest(column.family(), column.qualifier()));
    }
    return key(row.key(), newest);
  }

  /** Returns the value of an entry that vouches for these cells, if it can repeat them exactly. */
  public Bytes confirm(List<@Nullable Cell> cells) {
    long size = 1L + cells.size();
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      if (cell != null) {
        if (isInKey(i)
            && !cell.value().equals(index.parts().get(partOfColumn[i]).form().of(cell.value()))) {
          return UNCONFIRMED;
        }
        size += Long.BYTES + (isInKey(i) ? 0 : Short.BYTES + cell.value().length());
      }
    }
    if (size > MAX_VALUE_BYTES) {
      return UNCONFIRMED;
    }
    ByteBuffer out = ByteBuffer.allocate((int) size).put(CONFIRMED);
    for (int i = 0; i < cells.size(); i++) {
      Cell cell = cells.get(i);
      out.put((byte) (cell == null ? 0 : 1));
      if (cell != null) {
        out.putLong(cell.timestamp());
        if (!isInKey(i)) {
          out.putShort((short) cell.value().length()).put(cell.value().array());
        }
      }
    }
    return Bytes.wrap(out.array());
  }

  public static boolean isConfirmed(Bytes value) {
    return !value.isEmpty() && value.array()[0] == CONFIRMED;
  }

  /** Returns the row that a confirmed entry vouches for, with the columns at the wanted places. */
  public Row read(Bytes key, Bytes value, BitSet wanted) {
    Bytes row = EntryKeys.rowOf(key);
    List<Cell> cells = new ArrayList<>();
    ByteBuffer in = ByteBuffer.wrap(value.array()).position(1);
    for (int i = 0; i < wanted.length(); i++) {
      if (in.get() != 0) {
        long timestamp = in.getLong();
        int length = isInKey(i) ? 0 : in.getShort();
        if (wanted.get(i)) {
          cells.add(
              new Cell(
                  row,
                  columns.get(i).family(),
                  columns.get(i).qualifier(),
                  timestamp,
                  CellType.PUT,
                  isInKey(i)
                      ? EntryKeys.valueOf(key, partOfColumn[i])
                      : Bytes.copyOf(value.array(), in.position(), length)));
        }
        in.position(in.position() + length);
      }
    }
    return new Row(row, cells);
  }
}
