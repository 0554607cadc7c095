package basalt.acceptance;

import static basalt.acceptance.Node.FAMILY;
import static org.apache.hadoop.hbase.util.Bytes.toBytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The stock client's batched scan loses its scanner in the middle of a row that is then rewritten.
 */
class ReopenedScanIT {
  private static final int COLUMNS = 6;

  @AutoClose private static final Node NODE = new Node("128m", "scan.lease=1s");

  @ParameterizedTest
  @ValueSource(strings = {"expiry", "flush", "split", "restart", "salted"})
  void theRowStaysAsItWas(String interruption) throws Exception {
    Table created =
        interruption.equals("salted")
            ? NODE.createSaltedTable(interruption, 3)
            : NODE.createTable(interruption);
    List<String> seen = new ArrayList<>();
    try (Connection connection = NODE.connect(Map.of("hbase.client.retries.number", 20));
        Admin admin = connection.getAdmin();
        Table table = connection.getTable(created.getName())) {
      write(table, "a", "old", COLUMNS);
      write(table, "b", "old", COLUMNS);
      try (ResultScanner scanner = table.getScanner(new Scan().setBatch(2).setCaching(1))) {
        note(scanner.next(), seen);
        write(table, "a", "new", COLUMNS + 1);
        switch (interruption) {
          case "flush" -> admin.flush(table.getName());
          case "split" -> admin.split(table.getName(), toBytes("b"));
          case "restart" -> {
            NODE.stop();
            NODE.start();
          }
          default -> {}
        }
        await("the lease").pollDelay(Duration.ofMillis(1600)).until(() -> true);
        scanner.forEach(part -> note(part, seen));
      }
    }
    assertThat(seen)
        .containsExactlyElementsOf(
            Stream.concat(
                    Collections.nCopies(COLUMNS, "a old").stream(),
                    Collections.nCopies(COLUMNS, "b old").stream())
                .toList());
  }

  private static void write(Table table, String row, String value, int columns) throws IOException {
    Put put = new Put(toBytes(row));
    for (int column = 0; column < columns; column++) {
      put.addColumn(FAMILY, toBytes("q" + column), toBytes(value));
    }
    table.put(put);
  }

  private static void note(Result part, List<String> seen) {
    part.getFamilyMap(FAMILY)
        .values()
        .forEach(value -> seen.add(Bytes.toString(part.getRow()) + " " + Bytes.toString(value)));
  }
}
