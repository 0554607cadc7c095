package basalt.storage.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;

/**
 * A kind of file. Every file starts with its four-letter magic and its format version, an int.
 *
 * @param title what messages call such a file
 * @param version the one that is written
 * @param oldestVersion the lowest that is read
 */
public record Format(String title, String magic, int version, int oldestVersion) {
  public static final int HEADER_BYTES = 8;

  public Format(String title, String magic, int version) {
    this(title, magic, version, version);
  }

  public void putHeader(Encoder out) {
    out.putRaw(magic.getBytes(UTF_8), 0, Integer.BYTES);
    out.putInt(version);
  }

  /** Whether the bytes start with this format's magic. */
  public boolean matches(byte[] header) {
    return Bytes.wrap(header).startsWith(Bytes.of(magic));
  }

  /**
   * Returns the version in a header that has passed a check. Refuses another kind of file, or a
   * version that this build cannot read.
   */
  public int checkHeader(Decoder in, String file) {
    if (!matches(Bytes.copyOf(in.array(), in.skip(Integer.BYTES), Integer.BYTES).array())) {
      throw damaged(file, 0, "it does not start with " + magic);
    }
    int found = in.getInt();
    if (found < oldestVersion || found > version) {
      throw ErrorCode.UNSUPPORTED.exception(
          "%s %s has format version %d, and this Basalt reads %s. Use the Basalt that wrote it.",
          title,
          file,
          found,
          oldestVersion == version ? version : oldestVersion + " to " + version);
    }
    return found;
  }

  public BasaltException damaged(String file, long offset, String symptom) {
    return damaged(title, file, offset, symptom);
  }

  public static BasaltException damaged(String title, String file, long offset, String symptom) {
    return ErrorCode.DAMAGED.exception(
        "%s %s is damaged at offset %d: %s.", title, file, offset, symptom);
  }

  public BasaltException missing(String file) {
    return ErrorCode.DAMAGED.exception("%s %s is missing.", title, file);
  }

  /** Returns the failure if it reports damage, and throws any other. */
  public static BasaltException requireDamage(BasaltException failure) {
    if (failure.code() != ErrorCode.DAMAGED) {
      throw failure;
    }
    return failure;
  }

  /** Returns a report of damage in a database, with what an operator can do about it. */
  public static BasaltException withRemedy(BasaltException damage) {
    return new BasaltException(
        damage.code(),
        damage.getMessage()
            + " Check the disk. 'basalt salvage' says what is lost, and can serve the rest.",
        damage);
  }
}
