package basalt.server.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import basalt.api.Bytes;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.admin.NodeStatus;
import basalt.api.admin.NodeStatus.Figure;
import basalt.api.admin.NodeStatus.Latency;
import basalt.api.admin.NodeStatus.Operation;
import basalt.api.index.IndexSchema;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.server.TestDatabase;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitorTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;

  private TestDatabase open(Map<String, String> settings) throws IOException {
    return new TestDatabase(TestDatabase.Mode.REMOTE, folder, settings);
  }

  private static Table fill(TestDatabase test) {
    Table table = test.create(TableSchema.of("t", FamilySchema.of("f"), FamilySchema.of("g")));
    TestDatabase.put(table, IntStream.range(0, 5000).mapToObj(row -> "row" + row));
    return table;
  }

  private static NodeStatus status(TestDatabase test) {
    return test.admin.status().get(0);
  }

  @Test
  void countsRequestsSizesAndCacheHits() throws IOException {
    try (TestDatabase test = open(Map.of("slow.request.time", "0"))) {
      Table table = fill(test);
      assertThat(status(test).regions().get(0).families().get(0).memtableBytes())
          .isGreaterThan(50_000);
      test.admin.flush(test.regions(table));
      IntStream.range(0, 200).forEach(again -> table.get(Bytes.of("row7")));

      NodeStatus node = status(test);
      assertThat(node.isMaster()).isTrue();
      assertThat(node.figures()).containsOnlyKeys(Figure.values());
      assertThat(node.figure(Figure.CACHE_HITS)).as("one block for each get").isEqualTo(200);
      assertThat(
              node.latencies().stream()
                  .collect(Collectors.toMap(Latency::operation, Latency::requests)))
          .containsEntry(Operation.WRITE, 5000L)
          .hasEntrySatisfying(
              Operation.GET,
              gets -> assertThat(gets).as("some are of hbase:meta").isBetween(200L, 210L));
      assertThat(node.regions().get(0).families())
          .extracting(NodeStatus.Family::files)
          .containsExactly(1L, 0L);
      assertThat(node.slowRequests())
          .hasSize(100)
          .allMatch(
              slow -> slow.table().equals(table.name()) && slow.row().toText().equals("row7"));
      assertThat(node.problems()).isEmpty();
    }
  }

  @Test
  void anIndexThatIsNotYetBuiltIsATask() throws IOException {
    try (TestDatabase test = open(Map.of())) {
      TableName table = fill(test).name();
      test.admin.disableTable(table);
      test.admin.createIndex(table, IndexSchema.on("by_q", IndexSchema.Column.of("f", "q")));
      assertThat(status(test).tasks())
          .anyMatch(
              task ->
                  task.kind() == NodeStatus.Task.Kind.INDEX_BUILD
                      && task.subject().equals("index by_q of t"));

      test.admin.enableTable(table);
      test.admin.awaitIndex(table, "by_q");
      assertThat(status(test).tasks())
          .noneMatch(task -> task.kind() == NodeStatus.Task.Kind.INDEX_BUILD);
    }
  }

  @Test
  void aLatencyFallsUnderItsBound() {
    assertThat(
            LongStream.of(0, 1000, 1001, 2000, 2001, 1_024_000, Long.MAX_VALUE)
                .map(Latency::bucketOf))
        .containsExactly(0L, 0L, 1L, 1L, 2L, 10L, 25L);
  }

  @Test
  void theScrubFindsDamageThatNoReaderHasMet() throws IOException {
    try (TestDatabase test = open(Map.of("scrub.interval", "20ms"))) {
      Table table = fill(test);
      test.admin.flush(test.regions(table));
      await().atMost(PATIENCE).until(() -> status(test).figure(Figure.SCRUBBED_BYTES) > 0);
      assertThat(status(test).problems()).isEmpty();

      Path file;
      try (Stream<Path> files = Files.walk(folder)) {
        file = files.filter(path -> path.toString().endsWith(".store")).findFirst().orElseThrow();
      }
      try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
        channel.write(ByteBuffer.wrap("damage".getBytes(UTF_8)), channel.size() / 2);
      }
      await().atMost(PATIENCE).until(() -> status(test).figure(Figure.DAMAGED_FILES) == 1);
      assertThat(status(test).problems())
          .singleElement()
          .asString()
          .contains(file.getFileName().toString(), "checksum");

      test.admin.disableTable(table.name());
      test.admin.deleteTable(table.name());
      await().atMost(PATIENCE).until(() -> status(test).problems().isEmpty());
    }
  }

  @Test
  void damageThatAReadMeetsIsAProblemUntilThatPlaceIsWhole() throws IOException {
    try (TestDatabase test = open(Map.of("scrub.interval", "0"))) {
      fill(test);
    }
    Path file;
    try (Stream<Path> files = Files.walk(folder)) {
      file = files.filter(path -> path.toString().endsWith(".store")).findFirst().orElseThrow();
    }
    byte[] sound = Files.readAllBytes(file);
    byte[] damaged = sound.clone();
    damaged[20] ^= 1;
    Files.write(file, damaged);

    try (TestDatabase test = open(Map.of("scrub.interval", "0"))) {
      Table table = test.database.table(file.getParent().getFileName().toString());
      assertThat(status(test).problems()).isEmpty();
      assertThatThrownBy(() -> table.scan(Scan.ALL).forEach(row -> {}))
          .hasMessageContaining("checksum");
      assertThat(status(test).figure(Figure.DAMAGED_FILES)).isOne();
      assertThat(status(test).problems()).singleElement().asString().contains(file.toString());

      Files.move(
          Files.write(folder.resolve("new"), sound), file, StandardCopyOption.REPLACE_EXISTING);
      table.scan(Scan.ALL).forEach(row -> {});
      assertThat(status(test).problems()).isEmpty();
    }
  }

  @Test
  void theScrubKeepsToItsRateAndStopsWithTheNode() throws IOException {
    try (TestDatabase test = open(Map.of("scrub.interval", "20ms", "scrub.rate", "1kb"))) {
      test.admin.flush(test.regions(fill(test)));
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  status(test).tasks().stream()
                      .anyMatch(
                          task ->
                              task.kind() == NodeStatus.Task.Kind.SCRUB && task.ageMillis() > 300));
      assertThat(status(test).figure(Figure.SCRUBBED_BYTES)).isZero();
    }
  }
}
