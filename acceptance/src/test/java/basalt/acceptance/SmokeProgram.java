package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.AsyncConnection;
import org.apache.hadoop.hbase.client.AsyncTable;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FuzzyRowFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.util.VersionInfo;

/** An application that runs on any HBase client, and prints what it is told. */
final class SmokeProgram {
  private static final TableName NAME = TableName.valueOf("smoke");
  private static final byte[] F = toBytes("f");
  private static final byte[] Q = toBytes("q");

  private SmokeProgram() {}

  /** Takes the client's settings as {@code key=value}. */
  public static void main(String[] settings) throws Exception {
    Configuration configuration = HBaseConfiguration.create();
    for (String setting : settings) {
      configuration.set(setting.split("=")[0], setting.split("=")[1]);
    }
    print("version", VersionInfo.getVersion());
    try (Connection connection = ConnectionFactory.createConnection(configuration);
        Admin admin = connection.getAdmin();
        Table table = connection.getTable(NAME)) {
      admin.createTable(
          TableDescriptorBuilder.newBuilder(NAME)
              .setColumnFamily(ColumnFamilyDescriptorBuilder.of(F))
              .build(),
          new byte[][] {toBytes("b")});
      print("regions", admin.getRegions(NAME).size());
      useBlocking(table, admin);
    }
    try (AsyncConnection connection =
        ConnectionFactory.createAsyncConnection(configuration).get()) {
      useAsync(connection.getTable(NAME), connection.getAdmin());
    }
  }

  private static void useBlocking(Table table, Admin admin) throws IOException {
    table.put(List.of(put("a1"), put("a2"), put("b1"), put("b2")));
    table.delete(new Delete(toBytes("a2")));
    admin.flush(NAME);
    print("get", Bytes.toString(table.get(new Get(toBytes("b1"))).value()));
    print("increment", table.incrementColumnValue(toBytes("n"), F, Q, 5));
    print(
        "check",
        table
            .checkAndMutate(
                CheckAndMutate.newBuilder(toBytes("c1")).ifNotExists(F, Q).build(put("c1")))
            .isSuccess());
    print("reversed", rows(table.getScanner(new Scan().setReversed(true))));
    Filter fuzzy = new FuzzyRowFilter(List.of(new Pair<>(toBytes("?1"), new byte[] {1, 0})));
    print("fuzzy", rows(table.getScanner(new Scan().withStopRow(toBytes("n")).setFilter(fuzzy))));
  }

  private static void useAsync(AsyncTable<?> table, AsyncAdmin admin) throws Exception {
    table.putAll(List.of(put("a3"), put("b3"))).get();
    print("async increment", table.incrementColumnValue(toBytes("n"), F, Q, 2).get());
    print("async scan", rows(table.scanAll(new Scan().setCaching(2)).get()));
    admin.disableTable(NAME).get();
    admin.deleteTable(NAME).get();
    print("exists", admin.tableExists(NAME).get());
  }

  private static Put put(String row) {
    return new Put(toBytes(row)).addColumn(F, Q, toBytes("value of " + row));
  }

  private static List<String> rows(Iterable<Result> results) {
    List<String> rows = new ArrayList<>();
    results.forEach(result -> rows.add(Bytes.toString(result.getRow())));
    return rows;
  }

  private static void print(String what, Object answer) {
    System.out.println("> " + what + " " + answer);
  }
}
