package basalt.storage.file;

import basalt.api.schema.FamilySchema.Compression;
import basalt.storage.io.Binary;
import basalt.storage.io.Encoder;
import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/**
 * The unit in which a store file is checksummed, compressed and cached.
 *
 * <pre>
 * content, perhaps compressed | int content size | byte codec | int CRC32C of all that, xor the offset
 * </pre>
 *
 * The offset is in the checksum so that a sound page in the wrong place fails it.
 *
 * <p>In memory a page is its plain content, still followed by a trailer's worth of bytes, so that
 * an uncompressed one is never copied.
 */
final class PageFormat {
  static final int TRAILER_BYTES = Integer.BYTES + 1 + Integer.BYTES;

  /** A codec's number on disk is its place here. */
  private static final List<Compression> CODECS =
      List.of(
          Compression.NONE, Compression.SNAPPY, Compression.LZ4, Compression.ZSTD, Compression.GZ);

  private PageFormat() {}

  static int contentBytes(byte[] page) {
    return page.length - TRAILER_BYTES;
  }

  /** Returns the page's size as stored. */
  static int write(byte[] content, int from, int size, Compression codec, PageOutput out)
      throws IOException {
    byte[] packed =
        codec == Compression.NONE
            ? content
            : compress(codec, Arrays.copyOfRange(content, from, from + size));
    // A small saving is not worth decompressing for.
    boolean isPacked = codec != Compression.NONE && packed.length < size - size / 8;
    ByteBuffer body = isPacked ? ByteBuffer.wrap(packed) : ByteBuffer.wrap(content, from, size);
    Encoder trailer = new Encoder(TRAILER_BYTES);
    trailer.putInt(size);
    trailer.putByte(isPacked ? CODECS.indexOf(codec) : 0);
    CRC32C checksum = new CRC32C();
    checksum.update(body.duplicate());
    checksum.update(trailer.array(), 0, trailer.size());
    trailer.putInt((int) checksum.getValue() ^ Long.hashCode(out.position()));
    out.put(body.array(), body.position(), body.remaining());
    out.put(trailer.array(), 0, trailer.size());
    return body.remaining() + TRAILER_BYTES;
  }

  /** Returns content as a page is kept in memory. */
  static byte[] inMemory(Encoder content) {
    return Arrays.copyOf(content.array(), content.size() + TRAILER_BYTES);
  }

  /**
   * Checks a page that starts an array, and returns it as it is kept in memory; null if damaged. An
   * uncompressed one is that array.
   */
  static byte @Nullable [] open(byte[] stored, int storedBytes, long offset) {
    int end = storedBytes - TRAILER_BYTES;
    int checked = storedBytes - Integer.BYTES;
    if (end < 0
        || Binary.getInt(stored, checked)
            != (Binary.checksum(stored, 0, checked) ^ Long.hashCode(offset))) {
      return null;
    }
    int size = Binary.getInt(stored, end);
    int codec = stored[end + Integer.BYTES];
    if (codec == 0) {
      return stored;
    }
    try {
      Codecs.require(CODECS.get(codec));
      byte[] page = new byte[size + TRAILER_BYTES];
      return decompress(CODECS.get(codec), stored, end, page, size) == size ? page : null;
    } catch (IOException
        | LZ4Exception
        | ZstdException
        | IndexOutOfBoundsException
        | NegativeArraySizeException e) {
      return null;
    }
  }

  /** Whether the bytes at an index could be the trailer of a page with a body of this size. */
  static boolean mayBeTrailer(byte[] bytes, int index, long bodyBytes) {
    int codec = bytes[index + Integer.BYTES];
    int size = Binary.getInt(bytes, index);
    return codec == 0 ? size == bodyBytes : codec > 0 && codec < CODECS.size() && size > bodyBytes;
  }

  static byte[] compress(Compression codec, byte[] content) throws IOException {
    return switch (codec) {
      case NONE -> content;
      case SNAPPY -> Snappy.compress(content);
      case LZ4 -> LZ4Factory.fastestInstance().fastCompressor().compress(content);
      case ZSTD -> Zstd.compress(content);
      case GZ -> {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(packed)) {
          out.write(content);
        }
        yield packed.toByteArray();
      }
    };
  }

  private static long decompress(
      Compression codec, byte[] packed, int packedBytes, byte[] into, int size) throws IOException {
    return switch (codec) {
      case NONE -> -1;
      case SNAPPY ->
          Snappy.uncompressedLength(packed, 0, packedBytes) == size
              ? Snappy.uncompress(packed, 0, packedBytes, into, 0)
              : -1;
      case LZ4 ->
          LZ4Factory.fastestInstance()
              .safeDecompressor()
              .decompress(packed, 0, packedBytes, into, 0, size);
      case ZSTD -> Zstd.decompressByteArray(into, 0, size, packed, 0, packedBytes);
      case GZ -> {
        try (InputStream in =
            new InflaterInputStream(new ByteArrayInputStream(packed, 0, packedBytes))) {
          yield in.readNBytes(into, 0, size);
        }
      }
    };
  }
}
