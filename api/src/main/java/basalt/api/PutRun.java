package basalt.api;

/**
 * Puts of one row and timestamp that follow each other in an array. The run stops at its end, or at
 * the first cell that does not have this form:
 *
 * <pre>
 * byte marker | byte size, below 128 | qualifier | byte size, below 128 | value
 * </pre>
 */
public final class PutRun {
  /** What a put takes besides its qualifier and value. */
  public static final int FRAMING_BYTES = 3;

  public byte[] array = Bytes.EMPTY.array();
  public int position;
  public int end;
  public int marker;
  public long timestamp;
}
