package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Table;
import basalt.runtime.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Compares a range of a table with its copy while the source is written and replicated. A row that
 * seems to differ is read again: in the source, in the copy once that has caught up, and in the
 * source once more. A column that stood still meanwhile must be the same in both. One that was
 * changed and changed back could look like a difference, so only what shows twice running is one.
 */
final class LiveComparison {
  static final String MENDED = "rows mended";
  static final String BUSY = "rows with columns that kept changing";

  private static final int MAX_SUSPECTS = 4096;
  private static final long ROUND_BYTES = 4 << 20;
  private static final int ROUNDS_OF_BUSY_ROW = 3;
  private static final int MAX_ROUNDS = 12;
  private static final int MAX_MENDS = 3;

  /** The clocks of the two sites need not agree on when a cell expires. */
  private static final long EXPIRY_MARGIN_MILLIS = 5_000;

  private record Suspect(Bytes row, RowDifference last, int rounds, int mends) {
    Suspect after(RowDifference found, int newMends) {
      return new Suspect(row, found, rounds + 1, mends + newMends);
    }
  }

  private final RowComparison tables;
  private final KeyRange keys;
  private final Consumer<KeyRange> catchUp;
  private final Optional<RowMender> mender;
  private final Deque<Suspect> suspects = new ArrayDeque<>();
  private final Counts counts = new Counts();

  /** Takes what waits until each site has the other's earlier writes to a range. For one use. */
  LiveComparison(
      RowComparison tables, KeyRange keys, Consumer<KeyRange> catchUp, Optional<RowMender> mender) {
    this.tables = tables;
    this.keys = keys;
    this.catchUp = catchUp;
    this.mender = mender;
  }

  /** Throws CONSTRAINT_VIOLATED at a difference that it may not or cannot mend. */
  Counts verify(RowListener listener) {
    Counts compared =
        tables.compare(
            keys,
            (row, flush) -> listener.startsRow(row, this::settle),
            (row, ofSource, ofCopy) -> {
              suspects.add(new Suspect(row, RowDifference.NONE, 0, 0));
              if (suspects.size() >= MAX_SUSPECTS) {
                settle();
              }
            });
    settle();
    return compared.addAll(counts);
  }

  private void settle() {
    while (!suspects.isEmpty()) {
      round();
    }
  }

  private void round() {
    long readMillis = Clock.SYSTEM.millis();
    List<Row> before = read(tables.source(), suspects.size());
    catchUp.accept(keys);
    List<Row> copies = read(tables.target(), before.size());
    List<Row> after = read(tables.source(), copies.size());
    long expiryMillis = Clock.SYSTEM.millis() + EXPIRY_MARGIN_MILLIS;
    List<RowMender.Job> jobs = new ArrayList<>();
    for (int i = 0; i < after.size(); i++) {
      judge(
              suspects.remove(),
              lasting(before.get(i), expiryMillis),
              lasting(copies.get(i), expiryMillis),
              lasting(after.get(i), expiryMillis))
          .ifPresent(jobs::add);
    }
    mender.ifPresent(allowed -> allowed.mend(jobs, readMillis));
  }

  private Optional<RowMender.Job> judge(
      Suspect suspect, List<Cell> before, List<Cell> copy, List<Cell> after) {
    RowDifference found = RowDifference.between(before, copy, after);
    RowDifference lasting = found.sharedWith(suspect.last());
    if (copy.equals(before) || copy.equals(after)) {
      counts.add(MENDED, Math.min(1, suspect.mends()));
    } else if (!lasting.isEmpty()) {
      if (mender.isEmpty() || suspect.mends() == MAX_MENDS) {
        throw refusal(lasting);
      }
      suspects.add(suspect.after(found, 1));
      return Optional.of(new RowMender.Job(lasting.remedy(), suspect.mends() > 0));
    } else if (suspect.rounds() + 1 < (found.isEmpty() ? ROUNDS_OF_BUSY_ROW : MAX_ROUNDS)) {
      suspects.add(suspect.after(found, 0));
    } else {
      counts.add(MENDED, Math.min(1, suspect.mends())).add(BUSY, 1);
    }
    return Optional.empty();
  }

  private BasaltException refusal(RowDifference difference) {
    return ErrorCode.CONSTRAINT_VIOLATED.exception(
        "Table %s differs. %s %s",
        tables.target().name(),
        difference.describe(),
        mender.isEmpty()
            ? "If HBase is right, and no client has written to Basalt alone, run this with --mend."
            : "Writing it again did not help. The family's VERSIONS or TTL may differ, or a delete"
                + " marker that HBase has dropped hides the cell. Basalt keeps a replicated marker"
                + " for 30 minutes, or with peers for their retention. Then run this with --mend.");
  }

  private List<Cell> lasting(Row row, long expiryMillis) {
    return row.cells().stream().filter(cell -> !tables.expiresBy(cell, expiryMillis)).toList();
  }

  /** Reads the first suspects: at least one, and no more than fit. */
  private List<Row> read(Table table, int count) {
    List<Get> gets =
        suspects.stream()
            .limit(count)
            .map(one -> new Get(one.row(), TableCopy.EVERY_VERSION))
            .toList();
    List<Row> rows = new ArrayList<>();
    try (RowScanner scanner = table.getEach(gets)) {
      Iterator<Row> found = scanner.iterator();
      for (long bytes = 0; bytes < ROUND_BYTES && found.hasNext(); ) {
        Row row = found.next();
        rows.add(row);
        bytes += row.cells().stream().mapToLong(Cell::heapBytes).sum();
      }
    }
    return rows;
  }
}
