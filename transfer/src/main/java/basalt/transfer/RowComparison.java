package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Table;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.Clock;
import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares all visible versions of two tables, with their TTLs. Safe for many threads. */
record RowComparison(Table source, TableSchema schema, Table target) {
  /** Hears of the first cells of a row that differ. One is null if its table has no more rows. */
  interface Mismatch {
    void in(Bytes row, @Nullable Cell ofSource, @Nullable Cell ofCopy);
  }

  /** Throws CONSTRAINT_VIOLATED at the first cell in the range that differs. */
  Counts verify(KeyRange keys, RowListener listener) {
    return compare(
        keys,
        listener,
        (row, ofSource, ofCopy) -> {
          throw ErrorCode.CONSTRAINT_VIOLATED.exception(
              "The tables differ. The source has %s, and the copy has %s. If the source is being"
                  + " written, stop that and catch up with --since.",
              describe(ofSource), describe(ofCopy));
        });
  }

  /** After a mismatch it goes on with the next row. */
  Counts compare(KeyRange keys, RowListener listener, Mismatch mismatch) {
    long verified = 0;
    Scan scan = Scan.of(keys).select(TableCopy.EVERY_VERSION);
    try (RowScanner sourceRows = source.scanInParts(scan);
        RowScanner targetRows = target.scanInParts(scan)) {
      Iterator<Cell> expected = TableCopy.cells(sourceRows);
      Iterator<Cell> found = TableCopy.cells(targetRows);
      Bytes row = Bytes.EMPTY;
      Cell left = next(expected);
      Cell right = next(found);
      while (left != null || right != null) {
        Bytes first = firstRow(left, right);
        if (!first.equals(row)) {
          row = first;
          listener.startsRow(row, () -> {});
        }
        if (Objects.equals(left, right)) {
          verified++;
          left = next(expected);
          right = next(found);
        } else if (hasExpired(left)) {
          // A cell may expire between the reads of the two tables.
          left = next(expected);
        } else if (hasExpired(right)) {
          right = next(found);
        } else {
          mismatch.in(row, left, right);
          left = after(row, left, expected);
          right = after(row, right, found);
        }
      }
    }
    return new Counts().add(TableCopy.VERIFIED, verified);
  }

  private static Bytes firstRow(@Nullable Cell left, @Nullable Cell right) {
    return left != null && (right == null || left.row().compareTo(right.row()) <= 0)
        ? left.row()
        : Objects.requireNonNull(right).row();
  }

  private static @Nullable Cell after(Bytes row, @Nullable Cell current, Iterator<Cell> cells) {
    Cell cell = current;
    while (cell != null && cell.row().equals(row)) {
      cell = next(cells);
    }
    return cell;
  }

  private static @Nullable Cell next(Iterator<Cell> cells) {
    return cells.hasNext() ? cells.next() : null;
  }

  private boolean hasExpired(@Nullable Cell cell) {
    return cell != null && expiresBy(cell, Clock.SYSTEM.millis());
  }

  boolean expiresBy(Cell cell, long millis) {
    long ofFamily =
        schema
            .family(cell.family())
            .filter(family -> family.minVersions() == 0)
            .map(FamilySchema::ttlMillis)
            .orElse(Mutation.FOREVER);
    return millis - cell.timestamp() > Math.min(cell.ttlMillis(), ofFamily);
  }

  static String describe(@Nullable Cell cell) {
    return cell == null
        ? "no more in that region"
        : "'"
            + cell.value().brief()
            + "' in "
            + cell.column()
            + " of row '"
            + cell.row().brief()
            + "' at "
            + cell.timestamp()
            + (cell.ttlMillis() == Mutation.FOREVER
                ? " with no TTL"
                : " with a TTL of " + cell.ttlMillis() + " ms");
  }
}
