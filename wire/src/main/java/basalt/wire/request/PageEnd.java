package basalt.wire.request;

/** Why a page ended. */
public enum PageEnd {
  FULL,
  TIME_UP,
  REGION_DONE,
  /** The row limit is reached, or the filter has ruled out all later regions too. */
  SCAN_DONE;

  public boolean leavesScannerOpen() {
    return this == FULL || this == TIME_UP;
  }
}
