package basalt.kafka;

import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Change;
import basalt.api.Mutation;
import basalt.api.Origin;
import basalt.api.TableName;
import java.time.Instant;
import java.util.List;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** The values of the records that the connector sends, and their schemas. */
final class RecordValues {
  private static final Schema CELL =
      SchemaBuilder.struct()
          .name("basalt.Cell")
          .version(1)
          .field("family", Schema.BYTES_SCHEMA)
          .field("qualifier", Schema.BYTES_SCHEMA)
          .field("timestamp", Schema.INT64_SCHEMA)
          .field("type", Schema.STRING_SCHEMA)
          .field("value", Schema.OPTIONAL_BYTES_SCHEMA)
          .field("ttl", Schema.OPTIONAL_INT64_SCHEMA)
          .build();

  private static final Schema TRUNCATION =
      SchemaBuilder.struct()
          .name("basalt.Truncation")
          .version(1)
          .optional()
          .field("start", Schema.BYTES_SCHEMA)
          .field("stop", Schema.BYTES_SCHEMA)
          .field("bucket", Schema.INT32_SCHEMA)
          .field("buckets", Schema.INT32_SCHEMA)
          .build();

  private static final Schema CHANGE =
      SchemaBuilder.struct()
          .name("basalt.Change")
          .version(1)
          .field("table", Schema.STRING_SCHEMA)
          .field("committed", Schema.INT64_SCHEMA)
          .field("row", Schema.OPTIONAL_BYTES_SCHEMA)
          .field("cells", SchemaBuilder.array(CELL).build())
          .field("bulk", Schema.BOOLEAN_SCHEMA)
          .field("transaction", Schema.OPTIONAL_STRING_SCHEMA)
          .field("parts", Schema.OPTIONAL_INT32_SCHEMA)
          .field("truncated", TRUNCATION)
          .build();

  private static final Schema HEARTBEAT =
      SchemaBuilder.struct()
          .name("basalt.Heartbeat")
          .version(1)
          .field("table", Schema.STRING_SCHEMA)
          .field("task", Schema.INT32_SCHEMA)
          .field("tasks", Schema.INT32_SCHEMA)
          .field("complete_before", Schema.INT64_SCHEMA)
          .build();

  private RecordValues() {}

  static Struct of(TableName table, Change change) {
    Struct value =
        new Struct(CHANGE)
            .put("table", table.toString())
            .put("committed", change.committedMillis());
    if (change instanceof Change.OfRow row) {
      Origin.Commit commit = row.origin().commit();
      if (commit != null) {
        value.put("transaction", Long.toHexString(commit.id())).put("parts", commit.changes());
      }
      return value
          .put("row", row.row().array())
          .put("cells", row.cells().stream().map(RecordValues::of).toList())
          .put("bulk", row.isBulk());
    }
    Change.Truncation rows = (Change.Truncation) change;
    return value
        .put("cells", List.of())
        .put("bulk", false)
        .put(
            "truncated",
            new Struct(TRUNCATION)
                .put("start", rows.range().start().array())
                .put("stop", rows.range().end().array())
                .put("bucket", rows.bucket().index())
                .put("buckets", rows.bucket().count()));
  }

  private static Struct of(Cell cell) {
    return new Struct(CELL)
        .put("family", cell.family().array())
        .put("qualifier", cell.qualifier().array())
        .put("timestamp", cell.timestamp())
        .put("type", cell.type().name())
        .put("value", cell.type() == CellType.PUT ? cell.value().array() : null)
        .put("ttl", cell.ttlMillis() == Mutation.FOREVER ? null : cell.ttlMillis());
  }

  static Struct heartbeat(TableName table, Share share, Instant completeBefore) {
    return new Struct(HEARTBEAT)
        .put("table", table.toString())
        .put("task", share.task())
        .put("tasks", share.tasks())
        .put("complete_before", completeBefore.toEpochMilli());
  }
}
