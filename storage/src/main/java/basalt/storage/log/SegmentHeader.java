package basalt.storage.log;

import basalt.storage.io.Binary;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import java.io.IOException;

/**
 * The start of a log segment. A segment gets its name only once this is synced.
 *
 * <pre>
 * magic and version | long number | long salt | long previous | long previous length | int CRC32C | padding
 * </pre>
 *
 * @param salt random, and part of each batch's checksum, so that neither the old content of a
 *     reused file nor a user's value can pass for a batch
 * @param previous the segment written before this one, or 0
 * @param previousBytes how much of that one was synced; the rest never counts
 */
record SegmentHeader(long number, long salt, long previous, long previousBytes) {
  static final Format FORMAT = new Format("Log segment", "BLOG", 1);
  static final int BYTES = 48;

  byte[] encode() {
    Encoder out = new Encoder();
    FORMAT.putHeader(out);
    out.putLong(number);
    out.putLong(salt);
    out.putLong(previous);
    out.putLong(previousBytes);
    out.putInt(0);
    out.putChecksum(0);
    return out.toArray();
  }

  static SegmentHeader read(Disk.Reader file, String name) throws IOException {
    byte[] bytes = new byte[BYTES];
    if (file.size() >= BYTES) {
      file.read(0, bytes, 0, BYTES);
    }
    if (Binary.getInt(bytes, BYTES - Integer.BYTES)
        != Binary.checksum(bytes, 0, BYTES - Integer.BYTES)) {
      throw FORMAT.damaged(name, 0, "its header fails its checksum");
    }
    Decoder in = new Decoder(bytes);
    FORMAT.checkHeader(in, name);
    return new SegmentHeader(in.getLong(), in.getLong(), in.getLong(), in.getLong());
  }
}
