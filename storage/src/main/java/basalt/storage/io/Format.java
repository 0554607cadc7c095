package basalt.storage.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;

/**
 * A kind of file. Every file starts with its four-letter magic and its format version, an int.
 *
 * @param title what messages call such a file
 */
public record Format(String title, String magic, int version) {
  public static final int HEADER_BYTES = 8;

  public void putHeader(Encoder out) {
    out.putRaw(magic.getBytes(UTF_8), 0, Integer.BYTES);
    out.putInt(version);
  }

  /** Whether the bytes start with this format's magic. */
  public boolean matches(byte[] header) {
    return Bytes.wrap(header).startsWith(Bytes.of(magic));
  }

  /** Refuses another kind of file, or a version that this build cannot read. */
  public void checkHeader(Decoder in, String file) {
    if (!matches(Bytes.copyOf(in.array(), in.skip(Integer.BYTES), Integer.BYTES).array())) {
      throw damaged(file, 0, "it does not start with " + magic);
    }
    int found = in.getInt();
    if (found != version) {
      throw damaged(
          file,
          Integer.BYTES,
          "it has format version "
              + found
              + " where this Basalt reads "
              + version
              + ", unless a newer Basalt wrote it");
    }
  }

  public BasaltException damaged(String file, long offset, String symptom) {
    return ErrorCode.DAMAGED.exception(
        "%s %s is damaged at offset %d: %s. Check the disk, then restore the file from a backup.",
        title, file, offset, symptom);
  }
}
