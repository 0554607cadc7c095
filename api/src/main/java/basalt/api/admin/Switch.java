package basalt.api.admin;

/** Work that an operator can turn off. All start on. */
public enum Switch {
  /** Moving regions to even out load. One node has none to move. */
  BALANCER(true),
  /** Splitting regions, by size and on request. */
  SPLIT(true),
  MERGE(true),
  /** Deleting snapshots whose TTL has passed. */
  SNAPSHOT_CLEANUP(true),
  /** Kept for HBase's tools. Basalt never splits or merges regions to even out their sizes. */
  NORMALIZER(true),
  /** Kept for HBase's tools. A split or merge leaves nothing in the catalog to tidy. */
  CATALOG_JANITOR(false),
  /** Deleting files that nothing names. */
  CLEANER(false),
  /** Each server has its own, which is on when the server starts. */
  COMPACTION(false);

  private final boolean survivesRestart;

  Switch(boolean survivesRestart) {
    this.survivesRestart = survivesRestart;
  }

  /** Whether it stays off when the master restarts. */
  public boolean survivesRestart() {
    return survivesRestart;
  }
}
