package basalt.storage.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import basalt.runtime.Randomness;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The folder {@code set-aside}, for files that an operator has given up on. A note there, in plain
 * text, records that. Once nothing uses a file that has a note, it moves beside the note instead of
 * being deleted. The folder is listed once, so use an instance for one task only.
 */
public final class SetAside {
  public static final String FOLDER = "set-aside";

  private static final String NOTE_SUFFIX = ".txt";

  private final Disk disk;
  private final Set<String> names = ConcurrentHashMap.newKeySet();

  public SetAside(Disk disk) throws IOException {
    this.disk = disk;
    names.addAll(disk.list(FOLDER));
  }

  /** Durably records that a file, which may be missing, is given up on. */
  public void add(String path, String reason) throws IOException {
    if (!has(path)) {
      String note = nameOf(path) + NOTE_SUFFIX;
      byte[] text = (path + "\n" + reason + "\n").getBytes(UTF_8);
      SealedFile.store(disk, FOLDER + "/" + note, text);
      disk.syncFolder(FOLDER);
      names.add(note);
    }
  }

  public boolean has(String path) {
    return names.contains(nameOf(path) + NOTE_SUFFIX);
  }

  /** Takes away a file that nothing uses: to this folder if it has a note, and else for good. */
  public void remove(String path) throws IOException {
    if (!has(path)) {
      disk.delete(path);
      return;
    }
    String name = nameOf(path);
    try {
      // A file that was put back has the name of one that is here already.
      disk.rename(
          path,
          FOLDER + "/" + name + (names.contains(name) ? "." + Randomness.SYSTEM.uniqueName() : ""));
    } catch (NoSuchFileException | FileNotFoundException hasGone) {
      return;
    }
    disk.syncFolder(FOLDER);
  }

  /** A segment has only a number, so it takes the name of its log too. Other names are unique. */
  private static String nameOf(String path) {
    return path.startsWith("log/")
        ? path.replace(Disk.FENCED_SUFFIX, "").replace('/', '-')
        : path.substring(path.lastIndexOf('/') + 1);
  }
}
