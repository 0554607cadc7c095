package basalt.storage.file;

import basalt.api.Cell;
import basalt.storage.io.Binary;
import basalt.storage.io.Decoder;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import java.io.IOException;
import java.util.Arrays;

/**
 * The end of a store file.
 *
 * <pre>
 * root index offset and size | whether filters have columns | summary | int size of these | int CRC32C of all that | magic and version
 * </pre>
 */
record Footer(long rootOffset, int rootBytes, boolean filtersColumns, FileSummary summary) {
  private static final int TAIL_BYTES = 2 * Integer.BYTES + Format.HEADER_BYTES;
  private static final int MAX_BYTES = 3 * Cell.MAX_ROW_BYTES;

  void write(Encoder out) {
    int start = out.size();
    out.putVarint(rootOffset);
    out.putVarint(rootBytes);
    out.putBoolean(filtersColumns);
    summary.write(out);
    out.putInt(out.size() - start);
    out.putChecksum(start);
    StoreFile.FORMAT.putHeader(out);
  }

  /** Also checks the start of the file. */
  static Footer read(Disk.Reader file, long fileBytes, String name) throws IOException {
    if (fileBytes < Format.HEADER_BYTES + TAIL_BYTES) {
      throw StoreFile.FORMAT.damaged(name, fileBytes, "it ends there");
    }
    byte[] header = readAt(file, 0, Format.HEADER_BYTES);

    long tailOffset = fileBytes - TAIL_BYTES;
    byte[] tail = readAt(file, tailOffset, TAIL_BYTES);
    int size = Binary.getInt(tail, 0);
    if (!Arrays.equals(header, 0, header.length, tail, 2 * Integer.BYTES, TAIL_BYTES)) {
      throw StoreFile.FORMAT.damaged(name, 0, "its start and its end name different formats");
    }
    StoreFile.FORMAT.checkHeader(new Decoder(header), name);
    if (size < 0 || size > Math.min(MAX_BYTES, tailOffset)) {
      throw StoreFile.FORMAT.damaged(name, tailOffset, "it does not end in a footer");
    }
    byte[] body = readAt(file, tailOffset - size, size + Integer.BYTES);
    if (Binary.checksum(body, 0, body.length) != Binary.getInt(tail, Integer.BYTES)) {
      throw StoreFile.FORMAT.damaged(name, tailOffset - size, "its footer fails its checksum");
    }
    Decoder in = new Decoder(body);
    return new Footer(in.getVarint(), in.getSize(), in.getBoolean(), FileSummary.read(in));
  }

  private static byte[] readAt(Disk.Reader file, long offset, int size) throws IOException {
    byte[] bytes = new byte[size];
    file.read(offset, bytes, 0, size);
    return bytes;
  }
}
