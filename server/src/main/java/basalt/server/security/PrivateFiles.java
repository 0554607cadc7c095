package basalt.server.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.storage.io.LocalDisk;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;

/** Writes local text files that only their owner can read, from the moment that they exist. */
final class PrivateFiles {
  private PrivateFiles() {}

  /** Refuses to replace a file. */
  static void create(Path file, String text) throws IOException {
    write(file, text, Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE));
  }

  /** Creates the file if need be, and returns its new size. */
  static long append(Path file, String text) throws IOException {
    return write(file, text, Set.of(StandardOpenOption.CREATE, StandardOpenOption.APPEND));
  }

  private static long write(Path file, String text, Set<StandardOpenOption> options)
      throws IOException {
    try (FileChannel channel =
        FileChannel.open(file, options, LocalDisk.privately(file, "rw-------"))) {
      Channels.newOutputStream(channel).write(text.getBytes(UTF_8));
      channel.force(false);
      return channel.size();
    }
  }
}
