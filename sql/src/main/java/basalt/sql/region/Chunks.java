package basalt.sql.region;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.extension.KeptRows;
import basalt.api.extension.RegionAccess;
import basalt.api.index.IndexSchema;
import basalt.runtime.Heap;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.value.SqlFailure;
import basalt.sql.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives a scan its chunks: from the cache as far as that has them, and otherwise from the rows. */
final class Chunks {
  /** Fewer rows are read as soon as they are found. */
  static final int MIN_KEPT_ROWS = 128;

  /** So that the collector can move a chunk's arrays. */
  private static final long MAX_READ_BYTES = Math.min(2 << 20, Heap.MAX_LASTING_ARRAY_BYTES);

  private static final long MAX_KEPT_BYTES = 8 * MAX_READ_BYTES;

  /** Past this share of its rows, reading a chunk again costs less than seeking each. */
  private static final int CHANGED_PART = 4;

  private final RegionAccess region;
  private final Selection selection;
  private final List<ColumnDef> keyFields;
  private final List<ColumnDef> needed;
  private final List<IndexSchema.Column> cells;

  Chunks(RegionAccess region, Selection selection, Fragment fragment) {
    this.region = region;
    this.selection = selection;
    keyFields = new KeyLayout(fragment.columns()).fields();
    needed = fragment.neededOfTable().stream().distinct().toList();
    cells = StoredRow.cellsOf(needed);
  }

  /**
   * Returns one that has the start of a range. Returns null if these rows must be read one by one:
   * a cell that is not of its type may fail a query only if that gets as far as the cell.
   */
  @Nullable Chunk at(KeyRange range) {
    try (KeptRows source = region.kept(Scan.of(range).select(selection), cells)) {
      if (source == null) {
        return null;
      }
      KeyRange unread = source.range().intersect(range);
      if (source.form() instanceof Chunk kept) {
        if (kept.endOf(range) - kept.firstFrom(range.start())
            < Math.min(kept.size(), MIN_KEPT_ROWS)) {
          return read(source, unread, needed);
        }
        Chunk current = refresh(source, kept);
        if (current != null) {
          return current;
        }
      }
      Chunk chunk = read(source, unread, needed);
      if (chunk.size() >= MIN_KEPT_ROWS && source.hasRoom()) {
        keep(source, chunk.shrunk());
      }
      return chunk;
    } catch (SqlFailure e) {
      return null;
    }
  }

  private Chunk read(KeptRows source, KeyRange range, List<ColumnDef> columns) {
    return new ChunkReader(keyFields, columns).read(source, range, Batch.ROWS, MAX_READ_BYTES);
  }

  private static void keep(KeptRows source, Chunk chunk) {
    source.keep(chunk.range(), chunk, chunk.memoryBytes());
  }

  /**
   * Returns it with the rows that have changed and the columns that it lacks, if that is worth it.
   */
  @SuppressWarnings("ReferenceEquality") // It asks whether a new one was made.
  private @Nullable Chunk refresh(KeptRows source, Chunk kept) {
    List<Bytes> changed = source.changedKeys(kept.size() / CHANGED_PART);
    if (changed == null) {
      return null;
    }
    Chunk chunk = kept.withKeyFields(keyFields);
    chunk = changed.isEmpty() ? chunk : patch(source, chunk, changed);
    chunk = chunk == null ? null : complete(source, chunk);
    if (chunk == null || chunk == kept) {
      return chunk;
    }
    if (chunk.size() > 2 * Batch.ROWS || chunk.memoryBytes() > MAX_KEPT_BYTES) {
      return null;
    }
    keep(source, chunk);
    return chunk;
  }

  private @Nullable Chunk patch(KeptRows source, Chunk chunk, List<Bytes> changed) {
    try {
      Chunk fresh =
          new ChunkReader(keyFields, List.copyOf(chunk.columns().keySet()))
              .read(source, changed, MAX_READ_BYTES);
      return fresh == null ? null : chunk.patched(changed, fresh);
    } catch (SqlFailure e) {
      // The cell may be in a column that this query does not need.
      return null;
    }
  }

  private @Nullable Chunk complete(KeptRows source, Chunk chunk) {
    if (chunk.columns().keySet().containsAll(needed)) {
      return chunk;
    }
    List<ColumnDef> lacking =
        needed.stream().filter(column -> !chunk.columns().containsKey(column)).toList();
    Chunk more =
        new ChunkReader(keyFields, lacking)
            .read(source, chunk.range(), chunk.size(), MAX_READ_BYTES);
    // A row may have expired meanwhile.
    return more.range().equals(chunk.range()) && more.size() == chunk.size()
        ? chunk.beside(more.shrunk())
        : null;
  }
}
