package basalt.storage.log;

import basalt.storage.io.Binary;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import java.io.IOException;

/**
 * The start of a log segment. A segment gets its name only once this is synced. No batch can be
 * read without it, so it is there twice; in format version 1, once.
 *
 * <pre>
 * magic and version | long number | long salt | long previous | long previous length | padding | int CRC32C
 * </pre>
 *
 * @param salt random, and part of each batch's checksum, so that neither the old content of a
 *     reused file nor a user's value can pass for a batch
 * @param previous the segment written before this one, or 0
 * @param previousBytes how much of that one was synced; the rest never counts
 */
record SegmentHeader(int version, long number, long salt, long previous, long previousBytes) {
  static final Format FORMAT = new Format("Log segment", "BLOG", 2, 1);
  static final int COPY_BYTES = 48;

  /** Returns the offset of the first batch. */
  int sizeBytes() {
    return version == 1 ? COPY_BYTES : 2 * COPY_BYTES;
  }

  byte[] encode() {
    Encoder out = new Encoder();
    for (int start = 0; start < sizeBytes(); start += COPY_BYTES) {
      FORMAT.putHeader(out);
      out.putLong(number);
      out.putLong(salt);
      out.putLong(previous);
      out.putLong(previousBytes);
      out.putInt(0);
      out.putChecksum(start);
    }
    return out.toArray();
  }

  /** Reads the copy at an offset. */
  static SegmentHeader read(Disk.Reader file, String name, int offset) throws IOException {
    byte[] bytes = new byte[COPY_BYTES];
    if (file.size() >= offset + COPY_BYTES) {
      file.read(offset, bytes, 0, COPY_BYTES);
    }
    int end = COPY_BYTES - Integer.BYTES;
    if (Binary.getInt(bytes, end) != Binary.checksum(bytes, 0, end)) {
      throw FORMAT.damaged(name, offset, "its header fails its checksum");
    }
    Decoder in = new Decoder(bytes);
    return new SegmentHeader(
        FORMAT.checkHeader(in, name), in.getLong(), in.getLong(), in.getLong(), in.getLong());
  }
}
