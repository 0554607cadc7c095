package basalt.cluster;

import basalt.storage.RowHistory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HBaseConfiguration;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.ConnectionFactory;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Stock clients that get, put, check and count without pause, and record what they are told. Most
 * keep to the locations that they know, as clients do. One looks them up afresh all the time, so
 * that an old owner and a new one would both have callers.
 */
final class Clients implements AutoCloseable {
  static final TableName TABLE = TableName.valueOf("faults");

  /** The pause between a client's calls. A longer one leaves a small machine time for restarts. */
  static final long THINK_NANOS = TimeUnit.MILLISECONDS.toNanos(Long.getLong("think.millis", 5));

  private static final byte[] FAMILY = Bytes.toBytes("f");
  private static final byte[] COLUMN = Bytes.toBytes("q");
  private static final int REGIONS = 6;
  private static final int CLIENTS = 4;
  private static final List<String> ROWS =
      IntStream.range(0, REGIONS)
          .boxed()
          .flatMap(region -> Stream.of(region + "-register", region + "-counter"))
          .toList();

  final RowHistory history = new RowHistory();

  /** Resends as often as it takes, so it is only for increments, which carry a nonce. */
  private final Connection patient;

  /**
   * Has the stock timeouts, since it is used between faults, and must not fail on a busy machine.
   */
  private final Connection operator;

  private final int zooKeeperPort;
  private final AtomicLong lastValue = new AtomicLong();
  private final Map<String, Long> lastWriteStart = new ConcurrentHashMap<>();
  private final Map<String, Long> lastFailureTime = new ConcurrentHashMap<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<Boolean>> running = new ArrayList<>();
  private volatile boolean isStopping;

  Clients(int zooKeeperPort, long seed) throws IOException {
    this.zooKeeperPort = zooKeeperPort;
    patient = connect(200);
    operator = ConnectionFactory.createConnection(stockSettings());
    admin()
        .createTable(
            TableDescriptorBuilder.newBuilder(TABLE)
                .setColumnFamily(ColumnFamilyDescriptorBuilder.of(FAMILY))
                .build(),
            IntStream.range(1, REGIONS)
                .mapToObj(region -> Bytes.toBytes("" + region))
                .toArray(byte[][]::new));
    for (int i = 0; i < CLIENTS; i++) {
      boolean roams = i == 0;
      Random random = new Random(seed + i);
      running.add(threads.submit(() -> attemptOperations(random, roams)));
      running.add(threads.submit(() -> count(new Random(random.nextLong()))));
    }
  }

  Admin admin() throws IOException {
    return operator.getAdmin();
  }

  boolean hasWrittenEveryRowSince(long nanos) {
    return ROWS.stream().allMatch(row -> lastWriteStart.getOrDefault(row, Long.MIN_VALUE) > nanos);
  }

  boolean hasBeenToldSince(long nanos, String text) {
    return lastFailureTime.entrySet().stream()
        .anyMatch(failure -> failure.getValue() > nanos && failure.getKey().contains(text));
  }

  private Configuration stockSettings() {
    Configuration settings = HBaseConfiguration.create();
    settings.set("hbase.zookeeper.quorum", "127.0.0.1:" + zooKeeperPort);
    return settings;
  }

  private Connection connect(int retries) throws IOException {
    Configuration settings = stockSettings();
    settings.setInt("hbase.client.retries.number", retries);
    settings.setInt("hbase.client.pause", 5);
    settings.setInt("hbase.rpc.timeout", retries == 0 ? 500 : 2000);
    settings.setInt("hbase.ipc.client.failed.servers.expiry", 100);
    settings.setInt("zookeeper.recovery.retry.intervalmill", 100);
    settings.setInt("hbase.client.meta.scanner.timeout.period", 500);
    return ConnectionFactory.createConnection(settings);
  }

  private boolean attemptOperations(Random random, boolean roams) throws IOException {
    Map<String, Long> lastRead = new HashMap<>();
    try (Connection connection = connect(0);
        Table table = connection.getTable(TABLE)) {
      while (!isStopping) {
        if (roams) {
          connection.clearRegionLocationCache();
        }
        String row = ROWS.get(random.nextInt(ROWS.size()));
        int choice = row.endsWith("counter") ? 0 : random.nextInt(4);
        try {
          if (choice < 2) {
            lastRead.put(row, read(table, row));
          } else {
            write(table, row, choice == 2 ? null : lastRead.get(row));
          }
        } catch (IOException e) {
          Throwable cause = e.getCause() == null ? e : e.getCause();
          lastFailureTime.put(
              String.valueOf(cause.getMessage()).replaceAll("\\d", ""), System.nanoTime());
        }
        LockSupport.parkNanos(THINK_NANOS);
      }
    }
    return true;
  }

  private long read(Table table, String row) throws IOException {
    long start = System.nanoTime();
    byte[] found = table.get(new Get(Bytes.toBytes(row))).getValue(FAMILY, COLUMN);
    long value = found == null ? RowHistory.EMPTY : Bytes.toLong(found);
    history.add(
        row, new RowHistory.Operation(RowHistory.Kind.READ, 0, value, start, System.nanoTime()));
    return value;
  }

  /** With an expected value it is a check-and-mutate. */
  private void write(Table table, String row, Long expected) throws IOException {
    long value = lastValue.incrementAndGet();
    Put put = new Put(Bytes.toBytes(row)).addColumn(FAMILY, COLUMN, Bytes.toBytes(value));
    RowHistory.Kind kind = expected == null ? RowHistory.Kind.WRITE : RowHistory.Kind.SWAP;
    long start = System.nanoTime();
    long end = RowHistory.NEVER;
    try {
      if (expected == null) {
        table.put(put);
      } else {
        CheckAndMutate.Builder check = CheckAndMutate.newBuilder(put.getRow());
        check =
            expected == RowHistory.EMPTY
                ? check.ifNotExists(FAMILY, COLUMN)
                : check.ifEquals(FAMILY, COLUMN, Bytes.toBytes(expected));
        kind =
            table.checkAndMutate(check.build(put)).isSuccess()
                ? kind
                : RowHistory.Kind.REFUSED_SWAP;
      }
      end = System.nanoTime();
      lastWriteStart.merge(row, start, Math::max);
    } finally {
      history.add(
          row, new RowHistory.Operation(kind, expected == null ? 0 : expected, value, start, end));
    }
  }

  /** However often an increment is resent, it is one operation, and it may not fail. */
  private boolean count(Random random) throws IOException {
    try (Table table = patient.getTable(TABLE)) {
      while (!isStopping) {
        String row = random.nextInt(REGIONS) + "-counter";
        long start = System.nanoTime();
        long sum = table.incrementColumnValue(Bytes.toBytes(row), FAMILY, COLUMN, 1);
        history.add(
            row, new RowHistory.Operation(RowHistory.Kind.COUNT, 0, sum, start, System.nanoTime()));
        lastWriteStart.merge(row, start, Math::max);
        LockSupport.parkNanos(4 * THINK_NANOS);
      }
    }
    return true;
  }

  /** Stops the clients, and reads each row once more. */
  void finish() throws IOException, InterruptedException, ExecutionException {
    isStopping = true;
    for (Future<Boolean> client : running) {
      client.get();
    }
    try (Table table = patient.getTable(TABLE)) {
      for (String row : ROWS) {
        read(table, row);
      }
    }
  }

  @Override
  public void close() throws IOException {
    isStopping = true;
    threads.shutdownNow();
    patient.close();
    operator.close();
  }
}
