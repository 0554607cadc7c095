package basalt.storage.file;

import basalt.storage.cell.CellCursor;
import basalt.storage.io.Binary;

/** A Bloom filter whose probes for one key all fall in one 64-byte line. About 1% false hits. */
final class BloomFilter {
  private static final int LINE_BYTES = 64;
  private static final int BITS_PER_KEY = 10;
  private static final int PROBES = 6;
  private static final int PROBE_MULTIPLIER = 0x9E3779B9;

  private BloomFilter() {}

  static long rowHash(byte[] row, int offset, int length) {
    return Binary.hash(0, row, offset, length);
  }

  /** The length may be {@link CellCursor#MARKER_COLUMN}. */
  static long columnHash(long rowHash, byte[] qualifier, int offset, int length) {
    return Binary.hash(length < 0 ? ~rowHash : rowHash, qualifier, offset, Math.max(0, length));
  }

  static byte[] build(long[] hashes, int count) {
    int lineBits = LINE_BYTES * Byte.SIZE;
    byte[] filter = new byte[(count * BITS_PER_KEY + lineBits - 1) / lineBits * LINE_BYTES];
    for (int i = 0; i < count; i++) {
      int line = lineOf(hashes[i], filter.length);
      for (int probe = 0, bits = (int) hashes[i];
          probe < PROBES;
          probe++, bits *= PROBE_MULTIPLIER) {
        filter[line + (bits >>> 26)] |= (byte) (1 << (bits >>> 23 & 7));
      }
    }
    return filter;
  }

  static boolean mayContain(byte[] bytes, int offset, int length, long hash) {
    int line = offset + lineOf(hash, length);
    for (int probe = 0, bits = (int) hash; probe < PROBES; probe++, bits *= PROBE_MULTIPLIER) {
      if ((bytes[line + (bits >>> 26)] & 1 << (bits >>> 23 & 7)) == 0) {
        return false;
      }
    }
    return true;
  }

  private static int lineOf(long hash, int filterBytes) {
    return (int) (((hash >>> Integer.SIZE) * (filterBytes / LINE_BYTES)) >>> Integer.SIZE)
        * LINE_BYTES;
  }
}
