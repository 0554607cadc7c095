package basalt.transfer.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.zip.GZIPInputStream;
import net.jpountz.lz4.LZ4Factory;
import org.apache.parquet.format.CompressionCodec;
import org.xerial.snappy.Snappy;

/** Decompresses pages. */
final class PageCodecs {
  static final Set<CompressionCodec> LACKING =
      Set.of(CompressionCodec.BROTLI, CompressionCodec.LZO);

  private PageCodecs() {}

  /** Takes the bytes from an offset to the end, which must come to the given size. */
  static byte[] decompress(CompressionCodec codec, byte[] packed, int from, int size)
      throws IOException {
    int length = packed.length - from;
    byte[] plain = new byte[size];
    if (size == 0) {
      return plain;
    }
    long found =
        switch (codec) {
          case UNCOMPRESSED -> {
            System.arraycopy(packed, from, plain, 0, Math.min(length, size));
            yield length;
          }
          case SNAPPY ->
              Snappy.uncompressedLength(packed, from, length) == size
                  ? Snappy.uncompress(packed, from, length, plain, 0)
                  : -1;
          case ZSTD -> Zstd.decompressByteArray(plain, 0, size, packed, from, length);
          case GZIP -> {
            try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(packed, from, length))) {
              // Only reading to the end checks the stream's own checksum.
              yield in.readNBytes(plain, 0, size) + (in.read() < 0 ? 0 : 1);
            }
          }
          case LZ4_RAW -> lz4(packed, from, length, plain, 0);
          case LZ4 -> framedLz4(packed, from, plain);
          case BROTLI, LZO -> throw new IllegalArgumentException(codec.name());
        };
    if (found != size) {
      throw new IOException("a page does not unpack to the size that its header gives");
    }
    return plain;
  }

  /** Hadoop's runs of an int plain size and then sized blocks. Others wrote one bare block. */
  private static int framedLz4(byte[] packed, int from, byte[] plain) {
    ByteBuffer in = ByteBuffer.wrap(packed).position(from);
    if (in.remaining() < 2 * Integer.BYTES
        || Integer.compareUnsigned(in.getInt(in.position()), plain.length) > 0) {
      return lz4(packed, in.position(), in.remaining(), plain, 0);
    }
    int done = 0;
    while (done < plain.length) {
      for (int runEnd = done + in.getInt(); done < runEnd; ) {
        int length = in.getInt();
        done += lz4(packed, in.position(), length, plain, done);
        in.position(in.position() + length);
      }
    }
    return done;
  }

  private static int lz4(byte[] packed, int from, int length, byte[] plain, int to) {
    return LZ4Factory.safeInstance()
        .safeDecompressor()
        .decompress(packed, from, length, plain, to, plain.length - to);
  }
}
