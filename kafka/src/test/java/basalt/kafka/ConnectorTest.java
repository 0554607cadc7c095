package basalt.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.TableName;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Drives the connector as a worker does. */
@Timeout(60)
class ConnectorTest implements OffsetStorageReader {
  private final Map<Map<String, ?>, Map<String, Object>> offsets = new HashMap<>();
  private final Map<String, List<String>> received = new TreeMap<>();
  @AutoClose private NumberedRows rows;

  @BeforeEach
  void start(@TempDir Path data) throws IOException {
    rows = new NumberedRows(data, Map.of());
  }

  @Override
  public <T> Map<String, Object> offset(Map<String, T> partition) {
    return offsets.get(partition);
  }

  @Override
  public <T> Map<Map<String, T>, Map<String, Object>> offsets(
      Collection<Map<String, T>> partitions) {
    Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
    partitions.forEach(partition -> found.put(partition, offset(partition)));
    return found;
  }

  private List<SourceTask> startTasks(int count) {
    BasaltSourceConnector connector = new BasaltSourceConnector();
    connector.start(rows.connectorSettings());
    List<SourceTask> tasks = new ArrayList<>();
    for (Map<String, String> settings : connector.taskConfigs(count)) {
      SourceTask task = new BasaltSourceTask();
      task.initialize(
          (SourceTaskContext)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {SourceTaskContext.class},
                  (proxy, method, arguments) -> this));
      task.start(settings);
      tasks.add(task);
    }
    return tasks;
  }

  /** Commits the records of one poll with their offsets, and returns their values. */
  private List<Struct> poll(SourceTask task) throws InterruptedException {
    List<Struct> values = new ArrayList<>();
    for (SourceRecord record : Objects.requireNonNullElse(task.poll(), List.<SourceRecord>of())) {
      offsets.put(record.sourcePartition(), new HashMap<>(record.sourceOffset()));
      Struct value = (Struct) record.value();
      value.validate();
      values.add(value);
      if (record.topic().equals("t") && record.key() != null) {
        byte[] number = value.<Struct>getArray("cells").get(0).getBytes("value");
        received
            .computeIfAbsent(new String((byte[]) record.key(), UTF_8), any -> new ArrayList<>())
            .add(new String(number, UTF_8));
      }
    }
    return values;
  }

  @Test
  void eachChangeComesOnceAndInOrderThoughRegionsAndTasksChange() throws InterruptedException {
    Random random = new Random(1);
    for (int round = 0; round < 6; round++) {
      rows.reshape();
      rows.write(300);
      for (SourceTask task : startTasks(1 + random.nextInt(4))) {
        // Some are stopped before they have saved anything, and the others part of the way.
        if (random.nextInt(3) > 0) {
          poll(task);
        }
        task.stop();
      }
    }
    assertThat(NumberedRows.countOf(received)).isBetween(1, NumberedRows.countOf(rows.written) - 1);
    SourceTask last = startTasks(1).get(0);
    while (NumberedRows.countOf(received) < NumberedRows.countOf(rows.written)) {
      poll(last);
    }
    poll(last);
    last.stop();
    assertThat(received).isEqualTo(rows.written);
  }

  @Test
  void aTruncationIsSentAndATableCreatedAgainIsAnError() throws InterruptedException {
    rows.database
        .admin()
        .truncateRegion(rows.database.admin().regions(NumberedRows.NAME).get(1).region());
    SourceTask task = startTasks(1).get(0);
    List<Struct> values = poll(task);
    task.stop();
    assertThat(values)
        .extracting(value -> value.schema().name())
        .containsExactly("basalt.Change", "basalt.Heartbeat");
    assertThat(values.get(0).getStruct("truncated").getBytes("stop"))
        .asString(UTF_8)
        .isEqualTo("6");

    rows.database.admin().disableTable(NumberedRows.NAME);
    rows.database.admin().deleteTable(NumberedRows.NAME);
    assertThatThrownBy(() -> startTasks(1))
        .isInstanceOf(ConnectException.class)
        .hasMessageContaining("Table t does not exist");
    rows.create();
    assertThatThrownBy(startTasks(1).get(0)::poll).hasMessageContaining("Reset them");
  }

  @Test
  void aWrongSettingIsNamed() {
    Map<String, String> settings = rows.connectorSettings();
    settings.put("basalt.since", "yesterday");
    assertThatThrownBy(() -> new ConnectorConfig(settings))
        .hasMessageContainingAll("basalt.since", "a time such as");
  }

  @Test
  void theKeyOfAnOffsetHasItsEntriesInOneOrder() {
    assertThat(Offsets.partition(TableName.of("t"), 3))
        .isInstanceOf(SortedMap.class)
        .hasToString("{table=t, task=3}");
  }
}
