package basalt.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;
import site.ycsb.ByteIterator;
import site.ycsb.Status;
import site.ycsb.WorkloadException;
import site.ycsb.measurements.Measurements;
import site.ycsb.workloads.CoreWorkload;

/** YCSB's table in four regions. It is created and loaded when a line first needs it. */
final class UserTable {
  static final byte[] FAMILY = Bytes.toBytes("f");
  static final String USUAL_KEYS = "zipfian";
  static final int BATCH_ROWS = 100;

  /** YCSB's keys are "user" and a random long of mostly 19 digits. These cut them in quarters. */
  static final byte[][] SPLITS =
      Bytes.toByteArrays(new String[] {"user2976", "user5052", "user7127"});

  private final Connection connection;
  private final TableName name;
  private final BenchOptions options;
  private final int rows;
  private final AtomicInteger insertedRows = new AtomicInteger();
  private boolean created;

  UserTable(Connection connection, String name, BenchOptions options) {
    this(connection, name, options, options.rows);
  }

  UserTable(Connection connection, String name, BenchOptions options, int rows) {
    this.rows = rows;
    this.connection = connection;
    this.name = TableName.valueOf(name);
    this.options = options;
  }

  static TableDescriptor describe(TableName name) {
    return TableDescriptorBuilder.newBuilder(name)
        .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
        .build();
  }

  static void drop(Connection connection, TableName name) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      admin.disableTable(name);
      admin.deleteTable(name);
    }
  }

  TableName name() {
    return name;
  }

  /** Returns the name of the table, once it is loaded. */
  TableName loaded() throws Exception {
    if (!created) {
      Meter.run(options.threads, create());
      finishLoad();
    }
    return name;
  }

  /** Creates the table, and returns the step that loads it batch by batch. */
  Meter.Step create() throws IOException, WorkloadException {
    createEmpty(connection, name);
    created = true;
    return loader();
  }

  static void createEmpty(Connection connection, TableName name) throws IOException {
    try (Admin admin = connection.getAdmin()) {
      admin.createTable(describe(name), SPLITS);
    }
  }

  /** Returns a step that writes each row once, batch by batch. */
  Meter.Step loader() throws WorkloadException {
    CoreWorkload workload = workload(Map.of());
    AtomicInteger rowsLeft = new AtomicInteger(rows);
    return () -> {
      int count = Math.max(0, Math.min(BATCH_ROWS, rowsLeft.getAndAdd(-BATCH_ROWS)));
      List<Put> batch = new ArrayList<>();
      Binding collector =
          new Binding(connection, name) {
            @Override
            void put(Put put) {
              batch.add(put);
            }
          };
      for (int i = 0; i < count; i++) {
        workload.doInsert(collector, null);
      }
      try (Table table = connection.getTable(name)) {
        table.put(batch);
      }
      return count;
    };
  }

  /** Returns a step that writes the rows again and again. */
  Meter.Step endlessLoader() throws WorkloadException {
    AtomicReference<Meter.Step> pass = new AtomicReference<>(loader());
    return () -> {
      while (true) {
        Meter.Step current = requireNonNull(pass.get());
        long written = current.run();
        if (written > 0) {
          return written;
        }
        pass.compareAndSet(current, loader());
      }
    };
  }

  void finishLoad() throws IOException {
    if (options.flush) {
      try (Admin admin = connection.getAdmin()) {
        admin.flush(name);
      }
    }
  }

  /** Returns how many rows it has: those loaded, and those that mixes have inserted since. */
  int rowCount() {
    return rows + insertedRows.get();
  }

  /** Returns a binding that counts its inserts, so that the next mix's keys come after them. */
  Binding binding() throws Exception {
    return new Binding(connection, loaded()) {
      @Override
      public Status insert(String table, String key, Map<String, ByteIterator> values) {
        insertedRows.incrementAndGet();
        return super.insert(table, key, values);
      }
    };
  }

  /** Returns YCSB's generator, with the given share of each kind of operation. */
  CoreWorkload workload(Map<String, Double> shares) throws WorkloadException {
    return workload(USUAL_KEYS, shares);
  }

  /** Takes YCSB's name for how keys are drawn. */
  CoreWorkload workload(String keys, Map<String, Double> shares) throws WorkloadException {
    Properties properties = new Properties();
    properties.setProperty("recordcount", "" + rowCount());
    properties.setProperty("operationcount", "" + rows);
    properties.setProperty("requestdistribution", keys);
    properties.setProperty("maxscanlength", "100");
    properties.setProperty("readproportion", "0");
    properties.setProperty("updateproportion", "0");
    shares.forEach((kind, share) -> properties.setProperty(kind + "proportion", "" + share));
    Measurements.setProperties(properties);
    CoreWorkload workload = new CoreWorkload();
    workload.init(properties);
    return workload;
  }
}
