package basalt.bench;

import basalt.bench.peer.HbaseGateway;
import basalt.bench.peer.Ports;
import basalt.bench.peer.ServerProcess;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Gets, short scans and puts of YCSB's rows by REST and Thrift. HBase's gateway counts with its
 * server.
 */
final class GatewayBenchmark {
  private static final int SCAN_ROWS = 50;

  private final Running running;
  private final TableName table;
  private final List<byte[]> keys = new ArrayList<>();

  private interface Work {
    void run(GatewayClient client) throws IOException;
  }

  private GatewayBenchmark(Running running) throws Exception {
    this.running = running;
    table = new UserTable(running.connection(), "usertable", running.options()).loaded();
    try (Table loaded = running.connection().getTable(table);
        ResultScanner rows = loaded.getScanner(new Scan())) {
      rows.forEach(row -> keys.add(row.getRow()));
    }
  }

  static void run(Set<HbaseGateway> ports, Set<Peer> peers, BenchOptions options) throws Exception {
    System.setProperty("http.maxConnections", "" + options.threads);
    Map<String, List<Sample>> samples = new LinkedHashMap<>();
    for (Peer peer : peers) {
      try (Running running = Running.start(peer, options)) {
        GatewayBenchmark benchmark = new GatewayBenchmark(running);
        for (HbaseGateway port : ports) {
          benchmark
              .measure(port)
              .forEach(
                  (work, sample) ->
                      samples.computeIfAbsent(work, absent -> new ArrayList<>()).add(sample));
        }
      }
    }
    if (peers.size() > 1) {
      samples.forEach(
          (work, both) ->
              System.out.printf(
                  Locale.ROOT,
                  "%-20s lead %5.1f%n",
                  work,
                  both.get(1).cpuMicros() / both.get(0).cpuMicros()));
    }
  }

  private Map<String, Sample> measure(HbaseGateway port) throws Exception {
    Ports own = running.server().ports();
    if (running.peer() == Peer.BASALT) {
      return measure(
          port,
          port == HbaseGateway.REST ? own.auxiliary() : own.thrift(),
          "/rest/",
          List.of(running.server()));
    }
    int number = Ports.free().thrift();
    ServerProcess gateway = port.start(List.of(Peer.HEAP), running.data(), own, number);
    try {
      return measure(port, number, "/", List.of(running.server(), gateway));
    } finally {
      gateway.kill();
    }
  }

  private Map<String, Sample> measure(
      HbaseGateway port, int number, String path, List<ServerProcess> servers) throws Exception {
    Map<String, Sample> samples = new LinkedHashMap<>();
    Queue<GatewayClient> idle = new ConcurrentLinkedQueue<>();
    for (int i = 0; i < running.options().threads; i++) {
      idle.add(
          port == HbaseGateway.REST
              ? new RestClient("http://127.0.0.1:" + number + path + table)
              : new ThriftClient(number, table));
    }
    for (Map.Entry<String, Work> work :
        List.<Map.Entry<String, Work>>of(
            Map.entry("get", this::get),
            Map.entry("scan", this::scan),
            Map.entry("put", this::put))) {
      String title = port.name().toLowerCase(Locale.ROOT) + "-" + work.getKey();
      Sample sample =
          new Meter(servers, running.options(), running.meter(title).recording())
              .warmUpAndMeasure(
                  running.options().threads,
                  () -> {
                    GatewayClient client = idle.remove();
                    work.getValue().run(client);
                    idle.add(client);
                    return 1;
                  });
      running.print(title, sample);
      samples.put(title, sample);
    }
    checkPut(idle.element());
    for (GatewayClient client : idle) {
      client.close();
    }
    return samples;
  }

  private int anyRow() {
    return ThreadLocalRandom.current().nextInt(keys.size() - SCAN_ROWS);
  }

  private void get(GatewayClient client) throws IOException {
    byte[] row = keys.get(anyRow());
    CheckedValues.check(row, client.get(row));
  }

  private void scan(GatewayClient client) throws IOException {
    int first = anyRow();
    List<Result> rows = client.scan(keys.get(first), SCAN_ROWS);
    Meter.check(rows.size() == SCAN_ROWS, "a scan has the wrong number of rows");
    for (int i = 0; i < SCAN_ROWS; i++) {
      CheckedValues.check(keys.get(first + i), rows.get(i));
    }
  }

  private void put(GatewayClient client) throws IOException {
    client.put(newValues());
  }

  private Put newValues() throws IOException {
    Put put = new Put(keys.get(anyRow()));
    for (int field = 0; field < NumberedRows.FIELDS; field++) {
      byte[] value = new byte[NumberedRows.VALUE_BYTES];
      ThreadLocalRandom.current().nextBytes(value);
      put.add(CheckedValues.seal(put.getRow(), Bytes.toBytes("field" + field), value));
    }
    return put;
  }

  /** By the stock client: a further put shows, and all rows are sound. */
  private void checkPut(GatewayClient client) throws IOException {
    Put put = newValues();
    client.put(put);
    try (Table written = running.connection().getTable(table);
        ResultScanner rows = written.getScanner(new Scan())) {
      Meter.check(
          put.has(
              UserTable.FAMILY,
              Bytes.toBytes("field0"),
              written.get(new Get(put.getRow())).value()),
          "a put is lost");
      Meter.check(
          CheckedValues.checkAll(new byte[0], rows) == keys.size(),
          "the puts changed the number of rows");
    }
  }
}
