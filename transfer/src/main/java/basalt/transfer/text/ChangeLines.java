package basalt.transfer.text;

import basalt.api.Change;
import basalt.api.ChangePosition;
import basalt.api.ChangeReader;
import basalt.api.Origin;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;

/** Writes a change stream as JSON Lines: the changes, and each second the position after them. */
public final class ChangeLines {
  private static final Duration POSITION_INTERVAL = Duration.ofSeconds(1);
  private static final String COMMITTED = "committed";

  private ChangeLines() {}

  /** Returns once every change before a time is written. Some later ones may be too. */
  public static void write(ChangeReader reader, Instant until, Writer out) throws IOException {
    try (JsonGenerator json = CellJson.linesTo(out)) {
      while (writePosition(json, reader.position()).isBefore(until)) {
        long end = System.nanoTime() + POSITION_INTERVAL.toNanos();
        for (long left = end - System.nanoTime(); left > 0; left = end - System.nanoTime()) {
          for (Change change : reader.poll(Duration.ofNanos(left))) {
            write(json, change);
          }
          json.flush();
        }
      }
    }
  }

  private static Instant writePosition(JsonGenerator json, ChangePosition position)
      throws IOException {
    json.writeStartObject();
    json.writeNumberField("complete_before", position.completeBefore().toEpochMilli());
    json.writeStringField("position", position.toString());
    endLine(json);
    json.flush();
    return position.completeBefore();
  }

  private static void write(JsonGenerator json, Change change) throws IOException {
    json.writeStartObject();
    json.writeNumberField(COMMITTED, change.committedMillis());
    if (change instanceof Change.OfRow row) {
      CellJson.writeBytes(json, "row", row.row());
      CellJson.writeCells(json, CellJson.CELLS, row.cells());
      Origin.Commit commit = row.origin().commit();
      if (commit != null) {
        json.writeStringField("transaction", Long.toHexString(commit.id()));
        json.writeNumberField("parts", commit.changes());
      }
      if (row.isBulk()) {
        json.writeBooleanField("bulk", true);
      }
    } else if (change instanceof Change.Truncation rows) {
      json.writeObjectFieldStart("truncated");
      CellJson.writeBytes(json, "start", rows.range().start());
      CellJson.writeBytes(json, "stop", rows.range().end());
      if (rows.bucket().isSalted()) {
        json.writeNumberField("bucket", rows.bucket().index());
      }
      json.writeEndObject();
    }
    endLine(json);
  }

  private static void endLine(JsonGenerator json) throws IOException {
    json.writeEndObject();
    json.writeRaw('\n');
  }
}
