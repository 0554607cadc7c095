package basalt.simulation.cluster;

import basalt.storage.io.Disk;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.random.RandomGenerator;

/** The files that all nodes see. As on HDFS, each change of a name is durable at once. */
public final class SharedFolder {
  /** A file's content. */
  static final class Content {
    byte[] bytes = new byte[0];
    int size;
    int syncedSize;
    boolean isFenced;
    boolean isDeleted;
  }

  private static final Content FOLDER = new Content();

  private final NavigableMap<String, Content> entries = new TreeMap<>();
  private long usedBytes;
  private long capacityBytes = Long.MAX_VALUE;

  /** Returns the paths of all files. */
  public List<String> files() {
    return entries.keySet().stream().filter(path -> entries.get(path) != FOLDER).toList();
  }

  Content create(String path) throws IOException {
    requireFolderOf(path);
    Content content = new Content();
    if (entries.putIfAbsent(path, content) != null) {
      throw new FileAlreadyExistsException(path);
    }
    return content;
  }

  void makeFolders(String path) {
    for (String folder = path; !folder.isEmpty(); folder = Disk.folderOf(folder)) {
      entries.putIfAbsent(folder, FOLDER);
    }
  }

  Content find(String path) throws NoSuchFileException {
    Content content = entries.get(path);
    if (content == null || content == FOLDER) {
      throw new NoSuchFileException(path);
    }
    return content;
  }

  List<String> list(String folder) {
    int prefix = folder.isEmpty() ? 0 : folder.length() + 1;
    List<String> names = new ArrayList<>();
    for (String path : below(folder).keySet()) {
      if (path.indexOf('/', prefix) < 0) {
        names.add(path.substring(prefix));
      }
    }
    return names;
  }

  void delete(String path) {
    Content content = below(path).isEmpty() ? entries.remove(path) : null;
    if (content != null && content != FOLDER) {
      usedBytes -= content.size;
      content.isDeleted = true;
    }
  }

  void rename(String from, String to) throws IOException {
    find(from);
    requireFolderOf(to);
    if (entries.containsKey(to)) {
      throw new FileAlreadyExistsException(to);
    }
    entries.put(to, entries.remove(from));
  }

  /** Renames a log's folder, unless that has been done, and returns the files that it moved. */
  List<Content> fence(String folder, String fenced) {
    if (entries.containsKey(fenced)) {
      return List.of();
    }
    makeFolders(fenced);
    List<Content> moved = new ArrayList<>();
    for (String name : list(folder)) {
      Content content = entries.remove(folder + "/" + name);
      content.isFenced = true;
      entries.put(fenced + "/" + name, content);
      moved.add(content);
    }
    entries.remove(folder);
    return moved;
  }

  /** Appends as much as there is room for, and throws if that is not all. */
  void append(Content file, byte[] bytes, int offset, int length) throws IOException {
    int count = (int) Math.min(length, freeBytes());
    if (file.size + count > file.bytes.length) {
      file.bytes = Arrays.copyOf(file.bytes, Math.max(2 * file.size, file.size + count));
    }
    System.arraycopy(bytes, offset, file.bytes, file.size, count);
    file.size += count;
    usedBytes += count;
    if (count < length) {
      throw new IOException("No space left on device");
    }
  }

  /** Keeps all that was synced, and none, some or all of the rest. */
  void tear(Content file, RandomGenerator random) {
    int unsynced = file.size - file.syncedSize;
    int lost = Math.max(0, Math.min(unsynced, random.nextInt(3 * unsynced + 1) - unsynced));
    file.size -= lost;
    file.syncedSize = file.size;
    usedBytes -= file.isDeleted ? 0 : lost;
  }

  long freeBytes() {
    return Math.max(0, capacityBytes - usedBytes);
  }

  void leaveRoomFor(long bytes) {
    capacityBytes = usedBytes + bytes;
  }

  void removeLimit() {
    capacityBytes = Long.MAX_VALUE;
  }

  private void requireFolderOf(String path) throws NoSuchFileException {
    String folder = Disk.folderOf(path);
    if (!folder.isEmpty() && entries.get(folder) != FOLDER) {
      throw new NoSuchFileException(folder);
    }
  }

  private SortedMap<String, Content> below(String folder) {
    return folder.isEmpty() ? entries : entries.subMap(folder + "/", folder + (char) ('/' + 1));
  }
}
