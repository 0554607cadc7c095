package basalt.api.transaction;

import basalt.api.Bytes;
import basalt.api.Selection;
import basalt.api.codec.UntaggedReader;
import basalt.api.codec.UntaggedWriter;
import org.jspecify.annotations.Nullable;

/**
 * Makes a read part of a transaction. It travels as an attribute of the read's selection.
 *
 * @param snapshot the read sees the cells up to this sequence number, which is even
 * @param own the transaction's writes to the rows that it reads
 */
public record SnapshotRead(long snapshot, RowWrites own) {
  private static final String ATTRIBUTE = "_snapshot";

  /** Returns null if the read is a plain one. */
  public static @Nullable SnapshotRead of(Selection selection) {
    Bytes encoded = selection.attributes().isEmpty() ? null : selection.attributes().get(ATTRIBUTE);
    return encoded == null
        ? null
        : UntaggedReader.read(
            encoded,
            () -> "A read's snapshot is malformed.",
            in -> new SnapshotRead(in.getLong(), RowWrites.read(in)));
  }

  public Selection addTo(Selection selection) {
    UntaggedWriter out = new UntaggedWriter().putLongs(snapshot);
    own.write(out);
    return selection.withAttribute(ATTRIBUTE, out.toBytes());
  }
}
