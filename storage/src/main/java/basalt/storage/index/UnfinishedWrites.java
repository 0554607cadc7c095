package basalt.storage.index;

import basalt.api.Bytes;
import basalt.runtime.Clock;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * The rows of a region that have a write between its first and second step: its entries may have
 * been prepared, but it has not been stored. Such a row's entries must not be settled. Nothing ever
 * waits for this, so it cannot deadlock. Safe for many threads.
 */
public final class UnfinishedWrites {
  /** No write takes this long. One that was dropped halfway must not hold its rows for ever. */
  private static final long MAX_NANOS = TimeUnit.MINUTES.toNanos(2);

  static final class RowWrites {
    final IndexedRow row;
    final Set<Bytes> suspects = new HashSet<>();
    int writes;
    long begunNanos;

    RowWrites(IndexedRow row) {
      this.row = row;
    }
  }

  private final Map<IndexedRow, RowWrites> byRow = new HashMap<>();
  private final Consumer<UnsettledKeys> onFinish;

  private final Clock clock;

  /** The consumer gets what was put off while a row was being written. */
  public UnfinishedWrites(Clock clock, Consumer<UnsettledKeys> onFinish) {
    this.clock = clock;
    this.onFinish = onFinish;
  }

  synchronized RowWrites begin(IndexedRow row) {
    RowWrites rowWrites = byRow.computeIfAbsent(row, RowWrites::new);
    rowWrites.writes++;
    rowWrites.begunNanos = clock.nanos();
    return rowWrites;
  }

  @SuppressWarnings("ReferenceEquality") // Later writes of the row have another object.
  synchronized boolean isUnderWay(RowWrites rowWrites) {
    return byRow.get(rowWrites.row) == rowWrites;
  }

  synchronized void finish(RowWrites rowWrites) {
    if (--rowWrites.writes == 0
        && byRow.remove(rowWrites.row, rowWrites)
        && !rowWrites.suspects.isEmpty()) {
      onFinish.accept(new UnsettledKeys(rowWrites.row, List.copyOf(rowWrites.suspects)));
    }
  }

  /** Returns whether the row is being written, and if so keeps the keys until that is over. */
  public synchronized boolean putOff(IndexedRow row, Collection<Bytes> keys) {
    RowWrites rowWrites = byRow.get(row);
    if (rowWrites != null && rowWrites.suspects.size() < Preparation.MAX_SUSPECTS) {
      rowWrites.suspects.addAll(keys);
    }
    return rowWrites != null;
  }

  public synchronized boolean has(IndexedRow row) {
    return byRow.containsKey(row);
  }

  public synchronized void dropAbandoned() {
    long nowNanos = clock.nanos();
    byRow.values().removeIf(rowWrites -> nowNanos - rowWrites.begunNanos > MAX_NANOS);
  }
}
