package basalt.wire.request;

/**
 * When a page is full.
 *
 * @param rows reaching this many whole rows also ends the scan
 * @param cellsPerResult the scan's batch size; only an opening call's counts
 * @param bytes likewise
 * @param openingBytes takes the place of {@code bytes} for the first page
 * @param splitsRows whether a full page may end inside a row
 * @param millis after this long the page ends, even if it is empty
 */
public record PageLimits(
    int results,
    int rows,
    int cellsPerResult,
    long bytes,
    long openingBytes,
    boolean splitsRows,
    long millis,
    Continuity continuity) {
  public PageLimits(
      int results, int rows, int cellsPerResult, long bytes, boolean splitsRows, long millis) {
    this(results, rows, cellsPerResult, bytes, bytes, splitsRows, millis, Continuity.NONE);
  }
}
