package basalt.storage.write;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.transaction.RowWrites;
import basalt.storage.io.Encoder;
import basalt.storage.layout.WriteNotes;
import java.time.Duration;
import java.util.List;

/** The notes in which a region keeps the writes of a large transaction until its commit. */
public final class StagedRecords {
  /** Notes expire by their timestamps, and these must outlast any outage. */
  private static final long LEAD_MILLIS = Duration.ofDays(3650).toMillis();

  private StagedRecords() {}

  /** Returns the column of a batch. Other notes have columns of other lengths. */
  public static Bytes columnOf(long attempt) {
    return Bytes.of(attempt).concat(Bytes.of("s"));
  }

  /** Writes a record with a part for each row. */
  public static void write(Encoder out, LogRecord record, long attempt, RowWrites writes) {
    record.writeHeader(out);
    for (Bytes row : rowsOf(writes)) {
      LogRecord.writePart(out, row);
      writeNote(
          out, record, attempt, row, CellType.PUT, writes.within(KeyRange.ofRow(row)).encode());
    }
  }

  /** Writes one that removes those notes. */
  public static void writeRemovals(Encoder out, LogRecord record, long attempt, RowWrites writes) {
    record.writeHeader(out);
    for (Bytes row : rowsOf(writes)) {
      LogRecord.writePart(out, row);
      writeRemoval(out, record, attempt, row);
    }
  }

  static void writeRemoval(Encoder out, LogRecord record, long attempt, Bytes row) {
    writeNote(out, record, attempt, row, CellType.DELETE_COLUMN, Bytes.EMPTY);
  }

  private static List<Bytes> rowsOf(RowWrites writes) {
    return writes.mutations().stream().map(Mutation::row).distinct().toList();
  }

  private static void writeNote(
      Encoder out, LogRecord record, long attempt, Bytes row, CellType type, Bytes value) {
    long timestamp = record.stamp() + LEAD_MILLIS;
    record.writeCell(
        out,
        WriteNotes.FAMILY_ID,
        new Cell(row, Bytes.EMPTY, columnOf(attempt), timestamp, type, value),
        timestamp,
        false,
        Mutation.FOREVER);
  }
}
