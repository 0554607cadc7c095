package basalt.transfer.text;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.transfer.DeletedCells;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads every version in a range, and what families with KEEP_DELETED_CELLS keep besides. */
record StoredRows(Table table, TableSchema schema, KeyRange range) {
  /** Takes a row, or a part of one. */
  interface Sink {
    void add(Row part) throws IOException;
  }

  /** A row comes in several parts only if it has more than so many bytes. */
  void sendTo(Sink sink, long partBytes) throws IOException {
    Selection.Builder visible = Selection.builder().versions(Integer.MAX_VALUE).cacheBlocks(false);
    Selection.Builder raw =
        Selection.builder().versions(Integer.MAX_VALUE).cacheBlocks(false).raw(true);
    Set<Bytes> keeping = new HashSet<>();
    for (FamilySchema family : schema.families()) {
      if (family.keepDeleted() != FamilySchema.KeepDeleted.FALSE) {
        keeping.add(family.name());
        raw.family(family.name());
      }
    }
    try (RowScanner shown = table.scanInParts(Scan.of(range).select(visible.build()));
        RowScanner all =
            keeping.isEmpty()
                ? table.getEach(List.of())
                : table.scanInParts(Scan.of(range).select(raw.build()))) {
      Parts puts = new Parts(shown.iterator());
      Parts history = new Parts(all.iterator());
      Gathering out = new Gathering(sink, partBytes);
      for (Bytes key = first(puts, history); key != null; key = first(puts, history)) {
        DeletedCells deleted = new DeletedCells();
        while (key.equals(puts.key())) {
          for (Cell cell : puts.take()) {
            out.add(cell);
            if (keeping.contains(cell.family())) {
              deleted.addVisible(cell);
            }
          }
        }
        while (key.equals(history.key())) {
          for (Cell cell : history.take()) {
            Optional<Cell> kept = deleted.take(cell);
            if (kept.isPresent()) {
              out.add(kept.get());
            }
          }
        }
        out.flush();
      }
    }
  }

  private static @Nullable Bytes first(Parts one, Parts other) {
    Bytes left = one.key();
    Bytes right = other.key();
    return left == null || (right != null && right.compareTo(left) < 0) ? right : left;
  }

  /** The parts of a scan, with a look at the next. */
  private static final class Parts {
    private final Iterator<Row> rest;
    private @Nullable Row next;

    Parts(Iterator<Row> rest) {
      this.rest = rest;
    }

    @Nullable Bytes key() {
      next = next == null && rest.hasNext() ? rest.next() : next;
      return next == null ? null : next.key();
    }

    List<Cell> take() {
      List<Cell> cells = requireNonNull(next).cells();
      next = null;
      return cells;
    }
  }

  /** Collects the cells of one row into parts. */
  private static final class Gathering {
    private final Sink sink;
    private final long partBytes;
    private final List<Cell> cells = new ArrayList<>();
    private long bytes;

    Gathering(Sink sink, long partBytes) {
      this.sink = sink;
      this.partBytes = partBytes;
    }

    void add(Cell cell) throws IOException {
      cells.add(cell);
      bytes += cell.heapBytes();
      if (bytes > partBytes) {
        flush();
      }
    }

    void flush() throws IOException {
      if (!cells.isEmpty()) {
        cells.sort(Cell.ORDER_IN_ROW);
        sink.add(new Row(cells.get(0).row(), cells));
        cells.clear();
        bytes = 0;
      }
    }
  }
}
