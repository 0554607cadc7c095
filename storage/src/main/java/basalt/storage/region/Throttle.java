package basalt.storage.region;

/** Holds writers back when the engine cannot keep up. */
public interface Throttle {
  /** Returns when the write may go ahead, or throws. Only waits if it may block. */
  void admit(Region region, int bytes, boolean mayBlock);
}
