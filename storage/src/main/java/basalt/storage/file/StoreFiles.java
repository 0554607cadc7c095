package basalt.storage.file;

import basalt.storage.cell.Family;
import basalt.storage.io.Disk;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The store files in use. Regions that share a file share its handle and its cached blocks. */
public final class StoreFiles {
  private final Disk disk;
  private final BlockCache cache;
  private final Map<String, StoreFile> inUse = new ConcurrentHashMap<>();

  public StoreFiles(Disk disk, BlockCache cache) {
    this.disk = disk;
    this.cache = cache;
  }

  /** Returns the file, for the caller to release. It does no I/O. */
  public StoreFile acquire(String path, long sizeBytes, FileSummary summary) {
    return inUse.compute(
        path,
        (key, known) ->
            known != null && known.tryRetain()
                ? known
                : new StoreFile(
                    disk, cache, new PageSlots<>(), path, sizeBytes, summary, this::forget));
  }

  public boolean isInUse(String path) {
    return inUse.containsKey(path);
  }

  public StoreFileWriter create(String path, Family family) throws IOException {
    return new StoreFileWriter(disk, cache, path, family);
  }

  /** Completes and syncs a file that is not empty, and returns it for the caller to release. */
  public StoreFile finish(StoreFileWriter writer) throws IOException {
    StoreFile file = writer.finish(this::forget);
    inUse.put(file.path(), file);
    return file;
  }

  private void forget(StoreFile file) {
    inUse.remove(file.path(), file);
  }

  public BlockCache cache() {
    return cache;
  }
}
