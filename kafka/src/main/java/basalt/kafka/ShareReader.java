package basalt.kafka;

import basalt.api.Bytes;
import basalt.api.Change;
import basalt.api.ChangePosition;
import basalt.api.ChangeReader;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.runtime.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** Turns the changes of one task's rows into records. One thread at a time. */
final class ShareReader implements AutoCloseable {
  /** Connect stops a task only between two polls. */
  private static final Duration POLL = Duration.ofMillis(200);

  private final ConnectorConfig config;
  private final Share share;
  private final TableName table;
  private final String topic;
  private final Map<String, String> partition;
  private final Frontier sent;
  private final Database database;
  private final ChangeReader changes;
  private Map<String, String> offset;
  private long heartbeatDueNanos = Clock.SYSTEM.nanos();

  ShareReader(ConnectorConfig config, Share share, OffsetStorageReader offsets) {
    this.config = config;
    this.share = share;
    table = config.table();
    topic = config.topic();
    partition = Offsets.partition(table, share.task());
    sent = Offsets.load(offsets, table, share.start());
    offset = Offsets.offset(sent);
    database = config.connect();
    changes = database.table(table).changes(sent.of(share.rows()));
  }

  /**
   * There is a position only after a whole page. So the last record has it as its offset, and the
   * others have the one before. Connect ends a transaction only between polls.
   */
  List<SourceRecord> poll() {
    List<Change> page = changes.poll(POLL);
    boolean isHeartbeatDue = Clock.SYSTEM.nanos() - heartbeatDueNanos >= 0;
    if (page.isEmpty() && !isHeartbeatDue) {
      return List.of();
    }
    Map<String, String> before = offset;
    ChangePosition position = changes.position();
    sent.advance(position);
    offset = Offsets.offset(sent);
    List<SourceRecord> records = new ArrayList<>(page.size() + 1);
    for (Change change : page) {
      Struct value = RecordValues.of(table, change);
      records.add(
          new SourceRecord(
              partition,
              records.size() == page.size() - 1 ? offset : before,
              topic,
              null,
              Schema.OPTIONAL_BYTES_SCHEMA,
              value.get("row"),
              value.schema(),
              value,
              change.committedMillis()));
    }
    if (isHeartbeatDue) {
      heartbeatDueNanos = Clock.SYSTEM.nanos() + config.heartbeatInterval().toNanos();
      Struct value = RecordValues.heartbeat(table, share, position.completeBefore());
      records.add(
          new SourceRecord(
              partition,
              offset,
              config.heartbeatTopic(),
              Schema.OPTIONAL_BYTES_SCHEMA,
              Bytes.of(table + "/" + share.task()).array(),
              value.schema(),
              value));
    }
    return records;
  }

  @Override
  public void close() {
    database.close();
  }
}
