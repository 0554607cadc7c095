package basalt.runtime;

/**
 * A call that was told not to wait needs the disk, a lock or much time. It has changed nothing:
 * make it again from the start on a thread that may wait.
 */
public final class WouldBlock extends RuntimeException {
  @SuppressWarnings("StaticAssignmentOfThrowable") // It has no stack trace or other state.
  public static final WouldBlock SIGNAL = new WouldBlock();

  private WouldBlock() {
    super(null, null, false, false);
  }
}
