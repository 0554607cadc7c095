package basalt.storage.write;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Origin;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.storage.cell.Family;
import basalt.storage.io.Encoder;
import basalt.storage.layout.RegionLayout;
import basalt.storage.layout.WriteNotes;
import basalt.storage.memtable.Memtable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Turns one write into its log record: stamps its cells, and works out increments, appends and
 * deletes of the newest version. As in HBase, each of those sees the row as it was before the
 * write.
 */
public final class WriteResolver {
  /** How far quick increments may push a region's time ahead so that each keeps its own version. */
  private static final long MAX_LEAD_MILLIS = 100;

  private record Resolved(Cell cell, boolean stamped, long ttlMillis) {}

  private final Write write;
  private final @Nullable Arrivals arrivals;
  private final RegionLayout layout;
  private final PendingReads reads;
  private final long nowMillis;
  private long stamp;

  /** The new values of all increments and appends, in the order of their cells. */
  private final List<Resolved> deltas = new ArrayList<>(0);

  /** Takes the arrivals that the write is what is left of, if any. */
  public WriteResolver(
      Write write,
      @Nullable Arrivals arrivals,
      RegionLayout layout,
      PendingReads reads,
      long lastStamp) {
    this.write = write;
    this.arrivals = arrivals;
    this.layout = layout;
    this.reads = reads;
    nowMillis = reads.nowMillis();
    stamp =
        Math.max(
            Math.max(nowMillis, lastStamp), arrivals == null ? 0 : arrivals.latestMillis() + 1);
  }

  /** Refuses a write that no state of the row could make acceptable, and returns its size. */
  public static int validate(Write write, RegionLayout layout) {
    layout.checkWritable();
    write.conditions().forEach(condition -> layout.checkRow(condition.row()));
    if (!write.mutations().isEmpty()) {
      layout.checkRow(write.mutations().get(0).row());
    }
    long bytes = 0;
    for (Mutation mutation : write.mutations()) {
      if (!layout.spec().info().holds(mutation.row())) {
        // Not WRONG_REGION, which clients retry: no region has both rows.
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "Rows '%s' and '%s' are in different regions, so they cannot change together.",
            write.mutations().get(0).row().brief(), mutation.row().brief());
      }
      if (mutation.timestamp() < 0 || mutation.ttlMillis() < 0) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "A write to row '%s' has a negative timestamp or TTL.", mutation.row().brief());
      }
      for (Cell cell : mutation.cells()) {
        layout.indexOf(cell.family());
        if (cell.timestamp() < 0 || cell.ttlMillis() < 0 || !cell.row().equals(mutation.row())) {
          throw refusal(
              cell, "has a negative timestamp or TTL, or is not in the row of its mutation");
        }
        bytes += checkSize(cell, layout.maxCellBytes());
      }
    }
    if (bytes > Memtable.MAX_BYTES / 2) {
      throw ErrorCode.WRITE_TOO_BIG.exception(
          "An atomic write of %d bytes is over the limit of %d.", bytes, Memtable.MAX_BYTES / 2);
    }
    return (int) bytes;
  }

  /** Works out the increments and appends, and returns what the caller will be told. */
  public WriteResult computeDeltas() {
    for (Mutation mutation : write.mutations()) {
      if (mutation.kind().isDelta()) {
        mutation.cells().forEach(cell -> deltas.add(computeDelta(mutation, cell)));
      }
    }
    return deltas.isEmpty()
        ? WriteResult.APPLIED
        : new WriteResult(
            true, deltas.stream().map(Resolved::cell).sorted(Cell.ORDER_IN_ROW).toList());
  }

  /**
   * Writes the record, and returns its header.
   *
   * @param checkedTimestamp of the cell that a condition looked at; puts must not land below it
   * @param receipt a cell for {@link WriteNotes}, if any
   */
  public LogRecord encode(
      Encoder out, long lastSequence, long checkedTimestamp, @Nullable Cell receipt) {
    int parts = write.mutations().size();
    LogRecord record = new LogRecord(layout.spec().info().id(), lastSequence + parts, parts, stamp);
    record.writeHeader(out);
    Iterator<Resolved> nextDelta = deltas.iterator();
    for (int part = 0; part < parts; part++) {
      Mutation mutation = write.mutations().get(part);
      LogRecord.writePart(out, mutation.row());
      List<Cell> cells = cellsOf(mutation, layout);
      long latest =
          mutation.kind() == Mutation.Kind.PUT ? Math.max(stamp, checkedTimestamp) : stamp;
      long sequence = lastSequence + part + 1;
      Origin origin = arrivals == null ? null : arrivals.originOf(part);
      Origin noted =
          origin != null || layout.peers() == null
              ? origin
              : ownOrigin(mutation, cells, latest, sequence);
      if (noted != null) {
        Cell note = WriteNotes.of(mutation.row(), sequence, noted);
        record.writeCell(out, WriteNotes.FAMILY_ID, note, stamp, true, Mutation.FOREVER);
      }
      if (mutation.kind().isDelta()) {
        cells.forEach(cell -> encodeDelta(record, out, nextDelta.next()));
      } else {
        encodeCells(record, out, mutation, cells, latest, origin);
      }
      if (part == 0 && receipt != null) {
        record.writeCell(out, WriteNotes.FAMILY_ID, receipt, stamp, true, WriteNotes.LIFE_MILLIS);
      }
    }
    return record;
  }

  /** Returns null if each cell will tell it, by a stamp that is the time of the write. */
  private @Nullable Origin ownOrigin(
      Mutation mutation, List<Cell> cells, long latest, long sequence) {
    boolean isDelta = mutation.kind().isDelta();
    boolean areAllStamped = isDelta ? deltas.stream().allMatch(this::hasStamp) : latest == stamp;
    boolean isAnyStamped = isDelta && deltas.stream().anyMatch(this::hasStamp);
    for (int i = 0; i < cells.size() && !isDelta; i++) {
      boolean isStamped = cells.get(i).timestamp() == Cell.LATEST;
      areAllStamped &= isStamped && cells.get(i).type() != CellType.DELETE_VERSION;
      isAnyStamped |= isStamped;
    }
    return areAllStamped ? null : new Origin(List.of(), stamp, sequence, isAnyStamped);
  }

  private boolean hasStamp(Resolved delta) {
    return delta.stamped() && delta.cell().timestamp() == stamp;
  }

  private void encodeDelta(LogRecord record, Encoder out, Resolved delta) {
    record.writeCell(
        out,
        familyOf(delta.cell()).id(),
        delta.cell(),
        delta.cell().timestamp(),
        delta.stamped(),
        delta.ttlMillis());
  }

  private void encodeCells(
      LogRecord record,
      Encoder out,
      Mutation mutation,
      List<Cell> cells,
      long latest,
      @Nullable Origin origin) {
    Map<List<Bytes>, Integer> versionsDeleted = null;
    for (Cell cell : cells) {
      boolean stamped = cell.timestamp() == Cell.LATEST;
      long timestamp = stamped ? latest : cell.timestamp();
      if (stamped && cell.type() == CellType.DELETE_VERSION) {
        // Each such marker for one column takes the next version down.
        versionsDeleted = versionsDeleted == null ? new HashMap<>() : versionsDeleted;
        int nth = versionsDeleted.merge(List.of(cell.family(), cell.qualifier()), 1, Integer::sum);
        PendingReads.Found target =
            reads.version(cell.row(), cell.family(), cell.qualifier(), TimeRange.ALL, nth);
        timestamp = target == null ? latest : target.cell().timestamp();
      }
      boolean isPut = cell.type() == CellType.PUT;
      record.writeCell(
          out,
          familyOf(cell).id(),
          cell,
          timestamp,
          stamped ? !(isPut && timestamp > stamp) : origin != null && origin.stamped(cell),
          ttlOf(cell, mutation));
    }
  }

  static long ttlOf(Cell cell, Mutation mutation) {
    if (cell.type() != CellType.PUT) {
      return Mutation.FOREVER;
    }
    return mutation.ttlMillis() == Mutation.FOREVER ? cell.ttlMillis() : mutation.ttlMillis();
  }

  /** The delete of a whole row has a marker for each family. */
  static List<Cell> cellsOf(Mutation mutation, RegionLayout layout) {
    return mutation.kind() == Mutation.Kind.DELETE && mutation.cells().isEmpty()
        ? familyMarkers(mutation, layout)
        : mutation.cells();
  }

  private static List<Cell> familyMarkers(Mutation rowDelete, RegionLayout layout) {
    List<Cell> markers = new ArrayList<>(layout.userFamilyCount());
    for (int i = 0; i < layout.userFamilyCount(); i++) {
      markers.add(
          new Cell(
              rowDelete.row(),
              layout.families().get(i).name(),
              Bytes.EMPTY,
              rowDelete.timestamp(),
              CellType.DELETE_FAMILY,
              Bytes.EMPTY));
    }
    return markers;
  }

  private Resolved computeDelta(Mutation mutation, Cell delta) {
    PendingReads.Found old =
        reads.version(delta.row(), delta.family(), delta.qualifier(), mutation.timeRange(), 1);
    Bytes value;
    if (mutation.kind() == Mutation.Kind.INCREMENT) {
      value = Bytes.of(delta.counter() + (old == null ? 0 : old.cell().counter()));
    } else {
      value = old == null ? delta.value() : old.cell().value().concat(delta.value());
    }
    boolean isExplicit = old == null && delta.timestamp() != Cell.LATEST;
    long timestamp = isExplicit ? delta.timestamp() : old == null ? stamp : timestampAfter(old);
    Cell cell =
        new Cell(delta.row(), delta.family(), delta.qualifier(), timestamp, CellType.PUT, value);
    checkSize(cell, layout.maxCellBytes());
    long ttlMillis =
        old == null || mutation.ttlMillis() != Mutation.FOREVER
            ? mutation.ttlMillis()
            : old.ttlMillis();
    return new Resolved(cell, !isExplicit && timestamp == stamp, ttlMillis);
  }

  /**
   * HBase goes one past the old cell if that is not below the time. On a hot counter that runs far
   * ahead, and later puts and deletes then miss it. So where the server stamped the old cell,
   * sequence breaks the tie, or the region's time follows a short way to keep each version.
   */
  private long timestampAfter(PendingReads.Found old) {
    long previous = old.cell().timestamp();
    if (previous >= stamp && !old.stamped()) {
      return Math.min(previous + 1, Cell.LATEST - 1);
    }
    if (previous >= stamp
        && familyOf(old.cell()).versions() > 1
        && previous - nowMillis < MAX_LEAD_MILLIS) {
      stamp = previous + 1;
    }
    return stamp;
  }

  private Family familyOf(Cell cell) {
    return layout.families().get(layout.indexOf(cell.family()));
  }

  private static long checkSize(Cell cell, int maxCellBytes) {
    long bytes =
        (long) cell.row().length()
            + cell.family().length()
            + cell.qualifier().length()
            + cell.value().length();
    if (bytes > maxCellBytes) {
      throw ErrorCode.WRITE_TOO_BIG.exception(
          "Cell %s of row '%s' has %d bytes, which exceeds the limit of %d.",
          cell.column(), cell.row().brief(), bytes, maxCellBytes);
    }
    return bytes;
  }

  private static BasaltException refusal(Cell cell, String complaint) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "Cell %s of row '%s' %s.", cell.column(), cell.row().brief(), complaint);
  }
}
