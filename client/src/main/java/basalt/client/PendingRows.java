package basalt.client;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Durability;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.transaction.RowWrites;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a transaction has written in one table, and not yet sent. One thread at a time. */
final class PendingRows {
  /** About what a range, a mutation or a cell takes in a commit, beside its bytes. */
  static final int OVERHEAD_BYTES = 32;

  private record Version(Bytes family, Bytes qualifier, long timestamp) {
    static Version of(Cell cell) {
      return new Version(cell.family(), cell.qualifier(), cell.timestamp());
    }
  }

  /** A put takes effect after all deletes, so a delete drops the puts that it would have hidden. */
  private static final class RowChange {
    final Set<Mutation> deletes = new LinkedHashSet<>(0);
    final Map<Version, Cell> puts = new LinkedHashMap<>();

    /** The last put, whose attributes the observers get. */
    @Nullable Mutation lastPut;

    void addTo(List<Mutation> mutations) {
      mutations.addAll(deletes);
      if (lastPut != null && !puts.isEmpty()) {
        mutations.add(
            new Mutation(
                Mutation.Kind.PUT,
                lastPut.row(),
                List.copyOf(puts.values()),
                Cell.LATEST,
                Durability.USE_DEFAULT,
                Mutation.FOREVER,
                TimeRange.ALL,
                lastPut.attributes()));
      }
    }
  }

  private final NavigableMap<Bytes, RowChange> rows = new TreeMap<>();
  private final UndoLog undo;
  private final Consumer<Bytes> onChange;
  private long sizeBytes;

  /** The listener is told of each row that changes. */
  PendingRows(UndoLog undo, Consumer<Bytes> onChange) {
    this.undo = undo;
    this.onChange = onChange;
  }

  long sizeBytes() {
    return sizeBytes;
  }

  NavigableSet<Bytes> keys() {
    return rows.navigableKeySet();
  }

  /** Takes a put, or a delete that names its versions. */
  void add(Mutation mutation) {
    Bytes key = mutation.row();
    long sizeBefore = sizeBytes;
    RowChange known = rows.get(key);
    RowChange row = known != null ? known : new RowChange();
    Mutation putBefore = row.lastPut;
    undo.add(
        () -> {
          sizeBytes = sizeBefore;
          row.lastPut = putBefore;
          rows.compute(key, (same, changed) -> known);
          onChange.accept(key);
        },
        OVERHEAD_BYTES);
    if (known == null) {
      rows.put(key, row);
      sizeBytes += OVERHEAD_BYTES + key.length();
    }
    if (mutation.kind() == Mutation.Kind.DELETE) {
      addDelete(row, mutation);
    } else {
      row.lastPut = mutation;
      for (Cell cell : mutation.cells()) {
        set(
            row,
            Version.of(cell),
            mutation.ttlMillis() == Mutation.FOREVER ? cell : cell.withTtl(mutation.ttlMillis()));
      }
    }
    onChange.accept(key);
  }

  private void addDelete(RowChange row, Mutation delete) {
    row.puts.values().stream()
        .filter(put -> put.timestamp() == Cell.LATEST && hides(delete, put))
        .toList()
        .forEach(put -> set(row, Version.of(put), null));
    if (row.deletes.add(delete)) {
      sizeBytes += RoutedTable.sizeOf(Write.of(delete));
      undo.add(() -> row.deletes.remove(delete), 0);
    }
  }

  /** Returns whether it replaces a cell. */
  private boolean set(RowChange row, Version version, @Nullable Cell cell) {
    Cell old = cell == null ? row.puts.remove(version) : row.puts.put(version, cell);
    sizeBytes += sizeOf(cell) - sizeOf(old);
    undo.add(() -> row.puts.compute(version, (same, changed) -> old), sizeOf(old));
    return old != null;
  }

  private static long sizeOf(@Nullable Cell cell) {
    return cell == null
        ? 0
        : OVERHEAD_BYTES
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

  /** Drops the newest put of a column, and returns whether it had one. */
  boolean takeBack(Cell column) {
    RowChange row = rows.get(column.row());
    long sizeBefore = sizeBytes;
    undo.add(
        () -> {
          sizeBytes = sizeBefore;
          onChange.accept(column.row());
        },
        OVERHEAD_BYTES);
    onChange.accept(column.row());
    return row != null
        && set(row, new Version(column.family(), column.qualifier(), Cell.LATEST), null);
  }

  boolean hasWrites() {
    return rows.values().stream().anyMatch(row -> !row.deletes.isEmpty() || !row.puts.isEmpty());
  }

  RowWrites within(KeyRange range) {
    if (rows.isEmpty() || range.isEmpty()) {
      return RowWrites.NONE;
    }
    List<Mutation> mutations = new ArrayList<>();
    (range.end().isEmpty() ? rows.tailMap(range.start()) : rows.subMap(range.start(), range.end()))
        .values()
        .forEach(row -> row.addTo(mutations));
    return new RowWrites(mutations);
  }

  /** Takes out all rows but the last, to which more may be written. */
  RowWrites removeAllButLast() {
    if (rows.size() < 2) {
      return RowWrites.NONE;
    }
    Bytes last = rows.lastKey();
    RowWrites earlier = within(new KeyRange(Bytes.EMPTY, last));
    RowWrites kept = within(KeyRange.ofRow(last));
    rows.clear();
    sizeBytes = 0;
    kept.mutations().forEach(this::add);
    return earlier;
  }
}
