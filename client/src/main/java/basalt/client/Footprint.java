package basalt.client;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.TableName;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What a transaction has read and written in one table. One thread at a time. */
final class Footprint {
  /**
   * The keys that the written rows have, or have had, in one index.
   *
   * @param changedRows those whose keys have yet to be added
   */
  record OwnEntries(NavigableSet<Bytes> keys, Set<Bytes> changedRows) {}

  private final TableName table;
  private final ReadSet reads = new ReadSet();
  private final Map<Long, OwnEntries> ownEntries = new HashMap<>(0);
  private final PendingRows rows;

  /** The keys from the first row that has been staged to the last. */
  private @Nullable KeyRange staged;

  Footprint(TableName table, UndoLog undo) {
    this.table = table;
    rows =
        new PendingRows(undo, row -> ownEntries.values().forEach(own -> own.changedRows.add(row)));
  }

  PendingRows rows() {
    return rows;
  }

  ReadSet reads() {
    return reads;
  }

  long sizeBytes() {
    return reads.sizeBytes() + rows.sizeBytes();
  }

  OwnEntries entriesIn(long index) {
    return ownEntries.computeIfAbsent(
        index, absent -> new OwnEntries(new TreeSet<>(), new LinkedHashSet<>(rows.keys())));
  }

  boolean hasStagedAnyOf(KeyRange range) {
    return staged != null && staged.overlaps(range);
  }

  /** Takes out the rows that can be sent ahead, with the reads of those rows. */
  CommitRequest.Part stage() {
    RowWrites writes = rows.removeAllButLast();
    List<KeyRange> read =
        writes.mutations().stream()
            .map(one -> KeyRange.ofRow(one.row()))
            .filter(reads::remove)
            .toList();
    if (!writes.isEmpty()) {
      staged = staged == null ? writes.span() : staged.hull(writes.span());
      // It can no longer read through an index.
      ownEntries.clear();
    }
    return new CommitRequest.Part(
        table, read, reads.columns(), List.of(), writes, 0, staged != null);
  }

  CommitRequest.Part toPart() {
    return new CommitRequest.Part(
        table,
        reads.ofRows(),
        reads.columns(),
        reads.ofIndexes(),
        rows.within(KeyRange.ALL),
        0,
        staged != null);
  }
}
