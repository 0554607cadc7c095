package basalt.client;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.ReadColumns;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The keys that a transaction has read in one table and its indexes. Too many are replaced by one
 * range around them, which can only make a conflict more likely. One thread at a time.
 */
final class ReadSet {
  private static final int MAX_BYTES = 1 << 20;

  /** A scan's range, which counts only as far as the caller has got. */
  static final class Read {
    private static final KeyRange NOTHING = new KeyRange(Bytes.of("0"), Bytes.of("0"));

    private final KeyRange range;
    private volatile KeyRange covered = NOTHING;

    Read(KeyRange range) {
      this.range = range;
    }

    void cover(KeyRange soFar) {
      covered = soFar;
    }
  }

  private record Index(long id, boolean isLocal) {}

  private final Set<KeyRange> ranges = new LinkedHashSet<>();
  private final List<Read> scans = new ArrayList<>();
  private final Map<Index, List<Read>> indexScans = new LinkedHashMap<>();
  private final ReadColumns.Builder columns = new ReadColumns.Builder();
  private long sizeBytes;

  long sizeBytes() {
    return sizeBytes;
  }

  ReadColumns columns() {
    return columns.build();
  }

  void add(KeyRange range, Selection selection) {
    columns.add(selection);
    if (!range.isEmpty() && ranges.add(range)) {
      grow(range);
    }
  }

  void add(Read scan, Selection selection) {
    columns.add(selection);
    scans.add(scan);
    grow(scan.range);
  }

  void add(long index, boolean isLocal, Read scan) {
    columns.add(Selection.ALL);
    indexScans.computeIfAbsent(new Index(index, isLocal), absent -> new ArrayList<>()).add(scan);
    grow(scan.range);
  }

  /** Returns whether a row was read by itself, and forgets that. */
  boolean remove(KeyRange row) {
    boolean wasRead = !ranges.isEmpty() && ranges.remove(row);
    sizeBytes -= wasRead ? sizeOf(row) : 0;
    return wasRead;
  }

  private void grow(KeyRange range) {
    sizeBytes += sizeOf(range);
    if (sizeBytes > MAX_BYTES) {
      ranges.forEach(one -> scans.add(new Read(one)));
      ranges.clear();
      sizeBytes = 0;
      join(scans);
      indexScans.values().forEach(this::join);
    }
  }

  private void join(List<Read> reads) {
    Optional<Read> all =
        reads.stream()
            .map(read -> read.range)
            .filter(range -> !range.isEmpty())
            .reduce(KeyRange::hull)
            .map(Read::new);
    reads.clear();
    all.ifPresent(
        read -> {
          read.cover(read.range);
          reads.add(read);
        });
  }

  private static long sizeOf(KeyRange range) {
    return PendingRows.OVERHEAD_BYTES + (long) range.start().length() + range.end().length();
  }

  List<KeyRange> ofRows() {
    return Stream.concat(ranges.stream(), covered(scans)).toList();
  }

  List<CommitRequest.IndexRead> ofIndexes() {
    List<CommitRequest.IndexRead> all = new ArrayList<>();
    indexScans.forEach(
        (index, reads) ->
            covered(reads)
                .forEach(
                    keys -> all.add(new CommitRequest.IndexRead(index.id, index.isLocal, keys))));
    return all;
  }

  private static Stream<KeyRange> covered(List<Read> reads) {
    return reads.stream().map(read -> read.covered).filter(range -> !range.isEmpty()).distinct();
  }
}
