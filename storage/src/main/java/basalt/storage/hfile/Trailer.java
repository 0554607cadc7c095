package basalt.storage.hfile;

import basalt.api.Bytes;
import basalt.storage.io.Decoder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * The end of an HFile of version 3: a magic, a delimited protobuf message, padding to 4 kB, and the
 * version.
 *
 * @param lastDataBlock its offset, or -1 if the file has no cell
 */
record Trailer(long fileInfo, long lastDataBlock, long cellCount, int codec) {
  static final int BYTES = 4096;

  private static final int VERSION = 3;
  private static final int FILE_INFO = 1;
  private static final int CELL_COUNT = 7;
  private static final int LAST_DATA_BLOCK = 10;
  private static final int CODEC = 12;
  private static final int ENCRYPTION_KEY = 13;
  private static final int LENGTH_DELIMITED = 2;

  static Trailer parse(byte[] bytes) throws IOException {
    int version = ByteBuffer.wrap(bytes).getInt(BYTES - Integer.BYTES) & 0xFFFFFF;
    if (version != VERSION || !Bytes.wrap(bytes).startsWith(Bytes.of("TRABLK\"$"))) {
      throw new IOException(
          version == 2
              ? "it is an HFile of version 2, and only version 3 is read"
              : "it does not end as an HFile does");
    }
    Decoder in = new Decoder(new Decoder(bytes, Long.BYTES, BYTES).getBytes().array());
    Map<Integer, Long> numbers = new HashMap<>();
    while (in.hasMore()) {
      int tag = in.getSize();
      if (tag >>> 3 == ENCRYPTION_KEY) {
        throw new IOException("it is encrypted");
      }
      numbers.put(
          tag >>> 3, (tag & 7) == LENGTH_DELIMITED ? in.skip(in.getSize()) : in.getVarint());
    }
    return new Trailer(
        numbers.getOrDefault(FILE_INFO, -1L),
        numbers.getOrDefault(LAST_DATA_BLOCK, -1L),
        numbers.getOrDefault(CELL_COUNT, 0L),
        numbers.getOrDefault(CODEC, 2L).intValue());
  }

  /** Parses the file info block: PBUF, then a delimited message of key and value pairs. */
  static Map<String, Bytes> parseFileInfo(byte[] block) {
    Decoder in = new Decoder(new Decoder(block, Integer.BYTES, block.length).getBytes().array());
    Map<String, Bytes> info = new HashMap<>();
    while (in.hasMore()) {
      Decoder pair = new Decoder(field(in).array());
      info.put(field(pair).toText(), field(pair));
    }
    return info;
  }

  private static Bytes field(Decoder in) {
    in.getVarint();
    return in.getBytes();
  }
}
