package basalt.storage.hfile;

import basalt.api.Bytes;
import basalt.storage.io.Decoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads the cells of one data block, in any of HBase's encodings. A key is {@code short row size |
 * row | byte family size | family | qualifier | long timestamp | byte type}; the encodings leave
 * out what it shares with the last.
 */
final class BlockCells {
  private static final int PLAIN = 0;
  private static final int PREFIX = 2;
  private static final int DIFF = 3;
  private static final int FAST_DIFF = 4;
  private static final int ROW_INDEX = 7;
  private static final int TAIL_BYTES = Long.BYTES + 1;
  private static final int MAX_KEY_BYTES = 64 << 20;

  private final ByteBuffer in;
  private final int encoding;
  private final boolean hasTags;
  private final boolean hasSequences;
  private final @Nullable TagDictionary dictionary;

  /** With its size before it. DIFF has it once for the block. */
  private byte[] family = Bytes.EMPTY.array();

  byte[] key = Bytes.EMPTY.array();
  ByteBuffer value = ByteBuffer.allocate(0);
  ByteBuffer tags = ByteBuffer.allocate(0);

  BlockCells(Block block, boolean hasTags, boolean compressesTags, boolean hasSequences)
      throws IOException {
    dictionary = compressesTags ? new TagDictionary() : null;
    this.in = block.data();
    this.hasTags = hasTags;
    this.hasSequences = hasSequences;
    encoding = block.magic().equals("DATABLKE") ? in.getShort() : PLAIN;
    switch (encoding) {
      case PLAIN -> {}
      case ROW_INDEX -> in.limit(in.position() + in.getInt(in.limit() - Integer.BYTES));
      case PREFIX, DIFF, FAST_DIFF -> in.getInt();
      default -> throw new IOException("it has the unknown block encoding " + encoding);
    }
    if (encoding == DIFF) {
      family = new byte[1 + in.get(in.position())];
      in.get(family);
    }
  }

  boolean next() {
    if (!in.hasRemaining()) {
      return false;
    }
    switch (encoding) {
      case PREFIX -> {
        int rest = varint();
        int valueBytes = varint();
        int shared = varint();
        startKey(shared + rest, shared).put(take(rest));
        value = take(valueBytes);
      }
      case DIFF -> readDiff();
      case FAST_DIFF -> readFastDiff();
      default -> {
        int keyBytes = in.getInt();
        int valueBytes = in.getInt();
        key = new byte[take(keyBytes).remaining()];
        in.get(in.position() - keyBytes, key);
        value = take(valueBytes);
      }
    }
    if (hasTags) {
      tags = readTags();
    }
    if (hasSequences) {
      // Hadoop's variable-length long: a first byte below -112 tells how many follow.
      int first = in.get();
      take(first >= -112 ? 0 : first >= -120 ? -112 - first : -120 - first);
    }
    return true;
  }

  /** Only the encodings that shorten keys compress tags, whatever the file says. */
  private ByteBuffer readTags() {
    if (encoding == PLAIN || encoding == ROW_INDEX) {
      return take(in.getChar());
    }
    int bytes = varint();
    return dictionary == null ? take(bytes) : dictionary.expand(in, bytes, () -> take(varint()));
  }

  private void readDiff() {
    byte[] previous = key;
    int flags = in.get();
    int keyBytes = (flags & 1) != 0 ? key.length : varint();
    int valueBytes = (flags & 2) != 0 ? value.capacity() : varint();
    ByteBuffer out = readUpToTimestamp(keyBytes, varint());
    long timestamp = 0;
    for (int i = 0; i <= (flags >> 4 & 7); i++) {
      timestamp |= Byte.toUnsignedLong(in.get()) << (Byte.SIZE * i);
    }
    timestamp = (flags & 0x80) != 0 ? -timestamp : timestamp;
    out.putLong(
        (flags & 8) != 0
            ? ByteBuffer.wrap(previous).getLong(previous.length - TAIL_BYTES) - timestamp
            : timestamp);
    out.put((flags & 4) != 0 ? previous[previous.length - 1] : in.get());
    value = take(valueBytes);
  }

  private void readFastDiff() {
    byte[] previous = key;
    int flags = in.get();
    int keyBytes = (flags & 8) != 0 ? key.length : varint();
    int valueBytes = (flags & 0x10) != 0 ? value.capacity() : varint();
    int shared = varint();
    if (previous.length == 0) {
      startKey(keyBytes, 0).put(take(keyBytes));
      int at = endOfRow(key);
      family = Arrays.copyOfRange(key, at, at + 1 + key[at]);
    } else {
      int sharedTime = flags & 7;
      readUpToTimestamp(keyBytes, shared)
          .put(previous, previous.length - TAIL_BYTES, sharedTime)
          .put(take(Long.BYTES - sharedTime))
          .put((flags & 0x20) != 0 ? previous[previous.length - 1] : in.get());
    }
    value = (flags & 0x40) != 0 ? value : take(valueBytes);
  }

  /** Where the row differs from the last, the family is left out after it. */
  private ByteBuffer readUpToTimestamp(int keyBytes, int shared) {
    boolean isNewRow = key.length == 0 || shared < endOfRow(key);
    ByteBuffer out = startKey(keyBytes, shared);
    if (isNewRow) {
      out.put(take(Math.max(0, Short.BYTES - shared)));
      out.put(take(endOfRow(key) - out.position())).put(family);
    }
    return out.put(take(out.remaining() - TAIL_BYTES));
  }

  private ByteBuffer startKey(int keyBytes, int shared) {
    byte[] previous = key;
    key = new byte[Objects.checkIndex(keyBytes, MAX_KEY_BYTES)];
    return ByteBuffer.wrap(key).put(previous, 0, shared);
  }

  static int endOfRow(byte[] key) {
    return Short.BYTES + ByteBuffer.wrap(key).getChar();
  }

  private ByteBuffer take(int bytes) {
    ByteBuffer part = in.slice(in.position(), bytes);
    in.position(in.position() + bytes);
    return part;
  }

  private int varint() {
    Decoder digits =
        new Decoder(in.array(), in.arrayOffset() + in.position(), in.arrayOffset() + in.limit());
    int number = digits.getSize();
    in.position(digits.position() - in.arrayOffset());
    return number;
  }
}
