package basalt.api;

/**
 * Puts of one row that follow each other in an array, as a store file has them. The run stops at
 * its end, or at the first cell that is outside its times or does not have this form:
 *
 * <pre>
 * byte flags | byte size | qualifier | timestamp and sequence, unless SAME_WRITE | byte size | value
 * </pre>
 *
 * The flags are the code of a put, perhaps with the two below. Sizes are under 128. The timestamp
 * and sequence are signed varints, each the difference from the put before.
 */
public final class PutRun {
  public static final int STAMPED = 0x10;
  public static final int SAME_WRITE = 0x40;

  public byte[] array = Bytes.EMPTY.array();
  public int position;
  public int end;

  /** That of the put before the position, or 0. */
  public long timestamp;

  public long fromTime;
  public long toTime;

  /** The size of the qualifiers and values that were last taken. */
  public int takenBytes;
}
