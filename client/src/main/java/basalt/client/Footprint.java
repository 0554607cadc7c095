package basalt.client;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a transaction has read and written in one table. One thread at a time. */
final class Footprint {
  /** A range that is read. A scan's counts only as far as the caller has got. */
  static final class Read {
    private static final KeyRange NOTHING = new KeyRange(Bytes.of("0"), Bytes.of("0"));

    private final KeyRange range;
    private volatile KeyRange covered = NOTHING;

    Read(KeyRange range) {
      this.range = range;
    }

    KeyRange range() {
      return range;
    }

    void cover(KeyRange soFar) {
      covered = soFar;
    }
  }

  /**
   * The keys that the written rows have, or have had, in one index.
   *
   * @param changedRows those whose keys have yet to be added
   */
  record OwnEntries(NavigableSet<Bytes> keys, Set<Bytes> changedRows) {}

  private record IndexScan(long index, boolean isLocal, Read read) {}

  private final TableName table;
  private final List<Read> scans = new ArrayList<>();
  private final List<IndexScan> indexScans = new ArrayList<>();
  private final Set<KeyRange> ranges = new LinkedHashSet<>();
  private final Map<Long, OwnEntries> ownEntries = new HashMap<>(0);
  private final PendingRows rows;
  private long readBytes;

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

  long sizeBytes() {
    return readBytes + rows.sizeBytes();
  }

  void add(KeyRange range) {
    readBytes += ranges.add(range) ? sizeOf(range) : 0;
  }

  void add(Read scan) {
    scans.add(scan);
    readBytes += sizeOf(scan.range);
  }

  void add(long index, boolean isLocal, Read scan) {
    indexScans.add(new IndexScan(index, isLocal, scan));
    readBytes += sizeOf(scan.range);
  }

  private static long sizeOf(KeyRange range) {
    return PendingRows.OVERHEAD_BYTES + (long) range.start().length() + range.end().length();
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
    List<KeyRange> reads = new ArrayList<>();
    for (Mutation mutation : writes.mutations()) {
      KeyRange row = KeyRange.ofRow(mutation.row());
      if (!ranges.isEmpty() && ranges.remove(row)) {
        reads.add(row);
        readBytes -= sizeOf(row);
      }
    }
    if (!writes.isEmpty()) {
      staged = staged == null ? writes.span() : staged.hull(writes.span());
    }
    return new CommitRequest.Part(table, reads, List.of(), writes, 0, staged != null);
  }

  CommitRequest.Part toPart() {
    RowWrites writes = rows.within(KeyRange.ALL);
    return new CommitRequest.Part(
        table,
        Stream.concat(ranges.stream(), scans.stream().map(scan -> scan.covered).distinct())
            .filter(range -> !range.isEmpty())
            .toList(),
        indexScans.stream()
            .map(one -> new CommitRequest.IndexRead(one.index, one.isLocal, one.read.covered))
            .filter(one -> !one.keys().isEmpty())
            .distinct()
            .toList(),
        writes,
        0,
        staged != null);
  }
}
