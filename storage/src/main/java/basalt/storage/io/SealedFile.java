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

  private SealedFile() {}

  /** Writes the file and makes it durable. If that fails, the file may still exist. */
  public static void publish(Disk disk, String path, Format format, Consumer<Encoder> body)
      throws IOException {
    write(disk, path, format, body);
    disk.syncFolder(Disk.folderOf(path));
  }

  /** Like {@link #publish}, but leaves syncing the folder to the caller, who may write several. */
  public static void write(Disk disk, String path, Format format, Consumer<Encoder> body)
      throws IOException {
    write(disk, path, path + TEMPORARY_SUFFIX, format, body);
  }

  /** For a name that several processes may race for. Each must have a temporary name of its own. */
  public static void write(
      Disk disk, String path, String temporary, Format format, Consumer<Encoder> body)
      throws IOException {
    Encoder out = new Encoder();
    format.putHeader(out);
    body.accept(out);
    out.putChecksum(0);

    disk.delete(temporary);
    try (Disk.Writer file = disk.create(temporary)) {
      file.append(out.array(), 0, out.size());
      file.finish();
    }
    disk.rename(temporary, path);
  }

  public static <T> T read(Disk disk, String path, Format format, Function<Decoder, T> body)
      throws IOException {
    byte[] bytes;
    try (Disk.Reader file = disk.open(path)) {
      bytes = new byte[Math.toIntExact(file.size())];
      file.read(0, bytes, 0, bytes.length);
    }
    String name = disk.describe(path);
    int end = bytes.length - Integer.BYTES;
    if (end < Format.HEADER_BYTES || Binary.getInt(bytes, end) != Binary.checksum(bytes, 0, end)) {
      throw format.damaged(name, 0, "its " + bytes.length + " bytes fail their checksum");
    }
    Decoder in = new Decoder(bytes, 0, end);
    format.checkHeader(in, name);
    try {
      return body.apply(in);
    } catch (IndexOutOfBoundsException e) {
      throw format.damaged(name, in.position(), "it cannot be parsed");
    }
  }
}
