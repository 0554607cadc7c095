package basalt.simulation.cluster;

/** What can go wrong. */
public enum Fault {
  /** A node's threads stop where they are, and its files lose any part of what was not synced. */
  POWER_CUT,
  /** The same, for all nodes at once. */
  CLUSTER_POWER_CUT,
  /** A node hands its regions over, stops and starts again. */
  RESTART,
  /** A node's threads stand still, often for longer than its session. */
  PAUSE,
  /** Messages between some nodes and clients are lost or held back, one way or both. */
  PARTITION,
  /** A node does not reach the coordinator, until its session has ended. */
  EXPIRED_SESSION,
  /** All of a node's file operations fail for a while. */
  DISK_OUT_OF_REACH,
  FULL_DISK,
  /** A node's time of day jumps by up to five minutes, either way. */
  CLOCK_JUMP,
  /** One write, sync, creation, renaming or deletion fails, before or after it has happened. */
  FAILED_WRITE,
  /** A write fails after some of its bytes. */
  TORN_WRITE,
  /** A log's segment loses a replica. */
  LOST_REPLICA,
  FAILED_READ,
  SLOW_FILE_OPERATION,
  /** One thread stands still for up to a second, in the middle of its work. */
  STALLED_THREAD,
  LOST_MESSAGE,
  LATE_MESSAGE;

  /** Whether it strikes a single operation or message, rather than a node or the cluster. */
  public boolean isSmall() {
    return compareTo(FAILED_WRITE) >= 0;
  }
}
