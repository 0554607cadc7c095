package basalt.storage.write;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Mutation;
import basalt.api.Nonce;
import basalt.api.Origin;
import basalt.api.WriteResult;
import basalt.api.transaction.RowWrites;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.storage.layout.Nonces;
import basalt.storage.layout.RegionLayout;
import basalt.storage.layout.WriteNotes;
import basalt.storage.transaction.Attempts;
import basalt.storage.transaction.CommitPoint;
import basalt.storage.transaction.Intent;
import java.util.List;

/** Turns a transaction's writes to one region into their log record. */
public final class CommitRecords {
  private CommitRecords() {}

  /** Returns the column in the notes of a transaction's anchor that says how it ended. */
  public static Nonce receiptOf(long transaction, boolean hasCommitted) {
    return new Nonce(transaction, hasCommitted ? -1 : -2);
  }

  /** Writes a record of one part, with the receipt that a transaction did not commit. */
  public static void writeRefusal(Encoder out, LogRecord record, Bytes anchor, long transaction) {
    record.writeHeader(out);
    LogRecord.writePart(out, anchor);
    writeReceipt(out, record, anchor, receiptOf(transaction, false));
  }

  /**
   * Writes a record with a part for each mutation, and perhaps one for the receipt. The transaction
   * may have committed already, so nothing is refused: the cells of a family that has since been
   * deleted are left out.
   */
  public static void write(
      Encoder out, LogRecord record, RegionLayout layout, Intent intent, CommitPoint point) {
    record.writeHeader(out);
    for (Mutation mutation : intent.writes().mutations()) {
      LogRecord.writePart(out, mutation.row());
      if (layout.stream() != null) {
        long sequence = mutation.kind() == Mutation.Kind.PUT ? point.last() : point.sequence();
        Origin origin = new Origin(List.of(), point.millis(), sequence, true, intent.transaction());
        record.writeCell(
            out,
            WriteNotes.FAMILY_ID,
            WriteNotes.of(mutation.row(), sequence, origin),
            record.stamp(),
            true,
            Mutation.FOREVER);
      }
      for (Cell cell : WriteResolver.cellsOf(mutation, layout)) {
        int index = layout.find(cell.family());
        boolean isStamped = cell.timestamp() == Cell.LATEST;
        if (index >= 0) {
          record.writeCell(
              out,
              layout.families().get(index).id(),
              cell,
              isStamped ? point.millis() : cell.timestamp(),
              isStamped,
              WriteResolver.ttlOf(cell, mutation));
        }
      }
      if (intent.isBatch()) {
        StagedRecords.writeRemoval(out, record, intent.attempt(), mutation.row());
      }
    }
    if (!intent.anchor().isEmpty()) {
      LogRecord.writePart(out, intent.anchor());
      writeReceipt(out, record, intent.anchor(), receiptOf(intent.transaction().id(), true));
    }
  }

  /** Returns the record that some writes would have, for a reader that is to see them. */
  public static Decoder imagine(RowWrites writes, RegionLayout layout, CommitPoint point) {
    int parts = writes.mutations().size();
    Encoder out = new Encoder();
    write(
        out,
        new LogRecord(
            0, parts, parts, point.millis(), new LogRecord.Step(point.sequence(), 0, Bytes.EMPTY)),
        layout,
        new Intent(Attempts.NONE, new Origin.Commit(0, 0), point, Bytes.EMPTY, writes),
        point);
    return new Decoder(out.array(), 0, out.size());
  }

  private static void writeReceipt(Encoder out, LogRecord record, Bytes row, Nonce receipt) {
    record.writeCell(
        out,
        WriteNotes.FAMILY_ID,
        Nonces.toCell(row, receipt, WriteResult.APPLIED),
        record.stamp(),
        true,
        WriteNotes.LIFE_MILLIS);
  }
}
