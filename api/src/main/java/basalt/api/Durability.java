package basalt.api;

/** What must have happened to a write before it is acknowledged. Weakest first. */
public enum Durability {
  /** The table's DURABILITY decides. A table that names none syncs. */
  USE_DEFAULT,
  /** Not logged: a crash before the next flush loses it. */
  SKIP_WAL,
  /** Logged shortly after. A crash may lose the latest writes, but never one from the middle. */
  ASYNC_WAL,
  /** Synced to the disk. */
  SYNC_WAL,
  /** The same as {@link #SYNC_WAL}. */
  FSYNC_WAL
}
