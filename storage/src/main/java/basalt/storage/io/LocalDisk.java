package basalt.storage.io;

import static java.util.Objects.requireNonNull;

import basalt.runtime.Clock;
import basalt.runtime.NodeRuntime;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.channels.FileChannel;
import java.nio.file.FileStore;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A {@link Disk} in a local folder, which it locks against other processes. */
public final class LocalDisk implements Disk {
  private static final String LOCK_FILE = "lock";

  // Closing any handle on a file drops the process's POSIX lock, so a second open must not happen.
  private static final Set<Path> OPEN_ROOTS = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final @Nullable FileChannel lock;
  private final Clock clock;

  /** A file has one sync here at most. The threads end by themselves. */
  private final Executor syncing;

  private volatile @Nullable FileStore volume;

  private LocalDisk(Path root, @Nullable FileChannel lock, NodeRuntime runtime) {
    clock = runtime.clock();
    syncing = runtime.scheduler().growingLane("sync", Integer.MAX_VALUE);
    this.root = root;
    this.lock = lock;
  }

  /** Opens the folder for a tool that runs no node. */
  public static LocalDisk open(Path folder) throws IOException {
    return open(folder, NodeRuntime.system());
  }

  /** Opens the folder, and creates it if need be. */
  public static LocalDisk open(Path folder, NodeRuntime runtime) throws IOException {
    createFolders(folder.toAbsolutePath());
    Path root = folder.toRealPath();
    IOException inUse =
        new IOException("The data folder " + root + " is in use by another Basalt.");
    if (!OPEN_ROOTS.add(root)) {
      throw inUse;
    }
    try {
      FileChannel lock =
          FileChannel.open(
              root.resolve(LOCK_FILE),
              Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE),
              privately(root, "rw-------"));
      if (lock.tryLock() == null) {
        lock.close();
        throw inUse;
      }
      return new LocalDisk(root, lock, runtime);
    } catch (IOException e) {
      OPEN_ROOTS.remove(root);
      throw e;
    }
  }

  /** Opens a folder to read it, without the lock. */
  public static LocalDisk view(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException(folder + " is not a folder.");
    }
    return new LocalDisk(folder.toRealPath(), null, NodeRuntime.system());
  }

  @Override
  public Writer create(String path) throws IOException {
    Path file = root.resolve(path);
    // Excludes delete, which could remove the folder while it is still empty.
    synchronized (this) {
      createFolders(requireNonNull(file.getParent()));
      return new LocalFile(
          clock,
          syncing,
          file,
          Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
          privately(file, "rw-------"));
    }
  }

  @Override
  public Writer overwrite(String path) throws IOException {
    return new LocalFile(clock, syncing, root.resolve(path), Set.of(StandardOpenOption.WRITE));
  }

  @Override
  public boolean canOverwrite() {
    return lock != null;
  }

  @Override
  public String realPath(String absolute) throws IOException {
    Path path = Path.of(absolute);
    return (Files.exists(path) ? path.toRealPath() : path.normalize()).toString();
  }

  @Override
  public Reader open(String path) throws IOException {
    return new LocalFile(clock, syncing, root.resolve(path), Set.of(StandardOpenOption.READ));
  }

  @Override
  public List<String> list(String folder) throws IOException {
    try (Stream<Path> entries = Files.list(root.resolve(folder))) {
      return entries.map(entry -> entry.getFileName().toString()).toList();
    } catch (NoSuchFileException | NotDirectoryException e) {
      return List.of();
    }
  }

  @Override
  public void delete(String path) throws IOException {
    Path target = root.resolve(path);
    if (!Files.isDirectory(target)) {
      Files.deleteIfExists(target);
      return;
    }
    synchronized (this) {
      if (list(path).isEmpty()) {
        Files.deleteIfExists(target);
      }
    }
  }

  @Override
  public void rename(String from, String to) throws IOException {
    Files.move(root.resolve(from), root.resolve(to));
  }

  @Override
  public void syncFolder(String folder) throws IOException {
    LocalFile.syncFolder(root.resolve(folder));
  }

  @Override
  public long freeBytes() throws IOException {
    FileStore known = volume;
    if (known == null) {
      known = Files.getFileStore(root);
      volume = known;
    }
    // Some file systems give no sizes at all.
    return known.getTotalSpace() == 0 ? Long.MAX_VALUE : known.getUsableSpace();
  }

  @Override
  public String describe(String path) {
    return root.resolve(path).toString();
  }

  @Override
  public void close() throws IOException {

    if (lock != null && lock.isOpen()) {
      lock.close();
      OPEN_ROOTS.remove(root);
    }
  }

  private static void createFolders(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      Path parent = requireNonNull(folder.getParent());
      createFolders(parent);
      Files.createDirectories(folder, privately(folder, "rwx------"));
      LocalFile.syncFolder(parent);
    }
  }

  /** Returns what creates a file with these POSIX permissions, where there are such. */
  public static FileAttribute<?>[] privately(Path path, String permissions) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix")
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(permissions))
        }
        : new FileAttribute<?>[0];
  }
}
