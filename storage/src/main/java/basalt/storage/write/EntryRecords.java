package basalt.storage.write;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.api.index.EntryFormat;
import basalt.storage.index.Entry;
import basalt.storage.index.EntryChange;
import basalt.storage.io.Encoder;
import java.time.Duration;

/** Turns changes of entries into the parts of a log record. An entry's timestamp is its version. */
public final class EntryRecords {
  /** A removal outlasts major compactions for this long, so that it still outranks a late put. */
  public static final long MARKER_LIFE_MILLIS = Duration.ofHours(1).toMillis();

  private EntryRecords() {}

  /** Writes one part, for the family that holds the index's entries. */
  public static void write(
      LogRecord record, Encoder out, long familyId, EntryChange change, long nowMillis) {
    LogRecord.writePart(out, change.key());
    Bytes value = change.value();
    long version = change.version();
    long ttlMillis = ttl(version, change.untilMillis(), Entry.CLOCK_SLACK_MILLIS);
    // A put that expires would uncover the version below it.
    if (value == null || ttlMillis != Mutation.FOREVER) {
      long upTo = value == null ? version : version - 1;
      record.writeCell(
          out,
          familyId,
          cell(change, CellType.DELETE_COLUMN, Bytes.EMPTY),
          upTo,
          false,
          familyId < 0 ? Mutation.FOREVER : ttl(upTo, nowMillis, MARKER_LIFE_MILLIS));
    }
    if (value != null) {
      record.writeCell(out, familyId, cell(change, CellType.PUT, value), version, false, ttlMillis);
    }
  }

  private static long ttl(long timestamp, long millis, long extraMillis) {
    return millis > Mutation.FOREVER - extraMillis
        ? Mutation.FOREVER
        : Math.max(0, millis + extraMillis - timestamp);
  }

  private static Cell cell(EntryChange change, CellType type, Bytes value) {
    return new Cell(change.key(), EntryFormat.FAMILY, Bytes.EMPTY, change.version(), type, value);
  }
}
