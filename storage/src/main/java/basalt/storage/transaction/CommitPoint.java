package basalt.storage.transaction;

import basalt.api.Bytes;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;

/**
 * Where a transaction stands among all writes, in every region alike.
 *
 * @param sequence that of its delete markers. It is odd, and its puts have the next. Snapshots are
 *     even, and so see both or neither.
 * @param millis the stamp of its cells
 */
public record CommitPoint(long sequence, long millis) {
  /** Stands for the outcome of a transaction that did not commit. */
  public static final CommitPoint ABORTED = new CommitPoint(0, 0);

  public static CommitPoint after(long sequence, long millis) {
    return new CommitPoint((sequence + 1) | 1, millis);
  }

  /** Returns the sequence number of its puts. */
  public long last() {
    return sequence + 1;
  }

  public CommitPoint orLater(CommitPoint other) {
    return new CommitPoint(Math.max(sequence, other.sequence), Math.max(millis, other.millis));
  }

  public Bytes encode() {
    return new UntaggedWriter().putLongs(sequence, millis).toBytes();
  }

  public static CommitPoint decode(Bytes encoded) {
    return UntaggedReader.read(
        encoded,
        () -> "A transaction's outcome is malformed.",
        in -> new CommitPoint(in.getLong(), in.getLong()));
  }
}
