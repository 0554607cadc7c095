package basalt.acceptance;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Far more callers than a small server can take at once. Each is slowed or told to retry. */
class OverloadIT {

  private static final int CONNECTIONS = 16;
  private static final int BATCH_BYTES = 100_000;
  private static final int SECONDS = Integer.getInteger("overload.seconds", 5);

  @AutoClose private final Node node = new Node("256m");

  @ParameterizedTest
  @CsvSource({"160, 100", "64, 1000000", "16, 9000000"})
  void nothingThatWasAcknowledgedIsLostAndTheServerGoesOn(int callers, int valueBytes)
      throws Exception {
    TableName name = node.createTable("flooded").getName();
    List<Connection> connections = new ArrayList<>();
    while (connections.size() < CONNECTIONS) {
      connections.add(node.connect(Map.of("hbase.client.retries.number", "1")));
    }
    byte[] value = new byte[valueBytes];
    long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(SECONDS);
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<List<String>>> acknowledged = new ArrayList<>();
    for (int caller = 0; caller < callers; caller++) {
      Table table = connections.get(caller % CONNECTIONS).getTable(name);
      String prefix = caller + "/";
      acknowledged.add(threads.submit(() -> flood(table, prefix, value, end)));
    }
    List<String> rows = new ArrayList<>();
    for (Future<List<String>> ofCaller : acknowledged) {
      rows.addAll(ofCaller.get());
    }
    threads.shutdown();
    for (Connection connection : connections) {
      connection.close();
    }

    Table table = node.connection().getTable(name);
    table.put(Cells.put("after", value));
    assertThat(rows).isNotEmpty();
    assertThat(table.exists(rows.stream().map(row -> new Get(toBytes(row))).toList()))
        .containsOnly(true);
  }

  /**
   * Writes and reads until the end, and returns the last row of each batch that was acknowledged.
   */
  private static List<String> flood(Table table, String prefix, byte[] value, long endNanos) {
    int batchRows = Math.max(1, BATCH_BYTES / value.length);
    List<String> acknowledged = new ArrayList<>();
    for (int batch = 0; System.nanoTime() - endNanos < 0; batch++) {
      String start = prefix + batch + "/";
      List<Put> puts =
          IntStream.rangeClosed(1, batchRows)
              .mapToObj(row -> Cells.put(start + row, value))
              .toList();
      try {
        table.put(puts);
        acknowledged.add(start + batchRows);
        try (ResultScanner scanner =
            table.getScanner(new Scan().withStartRow(toBytes(start)).setLimit(batchRows))) {
          assertThat(scanner.next().value()).hasSameSizeAs(value);
        }
        table.append(
            new Append(toBytes(start + 1)).addColumn(Node.FAMILY, Cells.QUALIFIER, new byte[1]));
      } catch (IOException toldToRetry) {
        assertThat(toldToRetry)
            .as("a failure that asks for no retry")
            .isNotInstanceOf(DoNotRetryIOException.class);
      }
    }
    return acknowledged;
  }
}
