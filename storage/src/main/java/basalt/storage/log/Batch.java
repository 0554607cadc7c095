package basalt.storage.log;

import basalt.storage.io.Binary;
import basalt.storage.io.Encoder;

/**
 * The records that one sync makes durable.
 *
 * <pre>
 * int own offset | int size of the records | int CRC32C of the records | int salted hash of these three | records, each after a varint size
 * </pre>
 *
 * A batch is written only after the one before it was synced, so a sound batch header proves that
 * everything below its offset had reached the disk. An empty batch is a seal: it exists only to
 * give that proof.
 */
final class Batch {
  static final int HEADER_BYTES = 16;

  private static final int SIZE = 4;
  private static final int CHECKSUM = 8;
  private static final int HEADER_CHECK = 12;

  private Batch() {}

  /** Fills in the header, for which the first bytes of the buffer were left free. */
  static void writeHeader(Encoder batch, long offset, long salt) {
    byte[] bytes = batch.array();
    int size = batch.size() - HEADER_BYTES;
    Binary.setInt(bytes, 0, Math.toIntExact(offset));
    Binary.setInt(bytes, SIZE, size);
    Binary.setInt(bytes, CHECKSUM, Binary.checksum(bytes, HEADER_BYTES, size));
    Binary.setInt(bytes, HEADER_CHECK, headerCheck(bytes, 0, salt));
  }

  /** Whether the bytes at an index are the header of a batch written at this offset. */
  static boolean isHeader(byte[] bytes, int index, long offset, long salt) {
    return Binary.getInt(bytes, index) == offset
        && Binary.getInt(bytes, index + HEADER_CHECK) == headerCheck(bytes, index, salt);
  }

  static int recordBytes(byte[] header) {
    return Binary.getInt(header, SIZE);
  }

  static boolean isIntact(byte[] header, byte[] records) {
    return Binary.getInt(header, CHECKSUM) == Binary.checksum(records, 0, records.length);
  }

  private static int headerCheck(byte[] bytes, int index, long salt) {
    return (int) Binary.hash(salt, bytes, index, HEADER_CHECK);
  }
}
