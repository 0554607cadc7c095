package basalt.wire.request;

/** The kinds of blocking work. Each has its own threads, so that none queues behind another. */
public enum Workload {
  READ,
  /** Apart from reads, so that back-pressure does not delay those. */
  WRITE,
  /**
   * Reads and writes that wait for other regions, or run users' code. If these could fill the
   * readers or writers, two nodes could each wait for the other's for ever.
   */
  RELAY,
  /** Apart from the rest, so that heavy calls delay no get or write. */
  ENDPOINT,
  /** The calls that keep indexes, which writes wait for. */
  INDEX
}
