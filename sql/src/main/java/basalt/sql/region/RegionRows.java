package basalt.sql.region;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.extension.CellReader;
import basalt.api.extension.RegionAccess;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.exec.Rows;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Portable;
import basalt.sql.value.Value;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The rows of one region that pass a fragment's filter, for as long as one call may take. */
final class RegionRows implements Rows {
  private static final int ROWS_PER_CHECK = 256;

  /** A seek costs about as much as reading this many rows. */
  private static final int MISSES_BEFORE_SEEK = 6;

  private final Fragment fragment;
  private final List<KeyRange> ranges;
  private final CellReader reader;
  private final StoredRow row;
  private final Evaluator filter;
  private final BooleanSupplier isLate;
  private final BooleanSupplier isFull;
  private final int rowsPerCheck;
  private int rangesPassed;
  private int rowsUntilCheck;
  private int misses;
  private boolean isExhausted;

  /** Takes ranges in order, of which there is at least one. */
  RegionRows(
      RegionAccess region,
      Selection selection,
      Fragment fragment,
      Environment environment,
      List<KeyRange> ranges,
      BooleanSupplier isLate,
      BooleanSupplier isFull) {
    this.fragment = fragment;
    this.ranges = ranges;
    this.isLate = isLate;
    this.isFull = isFull;
    BitSet needed = fragment.neededColumns();
    row = new StoredRow(fragment.columns(), new KeyLayout(fragment.columns()), needed);
    filter = fragment.filter().compile(environment);
    // One row can take long only in a function or a pattern.
    rowsPerCheck = fragment.contains(Portable::mayBeSlow) ? 4 : ROWS_PER_CHECK;
    rowsUntilCheck = rowsPerCheck;
    KeyRange span = new KeyRange(ranges.get(0).start(), ranges.get(ranges.size() - 1).end());
    List<ColumnDef> used = fragment.neededOfTable();
    reader =
        region.read(
            new Scan(span, fragment.reversed(), selection, Integer.MAX_VALUE),
            StoredRow.cellsOf(used));
    reader.wantOnly(StoredRow.familiesOf(used));
  }

  @Override
  public boolean next() {
    // Any one row may be megabytes.
    if (isFull.getAsBoolean()) {
      return false;
    }
    while (!isExhausted) {
      if (rowsUntilCheck-- == 0) {
        if (isLate.getAsBoolean()) {
          return false;
        }
        rowsUntilCheck = rowsPerCheck;
      }
      if (!row.read(reader)) {
        isExhausted = true;
        break;
      }
      if (ranges.size() > 1 && !isInRange()) {
        continue;
      }
      if (filter.evaluate(row).isTrue()) {
        misses = 0;
        return true;
      }
      if (++misses == MISSES_BEFORE_SEEK && !fragment.skip().fields().isEmpty()) {
        skipAhead();
      }
    }
    return false;
  }

  /** If the row is in a gap between ranges, moves to the next range. */
  private boolean isInRange() {
    boolean reversed = fragment.reversed();
    while (true) {
      KeyRange range = ranges.get(reversed ? ranges.size() - 1 - rangesPassed : rangesPassed);
      boolean isBelow = compareKey(range.start()) < 0;
      boolean isAbove = !range.end().isEmpty() && compareKey(range.end()) >= 0;
      if (reversed ? isBelow : isAbove) {
        rangesPassed++;
      } else if (isBelow || isAbove) {
        reader.skipTo(reversed ? range.end() : range.start());
        return false;
      } else {
        return true;
      }
    }
  }

  private int compareKey(Bytes other) {
    Value key = row.key();
    return Bytes.compare(key.bytes, key.offset, key.length, other.array(), 0, other.length());
  }

  private void skipAhead() {
    KeyRange left = fragment.skip().remaining(row.layout(), row::field, fragment.reversed());
    misses = left == null ? -4 * MISSES_BEFORE_SEEK : MISSES_BEFORE_SEEK / 2;
    if (left != null && left.isEmpty()) {
      isExhausted = true;
    } else if (left != null) {
      reader.skipTo(fragment.reversed() ? left.end() : left.start());
    }
  }

  /** Returns the part of a range that has not been read, if there is any. */
  Optional<KeyRange> remainder(KeyRange range) {
    if (isExhausted) {
      return Optional.empty();
    }
    Bytes last = Bytes.wrap(row.key().toBytes());
    return Optional.of(
        fragment.reversed()
            ? new KeyRange(range.start(), last)
            : new KeyRange(last.successor(), range.end()));
  }

  @Override
  public Value get(int index) {
    return row.get(index);
  }

  /** The reader stays open until the call ends, since the remainder needs its last key. */
  @Override
  public void close() {}
}
