package basalt.wire;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import java.nio.ByteBuffer;

/**
 * What may follow a cell's value under KeyValueCodecWithTags. Basalt knows only a cell's TTL.
 *
 * <pre>
 * tags = short size of the rest | tag...
 * tag  = short size of the rest | byte type | bytes
 * </pre>
 */
public final class CellTags {
  private static final int TTL = 8;
  private static final int TTL_SIZE = 1 + Long.BYTES;
  private static final int ACL = 1;
  private static final int LABELS = 2;
  private static final int LABELS_AS_TEXT = 7;

  private CellTags() {}

  /** Returns the tags of a cell, which with no TTL are no bytes. */
  public static byte[] of(long ttlMillis) {
    return ttlMillis == Mutation.FOREVER
        ? Bytes.EMPTY.array()
        : ByteBuffer.allocate(2 * Short.BYTES + TTL_SIZE)
            .putShort((short) (Short.BYTES + TTL_SIZE))
            .putShort((short) TTL_SIZE)
            .put((byte) TTL)
            .putLong(ttlMillis)
            .array();
  }

  /**
   * Returns the TTL among some tags.
   *
   * @param isReply whether a server sent them, whose own notes on a cell are passed over. Those
   *     that restrict who may read it never are.
   */
  static long ttlIn(ByteBuffer tags, boolean isReply) {
    long ttlMillis = Mutation.FOREVER;
    CellBlockReader.require(tags.remaining() >= Short.BYTES && tags.getChar() == tags.remaining());
    while (tags.hasRemaining()) {
      int size = tags.remaining() > Short.BYTES ? tags.getChar() : 0;
      CellBlockReader.require(size > 0 && size <= tags.remaining());
      int end = tags.position() + size;
      int type = tags.get();
      if (type == TTL) {
        CellBlockReader.require(size == TTL_SIZE);
        ttlMillis = tags.getLong();
      } else if (type == ACL || type == LABELS || type == LABELS_AS_TEXT) {
        throw ErrorCode.UNSUPPORTED.exception(
            "Basalt does not support cell tags of ACLs or visibility labels.");
      } else if (!isReply) {
        throw ErrorCode.UNSUPPORTED.exception(
            "Basalt does not support cell tags other than a TTL.");
      }
      tags.position(end);
    }
    return ttlMillis;
  }
}
