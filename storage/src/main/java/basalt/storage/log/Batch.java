package basalt.storage.log;

import basalt.storage.io.Binary;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;

/**
 * The records that one sync makes durable.
 *
 * <pre>
 * int own offset | int size of the records | int CRC32C of the records | long regions | int salted hash of these | records, each after a varint size
 * </pre>
 *
 * A batch is written only after the one before it was synced, so a sound batch header proves that
 * everything below its offset had reached the disk. An empty batch is a seal: it exists only to
 * give that proof.
 *
 * <p>{@code regions} has the {@link #bitOf bit} of each region with a record here, so that damage
 * to the records concerns no other region. Format version 1 lacks that field.
 *
 * @param headerBytes the size of each header in one segment
 * @param salt that segment's
 */
record Batch(int headerBytes, long salt) {
  static final int HEADER_BYTES = 24;
  static final long ANY_REGION = -1;

  private static final int SIZE = 4;
  private static final int CHECKSUM = 8;
  private static final int REGIONS = 12;

  static Batch in(SegmentHeader segment) {
    return new Batch(HEADER_BYTES - (segment.version() == 1 ? Long.BYTES : 0), segment.salt());
  }

  static long bitOf(long regionId) {
    return 1L << (regionId % Long.SIZE);
  }

  /** Makes a buffer an empty batch, with room for the header. */
  static Encoder clear(Encoder batch) {
    batch.truncate(0);
    batch.skip(HEADER_BYTES);
    Binary.setLong(batch.array(), REGIONS, 0);
    return batch;
  }

  /** Adds a record, which starts with its region's id. */
  static void add(Encoder batch, Encoder record) {
    long bit = bitOf(new Decoder(record.array()).getVarint());
    batch.putBytes(record.array(), 0, record.size());
    Binary.setLong(batch.array(), REGIONS, Binary.getLong(batch.array(), REGIONS) | bit);
  }

  void writeHeader(Encoder batch, long offset) {
    byte[] bytes = batch.array();
    int size = batch.size() - HEADER_BYTES;
    Binary.setInt(bytes, 0, Math.toIntExact(offset));
    Binary.setInt(bytes, SIZE, size);
    Binary.setInt(bytes, CHECKSUM, Binary.checksum(bytes, HEADER_BYTES, size));
    Binary.setInt(bytes, checkOffset(), headerCheck(bytes, 0));
  }

  /** Whether the bytes at an index are the header of a batch written at this offset. */
  boolean isHeader(byte[] bytes, int index, long offset) {
    return Binary.getInt(bytes, index) == offset
        && Binary.getInt(bytes, index + checkOffset()) == headerCheck(bytes, index);
  }

  static int recordBytes(byte[] header) {
    return Binary.getInt(header, SIZE);
  }

  long regions(byte[] header) {
    return headerBytes == HEADER_BYTES ? Binary.getLong(header, REGIONS) : ANY_REGION;
  }

  static boolean isIntact(byte[] header, byte[] records) {
    return Binary.getInt(header, CHECKSUM) == Binary.checksum(records, 0, records.length);
  }

  /**
   * Whether what is left of a damaged header, its checksum or its hash, still proves the records.
   */
  boolean vouchesFor(byte[] header, long offset, byte[] records) {
    byte[] mended = header.clone();
    Binary.setInt(mended, CHECKSUM, Binary.checksum(records, 0, records.length));
    return isIntact(header, records) || isHeader(mended, 0, offset);
  }

  private int checkOffset() {
    return headerBytes - Integer.BYTES;
  }

  private int headerCheck(byte[] bytes, int index) {
    return (int) Binary.hash(salt, bytes, index, checkOffset());
  }
}
