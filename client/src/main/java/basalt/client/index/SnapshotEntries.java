package basalt.client.index;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Table;
import basalt.api.index.EntryFormat;
import basalt.api.index.EntryKeys;
import basalt.api.index.EntryPage;
import basalt.api.index.IndexSchema;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The entries that a transaction sees: the stored ones, and doubtful ones for its own writes. */
final class SnapshotEntries implements EntrySource {
  private final EntrySource stored;
  private final IndexSnapshot transaction;
  private final KeyRange keys;
  private final boolean reversed;
  private final Consumer<KeyRange> cover;

  /** Those that it has yet to pass, in the order of the read. */
  private final NavigableSet<Bytes> ownKeys;

  SnapshotEntries(
      Table table,
      ReadyIndexes.Ready index,
      IndexSnapshot transaction,
      KeyRange keys,
      boolean reversed,
      int limit) {
    IndexSchema schema = index.format().schema();
    long snapshot = transaction.snapshot();
    if (snapshot < index.firstSnapshot()) {
      throw ErrorCode.CONFLICT.exception(
          "Index %s of table %s has been built since the transaction began. Run it again.",
          schema.name(), table.name());
    }
    this.transaction = transaction;
    this.keys = keys;
    this.reversed = reversed;
    cover = transaction.startRead(index.id(), schema.local(), keys);
    NavigableSet<Bytes> ascending = transaction.ownKeys(index.id(), index.format(), keys);
    ownKeys = reversed ? ascending.descendingSet() : ascending;
    EntryPage.Request first = new EntryPage.Request(index.id(), keys, reversed, limit, snapshot);
    stored =
        schema.local()
            ? new PagedEntries(table, KeyRange.ALL, first)
            : new PagedEntries(index.entries(), keys, first);
  }

  @Override
  public List<Map.Entry<Bytes, Bytes>> next(int count) {
    List<Map.Entry<Bytes, Bytes>> page = stored.next(count);
    NavigableMap<Bytes, Bytes> entries = new TreeMap<>(ownKeys.comparator());
    page.forEach(
        one ->
            entries.put(
                one.getKey(),
                transaction.hasWritten(EntryKeys.rowOf(one.getKey()))
                    ? EntryFormat.DOUBTFUL
                    : one.getValue()));
    Set<Bytes> passed = ownKeys;
    if (page.isEmpty()) {
      cover.accept(keys);
    } else {
      Bytes last = entries.lastKey();
      cover.accept(
          reversed ? new KeyRange(last, keys.end()) : new KeyRange(keys.start(), last.successor()));
      passed = ownKeys.headSet(last, true);
    }
    passed.forEach(key -> entries.put(key, EntryFormat.DOUBTFUL));
    passed.clear();
    return List.copyOf(entries.entrySet());
  }

  @Override
  public boolean hasEnded() {
    return stored.hasEnded() && ownKeys.isEmpty();
  }
}
