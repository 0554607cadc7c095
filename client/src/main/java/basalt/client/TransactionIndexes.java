package basalt.client;

import basalt.api.Bytes;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.RowScanner;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.index.EntryFormat;
import basalt.client.index.IndexSnapshot;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A transaction's view of the indexes of one table. */
record TransactionIndexes(BufferedTransaction transaction, Table table) implements IndexSnapshot {
  @Override
  public long snapshot() {
    return transaction.snapshot();
  }

  @Override
  public Consumer<KeyRange> startRead(long index, boolean isLocal, KeyRange keys) {
    ReadSet.Read read = new ReadSet.Read(keys);
    transaction.note(table.name(), reads -> reads.add(index, isLocal, read));
    return covered -> {
      transaction.noteUse();
      read.cover(covered);
    };
  }

  @Override
  public NavigableSet<Bytes> ownKeys(long index, EntryFormat format, KeyRange keys) {
    synchronized (transaction) {
      Footprint.OwnEntries own = footprint().entriesIn(index);
      if (!own.changedRows().isEmpty()) {
        Selection.Builder columns = Selection.builder();
        format
            .schema()
            .indexedColumns()
            .forEach(one -> columns.column(one.family(), one.qualifier()));
        Selection selection = columns.build();
        try (RowScanner rows =
            table.getEach(
                own.changedRows().stream().map(row -> new Get(row, selection)).toList())) {
          rows.forEach(row -> Optional.ofNullable(format.key(row)).ifPresent(own.keys()::add));
        }
        own.changedRows().clear();
      }
      return own.keys().tailSet(keys.start()).stream()
          .takeWhile(keys::endsAfter)
          .collect(Collectors.toCollection(TreeSet::new));
    }
  }

  @Override
  public boolean hasWritten(Bytes row) {
    synchronized (transaction) {
      return footprint().rows().keys().contains(row);
    }
  }

  private Footprint footprint() {
    return transaction.footprintOf(table.name(), KeyRange.ALL);
  }
}
