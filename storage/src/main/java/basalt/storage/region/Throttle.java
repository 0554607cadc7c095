package basalt.storage.region;

/** Holds writers back when the engine cannot keep up. */
public interface Throttle {
  /** The share of a limit on memory from which writes are slowed. */
  double SLOW_MEMORY_SHARE = 0.85;

  /** Returns when the write may go ahead, or throws. Only waits if it may block. */
  void admit(Region region, int bytes, boolean mayBlock);

  /**
   * Returns 0 up to the amount from which writes are slowed, and 1 from that at which they stop.
   */
  static double pressure(double amount, double slowFrom, double stopAt) {
    return amount <= slowFrom ? 0 : Math.min(1, (amount - slowFrom) / (stopAt - slowFrom));
  }

  static double memoryPressure(long bytes, long limitBytes) {
    return pressure((double) bytes, SLOW_MEMORY_SHARE * limitBytes, (double) limitBytes);
  }
}
