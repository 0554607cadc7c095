package basalt.transfer.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.function.LongConsumer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Encoding;

/**
 * Checks the counts within the pages of one column. Apache's decoders allocate by those before they
 * read, so a damaged one would exhaust the heap. Each method takes how many values its page has.
 */
final class PageCounts {
  /** Writers fill up their last block or run, to a few thousand values at most. */
  private static final int MAX_PADDING = 1 << 16;

  /** Bits are packed for so many values at a time. */
  private static final int GROUP = 8;

  private final LongConsumer requireRoom;

  /** Old writers let a page's first string start with a part of the last page's last. */
  private long lastLength;

  /** Takes what throws if the heap has no room for so many bytes. */
  PageCounts(LongConsumer requireRoom) {
    this.requireRoom = requireRoom;
  }

  static ByteBufferInputStream streamOf(byte[] bytes, int from, int to) {
    return ByteBufferInputStream.wrap(ByteBuffer.wrap(bytes, from, to - from));
  }

  /** Moves past the levels that start a page of the first version. */
  void checkLevels(ByteBufferInputStream in, Encoding encoding, int maxLevel, int count)
      throws IOException {
    if (encoding == Encoding.BIT_PACKED) {
      in.skipFully(((long) count * BytesUtils.getWidthFromMaxInt(maxLevel) + 7) / Byte.SIZE);
    } else if (encoding != Encoding.RLE) {
      throw new IOException("a page's levels cannot be encoded as " + encoding);
    } else if (maxLevel > 0) {
      checkRuns(sized(in), BytesUtils.getWidthFromMaxInt(maxLevel), count);
    }
  }

  void checkValues(ByteBufferInputStream in, Encoding encoding, int count) throws IOException {
    if (in.available() == 0) {
      return;
    }
    switch (encoding) {
      case RLE -> checkRuns(sized(in), 1, count);
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> checkRuns(in, in.read(), count);
      case DELTA_BINARY_PACKED, DELTA_LENGTH_BYTE_ARRAY -> checkDeltas(in, count);
      case DELTA_BYTE_ARRAY -> checkPrefixes(in, count);
      default -> {}
    }
  }

  private static ByteBufferInputStream sized(ByteBufferInputStream in) throws IOException {
    long bytes = Integer.toUnsignedLong(BytesUtils.readIntLittleEndian(in));
    requireAtMost(bytes, in.available(), "bytes of runs");
    return in.sliceStream(bytes);
  }

  /** A run repeats one value, or packs groups of them into so many bits each. */
  void checkRuns(ByteBufferInputStream in, int bits, int count) throws IOException {
    for (long left = count; left > 0 && in.available() > 0; ) {
      int header = BytesUtils.readUnsignedVarInt(in);
      long length = Integer.toUnsignedLong(header) >>> 1;
      boolean isPacked = (header & 1) == 1;
      if (isPacked) {
        requireAtMost(GROUP * length, left + MAX_PADDING, "values in a run");
        requireRoom.accept(Integer.BYTES * GROUP * length);
      }
      left -= isPacked ? GROUP * length : length;
      // The last run may lack its padding.
      in.skipFully(Math.min(in.available(), isPacked ? length * bits : (bits + 7) / Byte.SIZE));
    }
  }

  /** Returns how many numbers there are, and stays before them. */
  private long checkDeltas(ByteBufferInputStream in, int count) throws IOException {
    in.mark(in.available());
    long blockSize = Integer.toUnsignedLong(BytesUtils.readUnsignedVarInt(in));
    long parts = Integer.toUnsignedLong(BytesUtils.readUnsignedVarInt(in));
    long total = Integer.toUnsignedLong(BytesUtils.readUnsignedVarInt(in));
    in.reset();
    requireAtMost(blockSize, (long) count + MAX_PADDING, "deltas in a block");
    requireAtMost(parts, blockSize / GROUP, "parts of a block of deltas");
    requireAtMost(total, count, "deltas");
    if (parts == 0) {
      throw new IOException("a block of deltas has no parts");
    }
    requireRoom.accept(Long.BYTES * (total + blockSize));
    return total;
  }

  /** Each string is a prefix of the last and a suffix. The lengths of those come first. */
  private void checkPrefixes(ByteBufferInputStream in, int count) throws IOException {
    DeltaBinaryPackingValuesReader prefixes = new DeltaBinaryPackingValuesReader();
    DeltaBinaryPackingValuesReader suffixes = new DeltaBinaryPackingValuesReader();
    long prefixCount = checkDeltas(in, count);
    prefixes.initFromPage(count, in);
    long suffixCount = checkDeltas(in, count);
    suffixes.initFromPage(count, in);
    for (long left = Math.min(prefixCount, suffixCount); left > 0; left--) {
      long prefix = Integer.toUnsignedLong(prefixes.readInteger());
      long suffix = Integer.toUnsignedLong(suffixes.readInteger());
      requireAtMost(prefix, lastLength, "bytes of the string before");
      requireAtMost(suffix, in.available(), "bytes of a string");
      in.skipFully(suffix);
      lastLength = prefix + suffix;
    }
  }

  private static void requireAtMost(long claimed, long most, String what) throws IOException {
    if (claimed > most) {
      throw new IOException(
          String.format(
              Locale.ROOT, "a page claims %,d %s, and can have at most %,d", claimed, what, most));
    }
  }
}
