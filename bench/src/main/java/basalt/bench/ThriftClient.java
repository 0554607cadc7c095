package basalt.bench;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.thrift.generated.Hbase;
import org.apache.hadoop.hbase.thrift.generated.Mutation;
import org.apache.hadoop.hbase.thrift.generated.TRowResult;
import org.apache.hadoop.hbase.thrift.generated.TScan;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

/** HBase's generated client, with the binary protocol and no frames, as is its server's default. */
final class ThriftClient implements GatewayClient {
  private final TSocket socket;
  private final Hbase.Client client;
  private final byte[] table;

  ThriftClient(int port, TableName table) {
    this.table = table.getName();
    try {
      socket = new TSocket("127.0.0.1", port);
      socket.open();
    } catch (TException e) {
      throw new IllegalStateException(e);
    }
    client = new Hbase.Client(new TBinaryProtocol(socket));
  }

  @Override
  public Result get(byte[] row) throws IOException {
    try {
      return resultOf(client.getRow(ByteBuffer.wrap(table), ByteBuffer.wrap(row), Map.of()).get(0));
    } catch (TException e) {
      throw new IOException(e);
    }
  }

  @Override
  public void put(Put put) throws IOException {
    List<Mutation> cells =
        put.getFamilyCellMap().firstEntry().getValue().stream()
            .map(
                cell ->
                    new Mutation()
                        .setColumn(GatewayClient.columnOf(cell))
                        .setValue(CellUtil.cloneValue(cell)))
            .toList();
    try {
      client.mutateRow(ByteBuffer.wrap(table), ByteBuffer.wrap(put.getRow()), cells, Map.of());
    } catch (TException e) {
      throw new IOException(e);
    }
  }

  /** The calls that HappyBase makes for a scan with a limit. */
  @Override
  public List<Result> scan(byte[] start, int rows) throws IOException {
    try {
      int id =
          client.scannerOpenWithScan(
              ByteBuffer.wrap(table), new TScan().setStartRow(start).setCaching(rows), Map.of());
      List<TRowResult> found = client.scannerGetList(id, rows);
      client.scannerClose(id);
      return found.stream().map(ThriftClient::resultOf).toList();
    } catch (TException e) {
      throw new IOException(e);
    }
  }

  private static Result resultOf(TRowResult row) {
    byte[] key = row.getRow();
    List<Cell> cells = new ArrayList<>();
    row.getColumns()
        .forEach(
            (column, cell) ->
                cells.add(GatewayClient.cellOf(key, Bytes.toBytes(column), cell.getValue())));
    return Result.create(cells);
  }

  @Override
  public void close() {
    socket.close();
  }
}
