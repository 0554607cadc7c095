package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellType;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.runtime.Clock;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Finds out when a table's copy has all that was written to the source before now. It deletes a
 * cell that does not exist in each region, and waits for those markers: a server ships its log in
 * order, and no ordinary read shows a marker. Safe for many threads.
 */
final class ArrivalProbe {
  private static final Bytes NAME = Bytes.of("\0basalt migrate");

  /** Each probe's markers have a timestamp of their own. */
  private final AtomicLong lastTimestamp = new AtomicLong();

  private final Table source;
  private final Table copy;
  private final Bytes family;

  ArrivalProbe(Table source, Table copy, Bytes family) {
    this.source = source;
    this.copy = copy;
    this.family = family;
  }

  /** Markers that are on their way. */
  interface Sent {
    void await(Patience patience);
  }

  Sent send(KeyRange keys) {
    long timestamp = lastTimestamp.updateAndGet(last -> Math.max(last + 1, Clock.SYSTEM.millis()));
    List<Bytes> rows = List.of();
    // Writing brings splits to light.
    for (List<Bytes> known = rowsIn(keys); !known.equals(rows); known = rowsIn(keys)) {
      rows = known;
      write(rows, timestamp);
    }
    List<Bytes> written = rows;
    return patience -> await(written, timestamp, patience);
  }

  private void await(List<Bytes> rows, long timestamp, Patience patience) {
    for (Bytes row : rows) {
      while (!hasArrived(row, timestamp)) {
        if (patience.pause()) {
          // A compaction may have dropped it.
          write(List.of(row), timestamp);
        }
      }
    }
  }

  /** Returns a key in each region: if there is room, one that no wide row is likely to have. */
  private List<Bytes> rowsIn(KeyRange keys) {
    return source.shards(keys).stream()
        .map(
            shard -> {
              Bytes start = shard.range().start();
              Bytes unused = start.concat(NAME);
              return shard.range().contains(unused)
                  ? unused
                  : start.isEmpty() ? start.successor() : start;
            })
        .toList();
  }

  private void write(List<Bytes> rows, long timestamp) {
    source
        .writeAll(
            rows.stream()
                .map(
                    row ->
                        Mutation.delete(row)
                            .at(timestamp)
                            .marker(CellType.DELETE_VERSION, family, NAME))
                .map(delete -> Write.of(delete.build()))
                .toList())
        .forEach(BasaltException::await);
  }

  private boolean hasArrived(Bytes row, long timestamp) {
    Selection markers =
        Selection.builder()
            .family(family)
            .raw(true)
            .versions(Integer.MAX_VALUE)
            .timeRange(new TimeRange(timestamp, timestamp + 1))
            .build();
    try (RowScanner parts =
        copy.scanInParts(Scan.of(new KeyRange(row, row.successor())).select(markers))) {
      return parts.stream()
          .flatMap(part -> part.cells().stream())
          .anyMatch(cell -> cell.qualifier().equals(NAME) && cell.timestamp() == timestamp);
    }
  }
}
