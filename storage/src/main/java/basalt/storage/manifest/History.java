package basalt.storage.manifest;

/**
 * How far back a region's files can still show it as it was, by sequence number.
 *
 * @param cellsSince no cell has been dropped that a read at this number, or a later one, would see
 * @param markersSince no delete has been dropped, with its victims, that came after this number
 * @param snapshotsSince the same as the first for transactions, whose numbers hold in all regions
 */
public record History(long cellsSince, long markersSince, long snapshotsSince) {
  public static final History WHOLE = new History(0, 0, 0);

  /** Returns it after a rewrite has dropped cells, of files that reach a sequence number. */
  public History afterDropping(long flushedSequence, boolean dropsMarkers, long horizon) {
    return new History(
            flushedSequence, dropsMarkers ? flushedSequence : markersSince, snapshotsSince)
        .withoutSnapshotsBefore(Math.min(flushedSequence, horizon));
  }

  public History withoutSnapshotsBefore(long sequence) {
    return new History(cellsSince, markersSince, Math.max(snapshotsSince, sequence));
  }

  public History and(History other) {
    return new History(
        Math.max(cellsSince, other.cellsSince),
        Math.max(markersSince, other.markersSince),
        Math.max(snapshotsSince, other.snapshotsSince));
  }
}
