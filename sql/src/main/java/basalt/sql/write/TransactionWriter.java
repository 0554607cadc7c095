package basalt.sql.write;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Table;
import basalt.api.Transaction;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Writes changes to a transaction, in order. It reads the rows that merges need several at a time.
 */
final class TransactionWriter {
  private static final int MAX_HELD_ROWS = 256;
  private static final long MAX_HELD_BYTES = 1 << 20;

  private final Transaction transaction;

  /** Merges, all of one table and of different rows, that wait for those rows to be read. */
  private final Map<Bytes, RowChange> held = new LinkedHashMap<>();

  private long heldBytes;
  private @Nullable Table table;

  TransactionWriter(Transaction transaction) {
    this.transaction = transaction;
  }

  void add(RowChange change) {
    if (table == null || !table.name().equals(change.relation().stored())) {
      flush();
      table = transaction.table(change.relation().stored());
    }
    if (change.merge() == null) {
      flush();
      table.write(change.write());
      return;
    }
    if (held.size() == MAX_HELD_ROWS
        || heldBytes > MAX_HELD_BYTES
        || held.containsKey(change.key())) {
      flush();
    }
    held.put(change.key(), change);
    heldBytes += change.write().sizeBytes();
  }

  /** A transaction cannot come back to a row that it has sent, and sends none under a savepoint. */
  void addBeforeMoreOfRow(RowChange change) {
    flush();
    Transaction.Savepoint holding = transaction.savepoint();
    try (holding) {
      add(change);
      flush();
    }
  }

  void flush() {
    if (held.isEmpty()) {
      return;
    }
    Table target = requireNonNull(table);
    try (RowScanner found = target.getEach(held.keySet().stream().map(Get::of).toList())) {
      Iterator<Row> rows = found.iterator();
      for (RowChange change : held.values()) {
        Row row = rows.next();
        (row.isEmpty() ? Optional.of(change.write()) : requireNonNull(change.merge()).over(row))
            .ifPresent(target::write);
      }
    }
    held.clear();
    heldBytes = 0;
  }
}
