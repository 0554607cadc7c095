package basalt.sql.write;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.TableName;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.exec.Execution;
import basalt.sql.exec.Rows;
import basalt.sql.spill.Records;
import basalt.sql.spill.StatementMemory;
import basalt.sql.spill.Workspace;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Unpacker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The rows that a session has changed and not yet written. They go to the disk if they are many.
 */
public final class Uncommitted implements AutoCloseable {
  /** Each is kept in memory until the commit. */
  private static final int MAX_PLANS = 200_000;

  private static final int ROWS_PER_CHECK = 1024;

  private final Workspace workspace;
  private final Records records;
  private final List<WritePlan> changes = new ArrayList<>();
  private final IdentityHashMap<WritePlan, Integer> positions = new IdentityHashMap<>(2);
  private final Set<TableName> upserted = new HashSet<>();

  /** The records of statements that failed. */
  private final BitSet voided = new BitSet();

  private int largestRowBytes;

  public Uncommitted(StatementMemory memory) {
    workspace = new Workspace(memory);
    records = new Records(workspace);
  }

  public int rows() {
    return records.size() - voided.cardinality();
  }

  /** Takes all the rows of a statement, or if it fails none. Returns how many. */
  public long add(WritePlan change, Rows source, Execution execution) {
    int position = positions.computeIfAbsent(change, this::remember);
    Set<Bytes> unseen = new HashSet<>();
    if (!(change instanceof Delete delete)) {
      upserted.add(change.relation().stored());
    } else if (upserted.contains(change.relation().stored())) {
      // As in Phoenix, deleting by key also removes a row that still waits, which no read sees.
      delete.namedKeys(execution).forEach(unseen::add);
    }
    int first = records.size();
    Packer record = new Packer();
    boolean isWhole = false;
    try {
      while (source.next()) {
        execution.tick();
        change.record(source, execution, record.clear().count(position));
        records.add(record);
        largestRowBytes = Math.max(largestRowBytes, record.size());
        if (!unseen.isEmpty()) {
          unseen.remove(Bytes.wrap(source.get(0).toBytes()));
        }
      }
      long count = (long) records.size() - first;
      unseen.forEach(key -> records.add(record.clear().count(position).bytes(key)));
      isWhole = true;
      return count;
    } finally {
      voided.set(first, records.size(), !isWhole);
    }
  }

  public int largestRowBytes() {
    return largestRowBytes;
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

  /** Writes the rows in order. If that fails, some may have been written. */
  public void commit(Database database, SqlCatalog catalog, Execution.Watch watch) {
    changes.forEach(change -> catalog.requireSameTable(change.relation()));
    watch.check();
    Unpacker reader = new Unpacker();
    try (CommitWrites outbox = new CommitWrites(database, watch, rows() == 1)) {
      for (int i = voided.nextClearBit(0); i < records.size(); i = voided.nextClearBit(i + 1)) {
        if (i % ROWS_PER_CHECK == 0) {
          watch.check();
        }
        changes.get(records.get(i, reader).count()).apply(reader, outbox);
      }
    } catch (BasaltException | SqlFailure e) {
      SqlFailure failure = SqlFailure.from(e);
      throw rows() == 1
          ? failure
          : new SqlFailure(
              failure.error(),
              "%s Some of the commit's %d rows may have been written."
                  .formatted(failure.getMessage(), rows()),
              e);
    }
  }

  @Override
  public void close() {
    workspace.close();
  }
}
