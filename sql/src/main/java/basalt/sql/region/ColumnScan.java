package basalt.sql.region;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.runtime.Clock;
import basalt.sql.exec.Execution;
import basalt.sql.expr.Portable;
import basalt.sql.vector.Batch;
import basalt.sql.vector.Projection;
import basalt.sql.vector.Selections;
import basalt.sql.vector.Vector;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Filters and projects some ranges of a region's rows, a {@link Chunk} at a time. */
final class ColumnScan implements RegionScan {
  /** Where one row may take long, batches start with so many, and grow while they are quick. */
  private static final int FIRST_SLOW_ROWS = 4;

  private static final int MAX_SLOW_ROWS = 512;
  private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  /** A sieve with what it has done so far. */
  private static final class Tried {
    final Fragment.Sieve sieve;
    long tested = 1;
    long passed;

    Tried(Fragment.Sieve sieve) {
      this.sieve = sieve;
    }

    double passedShare() {
      return (double) passed / tested;
    }

    boolean isUseless() {
      return tested > 4 * Batch.ROWS && passedShare() > 0.9;
    }
  }

  private final Fragment fragment;
  private final Chunks chunks;

  /** Those that it has not finished, in order. */
  private final Deque<KeyRange> ranges;

  private final Clock clock;
  private final BooleanSupplier mustStop;
  private final int[] needed;
  private final List<Tried> sieves;
  private final UnaryOperator<Batch> filter;
  private final Projection projection;
  private int mostRows;
  private int rowsAtOnce;
  private Chunk chunk;
  private Batch rows;

  /** What a row of the chunk takes on average in the widest of its needed columns. */
  private long widestBytes;

  private int position;
  private int end;
  private boolean hasStarted;

  private ColumnScan(
      Fragment fragment,
      Chunks chunks,
      Deque<KeyRange> ranges,
      Chunk first,
      Execution execution,
      Clock clock,
      BooleanSupplier mustStop) {
    this.fragment = fragment;
    this.chunks = chunks;
    this.ranges = ranges;
    this.clock = clock;
    this.mustStop = mustStop;
    needed = fragment.neededColumns().stream().toArray();
    sieves =
        fragment.sieves().stream().map(Tried::new).collect(Collectors.toCollection(ArrayList::new));
    filter = Selections.filter(fragment.filter(), execution);
    projection = new Projection(fragment.outputs(), execution);
    boolean mayBeSlow = fragment.contains(Portable::mayBeSlow);
    mostRows = mayBeSlow ? MAX_SLOW_ROWS : 2 * Batch.ROWS;
    rowsAtOnce = mayBeSlow ? FIRST_SLOW_ROWS : mostRows;
    chunk = first;
    rows = enter(ranges.getFirst().start());
  }

  /** Whether a fragment reads every row of its ranges. */
  static boolean suits(Fragment fragment) {
    return !fragment.reversed()
        && fragment.skip().fields().isEmpty()
        && (!fragment.streams() || fragment.limit() == Long.MAX_VALUE);
  }

  /**
   * Returns null if the first rows cannot be had as columns, or are in one of many short ranges.
   */
  static @Nullable RegionScan start(
      Fragment fragment,
      Chunks chunks,
      Deque<KeyRange> ranges,
      Execution execution,
      Clock clock,
      BooleanSupplier mustStop) {
    Chunk first = ranges.isEmpty() ? null : chunks.at(ranges.getFirst());
    return first != null && (ranges.size() == 1 || first.size() >= Chunks.MIN_KEPT_ROWS)
        ? new ColumnScan(fragment, chunks, ranges, first, execution, clock, mustStop)
        : null;
  }

  private Batch enter(Bytes start) {
    position = chunk.firstFrom(start);
    end = chunk.endOf(ranges.getFirst());
    int width = fragment.columns().size();
    @Nullable Vector[] columns = new Vector[width + 1];
    widestBytes = 0;
    for (int column : needed) {
      Vector values =
          column == width
              ? chunk.keys()
              : requireNonNull(chunk.columns().get(fragment.columns().get(column)));
      columns[column] = values;
      widestBytes = Math.max(widestBytes, values.memoryBytes() / Math.max(1, chunk.size()));
    }
    return Batch.of(chunk.size(), columns);
  }

  @Override
  public @Nullable Batch next() {
    while (!hasStarted || !mustStop.getAsBoolean()) {
      hasStarted = true;
      if (position < end) {
        Batch outputs = step();
        if (outputs != null) {
          return outputs;
        }
      } else if (!readChunk()) {
        break;
      }
    }
    return null;
  }

  private boolean readChunk() {
    KeyRange left = unread().orElse(null);
    Chunk next = left == null ? null : chunks.at(left);
    if (left == null || next == null) {
      return false;
    }
    if (!ranges.getFirst().contains(left.start())) {
      ranges.removeFirst();
    }
    chunk = next;
    rows = enter(left.start());
    return true;
  }

  /** Returns what is left of the first range, or else the next. */
  private Optional<KeyRange> unread() {
    Bytes next = position < end ? chunk.keyAt(position) : chunk.range().end();
    KeyRange first = ranges.getFirst();
    return next.isEmpty() || !first.endsAfter(next)
        ? ranges.stream().skip(1).findFirst()
        : Optional.of(new KeyRange(next, first.end()));
  }

  /** Returns null if no row of those that it took has passed. */
  private @Nullable Batch step() {
    int stop = Math.min(end, position + Math.min(rowsAtOnce, projection.maxRows(widestBytes)));
    long startNanos = clock.nanos();
    try {
      Batch passed = filter.apply(sift(rows.slice(position, stop)));
      Batch outputs = passed.size() == 0 ? null : projection.apply(passed);
      position = stop;
      boolean isQuick = mostRows > MAX_SLOW_ROWS || clock.nanos() - startNanos < QUICK_NANOS;
      rowsAtOnce = Math.max(1, Math.min(mostRows, isQuick ? 2 * rowsAtOnce : rowsAtOnce / 2));
      return outputs;
    } catch (Projection.TooLarge e) {
      mostRows = Projection.fewerThan(stop - position);
      rowsAtOnce = mostRows;
      return null;
    }
  }

  /** The sieve that has let the fewest pass goes first. */
  private Batch sift(Batch all) {
    Batch left = all;
    for (int i = 0; i < sieves.size() && left.size() > 0; i++) {
      Tried tried = sieves.get(i);
      tried.tested += left.size();
      left = left.keep(tried.sieve.values().select(left.column(tried.sieve.column())));
      tried.passed += left.size();
    }
    sieves.removeIf(Tried::isUseless);
    sieves.sort(Comparator.comparingDouble(Tried::passedShare));
    return left;
  }

  @Override
  public Optional<KeyRange> remainder(KeyRange asked) {
    return unread().map(left -> new KeyRange(left.start(), asked.end()));
  }
}
