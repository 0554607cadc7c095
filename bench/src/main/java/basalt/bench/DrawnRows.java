package basalt.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.util.Bytes;

/** What is written to the table of a {@link DrawnShape}, and so what it must show. */
record DrawnRows(DrawnShape shape) {

  /** Letters, so that filters on text have something to match. */
  private static final byte[] NOISE = new byte[1 << 20];

  private static final int BIRTH = -1;
  private static final int DEATH = -2;
  private static final int UPDATE = -3;
  private static final int UPDATED_CELL = -4;

  static {
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < NOISE.length; i++) {
      NOISE[i] = (byte) random.nextInt('a', 'z' + 1);
    }
  }

  /** Keys sort as the rows' numbers do. */
  byte[] key(int row) {
    byte[] key = new byte[shape.keyBytes()];
    Arrays.fill(key, (byte) 'k');
    Bytes.putLong(key, key.length - Long.BYTES, row);
    return key;
  }

  byte[] family(int cell) {
    return new byte[] {(byte) ('a' + cell / shape.columns())};
  }

  byte[] qualifier(int cell) {
    int column = cell % shape.columns();
    return new byte[] {'c', (byte) ('0' + column / 10), (byte) ('0' + column % 10)};
  }

  /** Returns one cell of a row, by its place in the row, as a layer writes it. */
  Cell cell(int row, int cell, int layer) {
    int start = draw(row, cell, layer, NOISE.length - shape.valueBytes());
    return new KeyValue(
        key(row),
        family(cell),
        qualifier(cell),
        Arrays.copyOfRange(NOISE, start, start + shape.valueBytes()));
  }

  List<Cell> wholeRow(int row, int layer) {
    return IntStream.range(0, shape.cellsInRow()).mapToObj(cell -> cell(row, cell, layer)).toList();
  }

  /** Returns the cells that a layer gives a row. */
  List<Cell> written(int row, int layer) {
    int updated = updatedCell(row, layer);
    if (updated >= 0) {
      return List.of(cell(row, updated, layer));
    }
    return layer == firstLayer(row) ? wholeRow(row, layer) : List.of();
  }

  boolean isDeleted(int row) {
    return draw(row, DEATH, 0, 100) < shape.deletePercent();
  }

  /** Returns the versions of each cell of a row, newest first. A deleted row has no cells. */
  List<List<Cell>> visible(int row) {
    List<List<Cell>> cells = new ArrayList<>();
    for (int cell = 0; cell < shape.cellsInRow() && !isDeleted(row); cell++) {
      List<Cell> versions = new ArrayList<>();
      for (int layer = shape.layers() - 1;
          layer >= 0 && versions.size() < shape.versions();
          layer--) {
        if (layer == firstLayer(row) || updatedCell(row, layer) == cell) {
          versions.add(cell(row, cell, layer));
        }
      }
      cells.add(versions);
    }
    return cells;
  }

  /**
   * Returns a checksum of all but the timestamps, which the server chooses. It is 0 for no cells.
   */
  static int checksum(List<Cell> cells) {
    CRC32C sum = new CRC32C();
    for (Cell cell : cells) {
      sum.update(cell.getRowArray(), cell.getRowOffset(), cell.getRowLength());
      sum.update(cell.getFamilyArray(), cell.getFamilyOffset(), cell.getFamilyLength());
      sum.update(cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
      sum.update(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
    }
    return cells.isEmpty() ? 0 : (int) sum.getValue() | 1;
  }

  private int firstLayer(int row) {
    return draw(row, BIRTH, 0, shape.layers());
  }

  /** Returns -1 if the layer updates none. */
  private int updatedCell(int row, int layer) {
    return layer > firstLayer(row) && draw(row, UPDATE, layer, 100) < shape.updatePercent()
        ? draw(row, UPDATED_CELL, layer, shape.cellsInRow())
        : -1;
  }

  private int draw(int row, int topic, int layer, int bound) {
    return new SplittableRandom(((shape.seed() * 31 + layer) * 1009 + topic) * 0x1_0000_0001L + row)
        .nextInt(bound);
  }
}
