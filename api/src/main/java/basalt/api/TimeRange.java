package basalt.api;

/** The timestamps from {@code from} up to, but not including, {@code to}. */
public record TimeRange(long from, long to) {
  public static final TimeRange ALL = new TimeRange(0, Long.MAX_VALUE);

  public TimeRange {
    if (from < 0 || to < from) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "The time range [%d, %d) is negative or runs backwards.", from, to);
    }
  }

  /** Returns the range that holds just this timestamp. */
  public static TimeRange at(long timestamp) {
    return new TimeRange(timestamp, timestamp + 1);
  }

  public boolean contains(long timestamp) {
    return timestamp >= from && timestamp < to;
  }
}
