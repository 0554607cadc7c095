package basalt.storage.log;

/** The last sequence number of a region that readers may see. The log raises it, in order. */
public final class Watermark {
  private volatile long sequence;

  public long get() {
    return sequence;
  }

  public void set(long newSequence) {
    sequence = newSequence;
  }
}
