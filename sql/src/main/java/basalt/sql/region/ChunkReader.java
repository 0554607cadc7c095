package basalt.sql.region;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.extension.CellReader;
import basalt.api.extension.KeptRows;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.value.Value;
import basalt.sql.vector.Vector;
import basalt.sql.vector.VectorBuilder;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decodes some columns of stored rows into one {@link Chunk}. */
final class ChunkReader {
  private final List<ColumnDef> keyFields;
  private final List<ColumnDef> wanted;
  private final StoredRow row;
  private final VectorBuilder keys = new VectorBuilder();
  private final VectorBuilder[] columns;
  private long bytes;

  ChunkReader(List<ColumnDef> keyFields, List<ColumnDef> wanted) {
    this.keyFields = keyFields;
    this.wanted = wanted;
    List<ColumnDef> all = Stream.concat(wanted.stream(), keyFields.stream()).distinct().toList();
    BitSet needed = new BitSet();
    needed.set(0, wanted.size());
    row = new StoredRow(all, new KeyLayout(keyFields), needed);
    columns =
        Stream.generate(VectorBuilder::new).limit(wanted.size()).toArray(VectorBuilder[]::new);
  }

  /** Reads the start of a range, and returns a chunk for as much of it as the limits allow. */
  Chunk read(KeptRows source, KeyRange range, int maxRows, long maxBytes) {
    try (CellReader reader = open(source, range)) {
      while (row.read(reader)) {
        if (keys.size() == maxRows) {
          return finish(new KeyRange(range.start(), Bytes.wrap(row.key().toBytes())));
        }
        add();
        if (bytes > maxBytes) {
          return finish(new KeyRange(range.start(), Bytes.wrap(row.key().toBytes()).successor()));
        }
      }
    }
    return finish(range);
  }

  /** Reads the row of each key, or if there is none the next. Returns null past the limit. */
  @Nullable Chunk read(KeptRows source, List<Bytes> sought, long maxBytes) {
    try (CellReader reader =
        open(source, new KeyRange(sought.get(0), sought.get(sought.size() - 1).successor()))) {
      Bytes last = Bytes.EMPTY;
      for (Bytes key : sought) {
        if (key.compareTo(last) > 0) {
          reader.skipTo(key);
          if (!row.read(reader)) {
            break;
          }
          add();
          if (bytes > maxBytes) {
            return null;
          }
          last = Bytes.wrap(row.key().toBytes());
        }
      }
    }
    return finish(source.range());
  }

  private CellReader open(KeptRows source, KeyRange range) {
    CellReader reader = source.read(range);
    reader.wantOnly(StoredRow.familiesOf(wanted));
    return reader;
  }

  private void add() {
    keys.add(row.key());
    bytes += row.key().length;
    for (int i = 0; i < columns.length; i++) {
      Value value = row.get(i);
      long before = columns[i].variableBytes();
      bytes += Long.BYTES + columns[i].add(value).variableBytes() - before;
    }
  }

  private Chunk finish(KeyRange range) {
    Map<ColumnDef, Vector> built = new HashMap<>();
    for (int i = 0; i < columns.length; i++) {
      built.put(wanted.get(i), columns[i].build());
    }
    return new Chunk(range, keys.build(), keyFields, built);
  }
}
