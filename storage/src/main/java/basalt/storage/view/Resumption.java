package basalt.storage.view;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.storage.cell.AsOfCursor;
import basalt.storage.cell.CellCursor;
import basalt.storage.manifest.History;
import java.util.function.UnaryOperator;

/**
 * A scan that is opened again, after its scanner expired or its region moved, split or merged. It
 * goes on seeing what it saw, if the files still have that. If not, it sees the present, which is
 * as good for every row but one that it has shown a part of.
 *
 * @param readPoint what {@link RegionRead#readPoint} gave, here or in a region that this came from
 * @param openRow the row of which the caller may have used a part already, or an empty key
 */
public record Resumption(long readPoint, Bytes openRow) {
  /** The stock client takes 0 for none. */
  public static long readPointOf(long sequence) {
    return sequence + 1;
  }

  /** Returns what wraps each cursor of the scan. Either throws if the open row may have changed. */
  public UnaryOperator<CellCursor> narrowing(History history) {
    long sequence = readPoint - 1;
    if (sequence >= history.cellsSince()) {
      return cursor -> new AsOfCursor(cursor, row -> sequence);
    }
    if (openRow.isEmpty()) {
      return UnaryOperator.identity();
    }
    if (sequence < history.markersSince()) {
      throw tooLate("may have");
    }
    return cursor ->
        new AsOfCursor(
            cursor,
            row -> row.compareRow(openRow) == 0 ? sequence : Long.MAX_VALUE,
            () -> {
              throw tooLate("has");
            });
  }

  private BasaltException tooLate(String certainty) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "The scan was interrupted in row '%s', which %s changed since, and the rest of it as it was"
            + " is no longer kept. Scan again from that row.",
        openRow.brief(), certainty);
  }
}
