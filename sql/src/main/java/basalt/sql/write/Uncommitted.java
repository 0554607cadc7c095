package basalt.sql.write;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.api.Transaction;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Rows;
import basalt.sql.spill.PageMemory;
import basalt.sql.spill.RecordSorter;
import basalt.sql.spill.Records;
import basalt.sql.spill.StatementMemory;
import basalt.sql.spill.Workspace;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.Unpacker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The rows that a session has changed and not yet written. They go to the disk if they are many.
 */
public final class Uncommitted implements AutoCloseable {
  /** Each is kept in memory until the commit. */
  private static final int MAX_PLANS = 200_000;

  private static final int ROWS_PER_CHECK = 1024;

  /** What a transaction counts for a row or a cell, beside its bytes, with some to spare. */
  private static final int OVERHEAD_BYTES = 40;

  /** A place in the rows. */
  public record Mark(int records, long weightBytes) {
    public static final Mark START = new Mark(0, 0);
  }

  private final StatementMemory memory;
  private final Workspace workspace;
  private final Records records;
  private final List<WritePlan> changes = new ArrayList<>();
  private final IdentityHashMap<WritePlan, Integer> positions = new IdentityHashMap<>(2);
  private final Set<TableName> upserted = new HashSet<>();

  /** The records of statements that failed. */
  private final BitSet voided = new BitSet();

  private int largestRowBytes;
  private long weightBytes;

  /** The same for all statements of a connection. */
  private long timestamp = Cell.LATEST;

  public Uncommitted(StatementMemory memory) {
    this.memory = memory;
    workspace = new Workspace(memory);
    records = new Records(workspace);
  }

  public int rows() {
    return records.size() - voided.cardinality();
  }

  public Mark mark() {
    return new Mark(records.size(), weightBytes);
  }

  /** Forgets the rows that came after a mark. */
  public void dropAfter(Mark mark) {
    voided.set(mark.records, records.size());
    weightBytes = mark.weightBytes;
  }

  /** Whether a transaction may be able to take them only in the order of their keys. */
  public boolean isLarge() {
    return weightBytes > Transaction.MAX_BYTES / 2;
  }

  /**
   * Takes the rows of a statement, and returns how many. If it fails, they are the caller's to
   * drop.
   */
  public long add(WritePlan change, Rows source, Execution execution) {
    int position = positions.computeIfAbsent(change, this::remember);
    timestamp = execution.view().timestamp();
    Set<Bytes> unseen = new HashSet<>();
    if (!(change instanceof Delete delete)) {
      upserted.add(change.relation().stored());
    } else if (upserted.contains(change.relation().stored())) {
      // As in Phoenix, deleting by key also removes a row that still waits, which no read sees.
      delete.namedKeys(execution).forEach(unseen::add);
    }
    int first = records.size();
    Packer record = new Packer();
    while (source.next()) {
      execution.tick();
      change.record(source, execution, record.clear().count(position));
      add(record, change);
      if (!unseen.isEmpty()) {
        unseen.remove(Bytes.wrap(source.get(0).toBytes()));
      }
    }
    long count = (long) records.size() - first;
    unseen.forEach(key -> add(record.clear().count(position).bytes(key), change));
    return count;
  }

  private void add(Packer record, WritePlan change) {
    records.add(record);
    largestRowBytes = Math.max(largestRowBytes, record.size());
    Unpacker fields = new Unpacker(record.array());
    fields.count();
    // The key counts in each cell, in the marker, and at both ends of a read of the row.
    weightBytes +=
        record.size() + (OVERHEAD_BYTES + (long) fields.count()) * (change.cells().size() + 4);
    for (ColumnDef cell : change.cells()) {
      weightBytes += cell.family().length() + cell.qualifier().length();
    }
  }

  /** Returns the tables and views that the rows are of, some more than once. */
  public Stream<Relation> relations() {
    return changes.stream().map(WritePlan::relation);
  }

  private int remember(WritePlan change) {
    if (changes.size() == MAX_PLANS) {
      throw SqlError.LIMIT.exception(
          "A commit may have at most %d different statements. Commit now, or prepare one"
              + " statement.",
          MAX_PLANS);
    }
    changes.add(change);
    return changes.size() - 1;
  }

  /** Writes the only row, which needs no transaction. */
  public void writeAlone(Database database, Execution.Watch watch) {
    PageMemory.Account room = roomForRows(watch);
    try (room) {
      RowChange change = change(records.get(voided.nextClearBit(0), new Unpacker()));
      change.writeAlone(database.table(change.relation().stored()), watch);
    }
  }

  /** Writes the rows that came after a mark. Changes of one row keep their order. */
  public void writeTo(Transaction transaction, Mark after, Execution.Watch watch) {
    TransactionWriter writer = new TransactionWriter(transaction);
    PageMemory.Account room = roomForRows(watch);
    try (room) {
      if (isLarge()) {
        inKeyOrder(after, watch, writer);
      } else {
        inTurn(after, watch, record -> writer.add(change(record)));
      }
      writer.flush();
    }
  }

  private PageMemory.Account roomForRows(Execution.Watch watch) {
    return Execution.roomToWrite(memory, largestRowBytes, watch);
  }

  private RowChange change(Unpacker record) {
    return changes.get(record.count()).change(record.bytes(), record).at(timestamp);
  }

  private void inTurn(Mark after, Execution.Watch watch, Consumer<Unpacker> action) {
    Unpacker reader = new Unpacker();
    long passed = 0;
    for (int i = voided.nextClearBit(after.records);
        i < records.size();
        i = voided.nextClearBit(i + 1)) {
      if (passed++ % ROWS_PER_CHECK == 0) {
        watch.check();
      }
      action.accept(records.get(i, reader));
    }
  }

  private void inKeyOrder(Mark after, Execution.Watch watch, TransactionWriter writer) {
    Map<TableName, Integer> tables = new HashMap<>();
    relations()
        .map(Relation::stored)
        .distinct()
        .sorted()
        .forEach(table -> tables.put(table, tables.size()));
    try (Workspace sorting = new Workspace(memory);
        RecordSorter sorter = new RecordSorter(sorting)) {
      Packer entry = new Packer();
      inTurn(
          after,
          watch,
          record -> {
            int start = record.position();
            int length = record.remaining();
            int table = requireNonNull(tables.get(changes.get(record.count()).relation().stored()));
            int keyLength = entry.clear().fixed(table, Integer.BYTES).raw(record.bytes()).size();
            sorter.add(entry.raw(record.array(), start, length), keyLength);
          });
      long passed = 0;
      RowChange previous = null;
      for (RecordSorter.Sorted sorted = sorter.sorted(); sorted.next(); ) {
        if (passed++ % ROWS_PER_CHECK == 0) {
          watch.check();
        }
        if (previous != null && sorted.isNewKey()) {
          writer.add(previous);
        } else if (previous != null) {
          writer.addBeforeMoreOfRow(previous);
        }
        previous = change(sorted.payload());
      }
      Optional.ofNullable(previous).ifPresent(writer::add);
    }
  }

  @Override
  public void close() {
    workspace.close();
  }
}
