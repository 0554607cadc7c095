package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;

/** Short ways to write and read the one column that most tests need. */
final class Cells {
  static final byte[] QUALIFIER = toBytes("q");

  private Cells() {}

  static Put put(String row, byte[] value) {
    return new Put(toBytes(row)).addColumn(Node.FAMILY, QUALIFIER, value);
  }

  static byte[] get(Table table, String row) throws IOException {
    return table.get(new Get(toBytes(row))).getValue(Node.FAMILY, QUALIFIER);
  }

  /** Writes the rows "00000", "00001" and so on. */
  static void fill(Table table, int rows, IntFunction<byte[]> value) throws IOException {
    table.put(
        IntStream.range(0, rows).mapToObj(i -> put("%05d".formatted(i), value.apply(i))).toList());
  }

  static List<Result> scan(Table table, Scan scan) throws IOException {
    List<Result> results = new ArrayList<>();
    try (ResultScanner scanner = table.getScanner(scan)) {
      scanner.forEach(results::add);
    }
    return results;
  }

  static List<String> everyVersion(Table table) throws IOException {
    try (ResultScanner rows = table.getScanner(new Scan().readAllVersions())) {
      List<String> cells = new ArrayList<>();
      rows.forEach(row -> row.listCells().forEach(cell -> cells.add(describe(cell))));
      return cells;
    }
  }

  static String describe(Cell cell) {
    return CellUtil.getCellKeyAsString(cell).replaceFirst("/seqid.*", "/")
        + Arrays.hashCode(CellUtil.cloneValue(cell));
  }
}
