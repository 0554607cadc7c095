package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.RowTooBigException;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.PageFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A row that is sent whole needs no great array, whichever call and encoding carry it. */
class WideRowIT {
  @AutoClose private static final Node NODE = new Node("96m", "row.max.size=30mb");
  private static final Map<String, Integer> COLUMNS =
      Map.of("narrow", 3, "too wide", 4000, "wide", 3000);
  private static final int VALUE_BYTES = 10_000;
  private static TableName name;

  @BeforeAll
  static void fill() throws IOException {
    Table table = NODE.createTable("rows");
    name = table.getName();
    for (String row : COLUMNS.keySet()) {
      for (int from = 0; from < COLUMNS.get(row); from += 100) {
        Put put = new Put(toBytes(row));
        IntStream.range(from, Math.min(from + 100, COLUMNS.get(row)))
            .forEach(column -> put.addColumn(Node.FAMILY, toBytes(column), valueOf(column)));
        table.put(put);
      }
    }
  }

  static Stream<Map<String, Object>> encodings() {
    return Stream.of(
        Map.of(),
        Map.of("hbase.client.rpc.codec", "", "hbase.client.default.rpc.codec", ""),
        Map.of("hbase.client.rpc.codec", "org.apache.hadoop.hbase.codec.CellCodec"),
        Map.of("hbase.client.rpc.compressor", "org.apache.hadoop.io.compress.GzipCodec"));
  }

  @ParameterizedTest
  @MethodSource("encodings")
  void itIsServedOnASmallHeap(Map<String, Object> encoding) throws IOException {
    try (Connection connection = NODE.connect(encoding)) {
      Table table = connection.getTable(name);
      assertIsRow(table.get(new Get(toBytes("wide"))), "wide");
      Scan unsplittable = new Scan().withStartRow(toBytes("wide")).setFilter(new PageFilter(1));
      assertIsRow(Cells.scan(table, unsplittable).get(0), "wide");

      // A get that fails late must leave none of its cells to its neighbours.
      List<Get> gets =
          Stream.of("narrow", "too wide", "narrow", "wide", "narrow")
              .map(row -> new Get(toBytes(row)))
              .toList();
      Object[] results = new Object[gets.size()];
      assertThat(catchThrowable(() -> table.batch(gets, results))).isNotNull();
      assertIsRow(results[0], "narrow");
      assertThat(results[1]).isInstanceOf(RowTooBigException.class);
      assertIsRow(results[2], "narrow");
      assertIsRow(results[3], "wide");
      assertIsRow(results[4], "narrow");
    }
  }

  private static void assertIsRow(Object result, String row) {
    assertThat(result).isInstanceOf(Result.class);
    Cell[] cells = ((Result) result).rawCells();
    assertThat(cells.length).isEqualTo(COLUMNS.get(row));
    for (int column = 0; column < cells.length; column++) {
      assertThat(CellUtil.cloneRow(cells[column])).isEqualTo(toBytes(row));
      assertThat(CellUtil.matchingValue(cells[column], valueOf(column))).isTrue();
    }
  }

  private static byte[] valueOf(int column) {
    return Bytes.padTail(toBytes(column), VALUE_BYTES);
  }
}
