package basalt.bench;

import java.util.zip.CRC32C;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Makes YCSB's random values checkable at little cost to the client: each ends in a checksum of its
 * row, its column and its other bytes.
 */
final class CheckedValues {
  private static final int PER_ROW = 10;
  private static final int BYTES = 100;
  private static final int CHECKED_BYTES = BYTES - Integer.BYTES;

  private CheckedValues() {}

  static Cell seal(byte[] row, byte[] qualifier, byte[] value) {
    Cell cell = new KeyValue(row, UserTable.FAMILY, qualifier, value);
    Bytes.putInt(cell.getValueArray(), cell.getValueOffset() + CHECKED_BYTES, checksum(cell));
    return cell;
  }

  /** Checks that the result is this row, whole and sound. */
  static void check(byte[] row, Result result) {
    checkCount(result.size());
    Cell previous = null;
    for (Cell cell : result.rawCells()) {
      Meter.check(CellUtil.matchingRows(cell, row), "a cell is of another row");
      Meter.check(
          previous == null || !CellUtil.matchingQualifier(previous, cell), "a field comes twice");
      Meter.check(
          cell.getValueLength() == BYTES
              && Bytes.toInt(cell.getValueArray(), cell.getValueOffset() + CHECKED_BYTES)
                  == checksum(cell),
          "a value was never written to its field");
      previous = cell;
    }
  }

  static void checkCount(int fields) {
    Meter.check(fields == PER_ROW, "a row lacks fields or has too many");
  }

  static void checkValue(byte[] row, byte[] qualifier, byte[] value) {
    CRC32C checksum = new CRC32C();
    checksum.update(row);
    checksum.update(qualifier);
    checksum.update(value, 0, CHECKED_BYTES);
    Meter.check(
        value.length == BYTES && Bytes.toInt(value, CHECKED_BYTES) == (int) checksum.getValue(),
        "a value was never written to its field");
  }

  /** Checks that the rows are sound, in order and not before {@code start}. Returns how many. */
  static int checkAll(byte[] start, Iterable<Result> results) {
    int count = 0;
    byte[] previous = start;
    for (Result result : results) {
      byte[] row = result.getRow();
      check(row, result);
      int order = Bytes.compareTo(previous, row);
      Meter.check(
          count == 0 ? order == 0 || start.length == 0 : order < 0,
          "a scan starts at the wrong row or is out of order");
      previous = row;
      count++;
    }
    return count;
  }

  private static int checksum(Cell cell) {
    CRC32C checksum = new CRC32C();
    checksum.update(cell.getRowArray(), cell.getRowOffset(), cell.getRowLength());
    checksum.update(cell.getQualifierArray(), cell.getQualifierOffset(), cell.getQualifierLength());
    checksum.update(cell.getValueArray(), cell.getValueOffset(), CHECKED_BYTES);
    return (int) checksum.getValue();
  }
}
