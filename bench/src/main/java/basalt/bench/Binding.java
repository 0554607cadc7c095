package basalt.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.Vector;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import site.ycsb.ByteIterator;
import site.ycsb.DB;
import site.ycsb.Status;

/** YCSB's operations on the stock client. A failure or a wrong answer throws. */
class Binding extends DB {
  /** About one row in a hundred sorts after this key. */
  private static final byte[] NEAR_END = Bytes.toBytes("user92");

  private final Connection connection;
  private final TableName name;

  Binding(Connection connection, TableName name) {
    this.connection = connection;
    this.name = name;
  }

  /** Work on the table, which YCSB allows no checked exception. */
  private interface Call {
    void run() throws IOException;
  }

  void get(byte[] row) throws IOException {
    try (Table table = connection.getTable(name)) {
      CheckedValues.check(row, table.get(new Get(row).addFamily(UserTable.FAMILY)));
    }
  }

  void put(Put put) throws IOException {
    try (Table table = connection.getTable(name)) {
      table.put(put);
    }
  }

  @Override
  public Status read(
      String table, String key, Set<String> fields, Map<String, ByteIterator> result) {
    return attempt(() -> get(Bytes.toBytes(key)));
  }

  @Override
  @SuppressWarnings("NonApiType") // The signature is YCSB's.
  public Status scan(
      String table,
      String key,
      int count,
      Set<String> fields,
      Vector<HashMap<String, ByteIterator>> result) {
    byte[] start = Bytes.toBytes(key);
    Scan scan =
        new Scan()
            .withStartRow(start)
            .addFamily(UserTable.FAMILY)
            .setLimit(count)
            .setCaching(count);
    return attempt(
        () -> {
          try (Table scanned = connection.getTable(name);
              ResultScanner scanner = scanned.getScanner(scan)) {
            Result[] rows = scanner.next(count + 1);
            Meter.check(
                CheckedValues.checkAll(start, Arrays.asList(rows)) > 0, "a scan finds nothing");
            boolean mayHaveEnded = Bytes.compareTo(rows[rows.length - 1].getRow(), NEAR_END) > 0;
            Meter.check(
                rows.length == count || (rows.length < count && mayHaveEnded),
                "a scan has the wrong number of rows");
          }
        });
  }

  @Override
  public Status update(String table, String key, Map<String, ByteIterator> values) {
    return attempt(
        () -> {
          Put put = new Put(Bytes.toBytes(key));
          for (Map.Entry<String, ByteIterator> field : values.entrySet()) {
            put.add(
                CheckedValues.seal(
                    put.getRow(), Bytes.toBytes(field.getKey()), field.getValue().toArray()));
          }
          put(put);
        });
  }

  @Override
  public Status insert(String table, String key, Map<String, ByteIterator> values) {
    return update(table, key, values);
  }

  @Override
  public Status delete(String table, String key) {
    throw new UnsupportedOperationException("YCSB's core workload never deletes.");
  }

  private static Status attempt(Call call) {
    try {
      call.run();
      return Status.OK;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
