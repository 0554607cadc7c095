package basalt.bench;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;

/** One thread's connection to a REST or Thrift port, for one table. */
interface GatewayClient {
  Result get(byte[] row) throws IOException;

  void put(Put put) throws IOException;

  List<Result> scan(byte[] start, int rows) throws IOException;

  default void close() {}

  /** Takes a column as {@code family:qualifier}. */
  static Cell cellOf(byte[] row, byte[] column, byte[] value) {
    byte[][] parts = CellUtil.parseColumn(column);
    return new KeyValue(row, parts[0], parts[1], value);
  }

  static byte[] columnOf(Cell cell) {
    return CellUtil.makeColumn(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell));
  }
}
