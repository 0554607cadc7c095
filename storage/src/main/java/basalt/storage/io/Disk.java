package basalt.storage.io;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;

/**
 * The only way to files. Paths are relative and use {@code /}. Safe for many threads.
 *
 * <p>After a crash, a file's bytes are certain only up to its last {@link Writer#sync}, and a name
 * that was created, renamed or deleted only after {@link #syncFolder}.
 */
public interface Disk extends Closeable {
  /** Creates a file, and durably any folders above it. Fails if the file exists. */
  Writer create(String path) throws IOException;

  /** Opens an existing file to write over it from the start. Only if {@link #canOverwrite}. */
  Writer overwrite(String path) throws IOException;

  boolean canOverwrite();

  /** Opens a file. Throws {@link NoSuchFileException} if there is none. */
  Reader open(String path) throws IOException;

  /** Returns the names in a folder, in no order; none if it does not exist. */
  List<String> list(String folder) throws IOException;

  /** Deletes a file or an empty folder. Does nothing if there is none or the folder is in use. */
  void delete(String path) throws IOException;

  /** Renames atomically within one folder. Fails if the new name exists. */
  void rename(String from, String to) throws IOException;

  void syncFolder(String folder) throws IOException;

  /** Returns the path as an operator would type it, for messages. */
  String describe(String path);

  /** Writes a file from start to end. One thread at a time. Closing does not sync. */
  interface Writer extends Closeable {
    void append(byte[] bytes, int offset, int length) throws IOException;

    void sync() throws IOException;
  }

  /** Reads a file that no longer changes. Safe for many threads. */
  interface Reader extends Closeable {
    long size() throws IOException;

    /** Reads exactly {@code length} bytes, or throws {@link EOFException}. */
    void read(long position, byte[] into, int offset, int length) throws IOException;
  }

  /** Returns the folder that holds the path; empty for the root. */
  static String folderOf(String path) {
    return path.substring(0, Math.max(0, path.lastIndexOf('/')));
  }
}
