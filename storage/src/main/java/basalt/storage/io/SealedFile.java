package basalt.storage.io;

import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A small file that is written once and read whole: a {@link Format} header, a body, and a CRC32C
 * of both. It appears under its name complete or not at all.
 */
public final class SealedFile {
  /** A file with this ending was being written. After a crash it can be deleted. */
  public static final String TEMPORARY_SUFFIX = ".tmp";

  /** Parses the body of a file of some format version. */
  public interface Parser<T> {
    T parse(Decoder in, int version);
  }

  private SealedFile() {}

  /** Writes the file and makes it durable. If that fails, the file may still exist. */
  public static void publish(Disk disk, String path, Format format, Consumer<Encoder> body)
      throws IOException {
    String temporary = path + TEMPORARY_SUFFIX;
    store(disk, temporary, encode(format, body));
    disk.rename(temporary, path);
    disk.syncFolder(Disk.folderOf(path));
  }

  public static <T> T read(Disk disk, String path, Format format, Function<Decoder, T> body)
      throws IOException {
    return parse(
        load(disk, path, format), disk.describe(path), format, (in, version) -> body.apply(in));
  }

  static byte[] encode(Format format, Consumer<Encoder> body) {
    Encoder out = new Encoder();
    format.putHeader(out);
    body.accept(out);
    out.putChecksum(0);
    return out.toArray();
  }

  static void store(Disk disk, String temporary, byte[] bytes) throws IOException {
    try (Disk.Writer file = replace(disk, temporary)) {
      file.append(bytes, 0, bytes.length);
      file.finish();
    }
  }

  /** There is seldom one to delete, and on a shared disk the attempt costs a call. */
  private static Disk.Writer replace(Disk disk, String path) throws IOException {
    try {
      return disk.create(path);
    } catch (IOException perhapsLeftOver) {
      disk.delete(path);
      return disk.create(path);
    }
  }

  /** Returns all of a file whose checksum holds. */
  static byte[] load(Disk disk, String path, Format format) throws IOException {
    return disk.read(
        path,
        file -> {
          byte[] bytes = new byte[Math.toIntExact(file.size())];
          file.read(0, bytes, 0, bytes.length);
          int end = bytes.length - Integer.BYTES;
          if (end < Format.HEADER_BYTES
              || Binary.getInt(bytes, end) != Binary.checksum(bytes, 0, end)) {
            throw format.damaged(
                disk.describe(path), 0, "its " + bytes.length + " bytes fail their checksum");
          }
          return bytes;
        });
  }

  static <T> T parse(byte[] bytes, String name, Format format, Parser<T> body) {
    Decoder in = new Decoder(bytes, 0, bytes.length - Integer.BYTES);
    int version = format.checkHeader(in, name);
    try {
      return body.parse(in, version);
    } catch (IndexOutOfBoundsException e) {
      throw format.damaged(name, in.position(), "it cannot be parsed");
    }
  }
}
