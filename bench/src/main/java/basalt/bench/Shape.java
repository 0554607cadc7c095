package basalt.bench;

import basalt.bench.peer.BareConnection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.shaded.protobuf.ProtobufUtil;
import org.apache.hadoop.hbase.shaded.protobuf.RequestConverter;
import org.apache.hadoop.hbase.shaded.protobuf.generated.ClientProtos;
import org.apache.hadoop.hbase.util.Bytes;

/** Data that is hard on an LSM tree. Each has a table of its own. */
enum Shape {
  QUEUE("head of a queue, past a million deleted rows") {
    @Override
    Sample measure(Subject on) throws Exception {
      on.create(HConstants.FOREVER, 1);
      on.write(MILLION + 1, number -> put(key(number), COLUMN, COLUMN));
      on.write(MILLION, number -> new Delete(key(number)));
      return on.repeat(
          1,
          table ->
              Meter.check(
                  Bytes.toLong(first(table, new Scan()).getRow()) == MILLION,
                  "the head is another row"));
    }
  },
  OVERWRITTEN("get of a cell written a million times") {
    @Override
    Sample measure(Subject on) throws Exception {
      on.create(HConstants.FOREVER, 1);
      on.write(MILLION, number -> put(COLUMN, COLUMN, key(number)));
      on.write(1, number -> put(COLUMN, COLUMN, key(MILLION)));
      return on.repeat(
          table ->
              Meter.check(
                  Bytes.toLong(table.get(new Get(COLUMN)).value()) == MILLION, "the value is old"));
    }
  },
  WIDE("get of one column of a million") {
    @Override
    Sample measure(Subject on) throws Exception {
      on.create(HConstants.FOREVER, 1);
      on.write(MILLION, number -> put(COLUMN, key(number), key(number)));
      return on.repeat(
          table -> {
            byte[] column = key(any(MILLION));
            Meter.check(
                Arrays.equals(
                    table.get(new Get(COLUMN).addColumn(UserTable.FAMILY, column)).value(), column),
                "the value is another column's");
          });
    }
  },
  LARGE("put and get of 1 MB values") {
    @Override
    Sample measure(Subject on) throws Exception {
      on.create(HConstants.FOREVER, 1);
      byte[] value = new byte[1 << 20];
      new Random(1).nextBytes(value);
      return on.repeat(4, table -> putAndGet(table, key(any(1000)), value));
    }
  },
  TIME_SERIES("100 points with a TTL, and the oldest left") {
    @Override
    Sample measure(Subject on) throws Exception {
      on.create(2, 1);
      AtomicLong next = new AtomicLong();
      return on.repeat(
          4,
          table -> {
            long batch = next.getAndIncrement();
            byte[] series = key(batch % 100);
            table.put(
                LongStream.range(0, 100)
                    .mapToObj(i -> put(Bytes.add(series, key(100 * batch + i)), COLUMN, series))
                    .toList());
            Meter.check(
                Bytes.startsWith(first(table, new Scan().withStartRow(series)).getRow(), series),
                "the series is empty");
          });
    }
  },
  REGIONS("put and get over 2,000 regions") {
    @Override
    Sample measure(Subject on) throws Exception {
      on.create(HConstants.FOREVER, 2000);
      // Or the client would still be looking them up, one at a time, when the measuring starts.
      on.running.connection().getRegionLocator(on.name).getAllRegionLocations();
      return on.repeat(table -> putAndGet(table, key(any(MILLION)), COLUMN));
    }
  },
  CONNECTIONS("gets over 1,000 connections") {
    @Override
    Sample measure(Subject on) throws Exception {
      on.create(HConstants.FOREVER, 1);
      on.write(1, number -> put(COLUMN, COLUMN, COLUMN));
      byte[] region =
          on.running
              .connection()
              .getRegionLocator(on.name)
              .getRegionLocation(COLUMN)
              .getRegion()
              .getRegionName();
      ClientProtos.GetRequest request = RequestConverter.buildGetRequest(region, new Get(COLUMN));
      BlockingQueue<BareConnection> idle = new LinkedBlockingQueue<>();
      while (idle.size() < 1000) {
        idle.add(new BareConnection(on.running.server().ports().rpc(), false));
      }
      Sample sample =
          on.repeat(
              table -> {
                BareConnection socket = idle.remove();
                Result result =
                    ProtobufUtil.toResult(
                        socket.call("Get", request, ClientProtos.GetResponse.parser()).getResult());
                Meter.check(Arrays.equals(result.value(), COLUMN), "the value is wrong");
                idle.add(socket);
              });
      for (BareConnection socket : idle) {
        socket.close();
      }
      return sample;
    }
  };

  private static final int MILLION = 1_000_000;
  private static final int BATCH_ROWS = 500;
  private static final byte[] COLUMN = Bytes.toBytes("q");

  final String title;

  Shape(String title) {
    this.title = title;
  }

  abstract Sample measure(Subject on) throws Exception;

  /** Measures shapes on each server, and prints Basalt's lead. */
  static void compare(Set<Shape> shapes, Set<Peer> peers, BenchOptions options) throws Exception {
    Map<Shape, List<Sample>> samples = new EnumMap<>(Shape.class);
    for (Peer peer : peers) {
      try (Running running = Running.start(peer, options)) {
        for (Shape shape : shapes) {
          Sample sample =
              shape.measure(
                  new Subject(running, TableName.valueOf(shape.name()), running.meter(shape)));
          running.print(shape.title, sample);
          samples.computeIfAbsent(shape, key -> new ArrayList<>()).add(sample);
        }
      }
    }
    if (peers.size() > 1) {
      samples.forEach(
          (shape, both) ->
              System.out.printf(
                  Locale.ROOT,
                  "%-46s rate %s  CPU %s%n",
                  shape.title,
                  BenchReport.lead(both.get(0).perSecond() / both.get(1).perSecond(), 1),
                  BenchReport.lead(both.get(1).cpuMicros() / both.get(0).cpuMicros(), 0)));
    }
  }

  private static byte[] key(long number) {
    return Bytes.toBytes(number);
  }

  private static int any(int bound) {
    return ThreadLocalRandom.current().nextInt(bound);
  }

  private static Put put(byte[] row, byte[] column, byte[] value) {
    return new Put(row).addColumn(UserTable.FAMILY, column, value);
  }

  private static void putAndGet(Table table, byte[] row, byte[] value) throws IOException {
    table.put(put(row, COLUMN, value));
    Meter.check(
        Arrays.equals(table.get(new Get(row)).value(), value), "the value is not the one put");
  }

  private static Result first(Table table, Scan scan) throws IOException {
    try (ResultScanner scanner = table.getScanner(scan.setLimit(1))) {
      return scanner.next();
    }
  }

  private interface Use {
    void run(Table table) throws IOException;
  }

  /** A shape's table on one server. */
  record Subject(Running running, TableName name, Meter meter) {
    private void create(int ttlSeconds, int regions) throws IOException {
      TableDescriptorBuilder table = TableDescriptorBuilder.newBuilder(name);
      if (regions > 1 && running.peer() == Peer.HBASE) {
        // By default it takes 2 MB for each region, and runs out of heap.
        table.setValue("hbase.hregion.memstore.mslab.enabled", "false");
      }
      try (Admin admin = running.connection().getAdmin()) {
        admin.createTable(
            table
                .setColumnFamily(
                    ColumnFamilyDescriptorBuilder.newBuilder(UserTable.FAMILY)
                        .setTimeToLive(ttlSeconds)
                        .build())
                .build(),
            IntStream.range(1, regions)
                .mapToObj(i -> key((long) i * MILLION / regions))
                .toArray(byte[][]::new));
      }
    }

    private void write(int count, LongFunction<Row> mutation) throws Exception {
      AtomicLong next = new AtomicLong();
      Meter.run(
          4,
          () -> {
            long first = next.getAndAdd(BATCH_ROWS);
            List<Row> batch =
                LongStream.range(first, Math.min(count, first + BATCH_ROWS))
                    .mapToObj(mutation)
                    .toList();
            try (Table table = running.connection().getTable(name)) {
              table.batch(batch, new Object[batch.size()]);
            }
            return batch.size();
          });
    }

    private Sample repeat(Use use) throws Exception {
      return repeat(running.options().threads, use);
    }

    private Sample repeat(int threads, Use use) throws Exception {
      Connection connection = running.connection();
      return meter.warmUpAndMeasure(
          threads,
          () -> {
            try (Table table = connection.getTable(name)) {
              use.run(table);
            }
            return 1;
          });
    }
  }
}
