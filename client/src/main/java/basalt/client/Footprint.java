package basalt.client;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.transaction.CommitRequest;
import basalt.api.transaction.RowWrites;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a transaction has read and written in one table. One thread at a time. */
final class Footprint {
  /** About what a range, a mutation or a cell takes in a commit, beside its bytes. */
  private static final int OVERHEAD_BYTES = 32;

  /** A range that is read. A scan's counts only as far as the caller has got. */
  static final class Read {
    private final KeyRange range;
    private volatile KeyRange covered;

    Read(KeyRange range, KeyRange covered) {
      this.range = range;
      this.covered = covered;
    }

    KeyRange range() {
      return range;
    }

    void cover(KeyRange soFar) {
      covered = soFar;
    }
  }

  private record Version(Bytes family, Bytes qualifier, long timestamp) {
    static Version of(Cell cell) {
      return new Version(cell.family(), cell.qualifier(), cell.timestamp());
    }
  }

  /** A put takes effect after all deletes, so a delete drops the puts that it would have hidden. */
  private static final class RowChange {
    final Set<Mutation> deletes = new LinkedHashSet<>();
    final Map<Version, Cell> puts = new LinkedHashMap<>();

    Stream<Mutation> mutations() {
      return Stream.concat(
          deletes.stream(),
          puts.isEmpty()
              ? Stream.of()
              : Stream.of(Mutation.of(Mutation.Kind.PUT, List.copyOf(puts.values()))));
    }
  }

  private final List<Read> scans = new ArrayList<>();
  private final Set<KeyRange> rowsRead = new LinkedHashSet<>();
  private final NavigableMap<Bytes, RowChange> rows = new TreeMap<>();

  /** Returns by how much it has grown. */
  long add(Read read) {
    boolean isNew = read.range.isOneRow() ? rowsRead.add(read.range) : scans.add(read);
    return isNew
        ? OVERHEAD_BYTES + (long) read.range.start().length() + read.range.end().length()
        : 0;
  }

  /** Takes a put, or a delete that names its versions. Returns by how much it has grown. */
  long add(Mutation mutation) {
    RowChange row = rows.computeIfAbsent(mutation.row(), absent -> new RowChange());
    if (mutation.kind() == Mutation.Kind.DELETE) {
      row.puts.values().removeIf(put -> put.timestamp() == Cell.LATEST && hides(mutation, put));
      return row.deletes.add(mutation) ? RoutedTable.sizeOf(Write.of(mutation)) : 0;
    }
    long growth = row.puts.isEmpty() ? OVERHEAD_BYTES + mutation.row().length() : 0;
    for (Cell cell : mutation.cells()) {
      Cell replaced =
          row.puts.put(
              Version.of(cell),
              mutation.ttlMillis() == Mutation.FOREVER ? cell : cell.withTtl(mutation.ttlMillis()));
      growth += sizeOf(cell) - (replaced == null ? 0 : sizeOf(replaced));
    }
    return growth;
  }

  private static long sizeOf(Cell cell) {
    return OVERHEAD_BYTES
        + (long) cell.family().length()
        + cell.qualifier().length()
        + cell.value().length();
  }

  /** Whether a delete that the server stamps covers a put's column. */
  private static boolean hides(Mutation delete, Cell put) {
    return delete.cells().isEmpty()
        ? delete.timestamp() == Cell.LATEST
        : delete.cells().stream()
            .anyMatch(
                marker ->
                    marker.timestamp() == Cell.LATEST
                        && marker.family().equals(put.family())
                        && (marker.type().isFamilyMarker()
                            || marker.qualifier().equals(put.qualifier())));
  }

  boolean takeBack(Cell column) {
    RowChange row = rows.get(column.row());
    return row != null
        && row.puts.remove(new Version(column.family(), column.qualifier(), Cell.LATEST)) != null;
  }

  boolean hasWrites() {
    return rows.values().stream().anyMatch(row -> !row.deletes.isEmpty() || !row.puts.isEmpty());
  }

  RowWrites writesIn(KeyRange range) {
    if (rows.isEmpty() || range.isEmpty()) {
      return RowWrites.NONE;
    }
    Map<Bytes, RowChange> within =
        range.end().isEmpty()
            ? rows.tailMap(range.start())
            : rows.subMap(range.start(), range.end());
    return new RowWrites(within.values().stream().flatMap(RowChange::mutations).toList());
  }

  CommitRequest.Part toPart(TableName table) {
    RowWrites writes = writesIn(KeyRange.ALL);
    return new CommitRequest.Part(
        table,
        Stream.concat(
                rowsRead.stream(),
                scans.stream()
                    .map(scan -> scan.covered)
                    .filter(range -> !range.isEmpty())
                    .distinct())
            .toList(),
        writes,
        writes.mutations().size());
  }
}
