package basalt.simulation.cluster;

import basalt.simulation.schedule.SeededScheduler;
import basalt.storage.io.Disk;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * One process's way to the {@link SharedFolder}, with HDFS's rules: files only grow, a writer that
 * has failed stays so, and a deleted file is gone for its readers too. Operations take time.
 */
final class NodeDisk implements Disk {
  private interface Change {
    void make() throws IOException;
  }

  private final SeededScheduler scheduler;
  private final SharedFolder folder;
  private final FaultRates faults;
  private final BooleanSupplier isInReach;
  private final Set<SharedFolder.Content> unsynced = new LinkedHashSet<>();
  private final List<String> openFiles = new ArrayList<>();
  private int changesUntilTrigger;
  private Runnable trigger;

  NodeDisk(
      SeededScheduler scheduler,
      SharedFolder folder,
      FaultRates faults,
      BooleanSupplier isInReach) {
    this.scheduler = scheduler;
    this.folder = folder;
    this.faults = faults;
    this.isInReach = isInReach;
  }

  void losePower() {
    unsynced.forEach(file -> folder.tear(file, scheduler.random()));
    unsynced.clear();
  }

  /** Runs the action just before the change that follows so many others. */
  void afterChanges(int changes, Runnable action) {
    changesUntilTrigger = changes + 1;
    trigger = action;
  }

  List<String> openFiles() {
    return openFiles;
  }

  @Override
  public Writer create(String path) throws IOException {
    travel(path);
    folder.makeFolders(Disk.folderOf(path));
    return newFile(path, false);
  }

  @Override
  public Writer createInLog(String path) throws IOException {
    return newFile(path, true);
  }

  private Writer newFile(String path, boolean isLog) throws IOException {
    change("create", path, () -> folder.create(path));
    return new FileOutput(path, isLog);
  }

  @Override
  public void beginLog(String path) throws IOException {
    change("begin", path, () -> folder.makeFolders(path));
  }

  @Override
  public String fence(String path) throws IOException {
    String fenced = path + FENCED_SUFFIX;
    change(
        "fence",
        path,
        () -> folder.fence(path, fenced).forEach(file -> folder.tear(file, scheduler.random())));
    return fenced;
  }

  @Override
  public Reader open(String path) throws IOException {
    beforeRead(path);
    return new FileInput(path);
  }

  @Override
  public List<String> list(String path) throws IOException {
    beforeRead(path);
    List<String> names = folder.list(path);
    Collections.rotate(names, scheduler.random().nextInt(names.size() + 1));
    return names;
  }

  @Override
  public void delete(String path) throws IOException {
    change("delete", path, () -> folder.delete(path));
  }

  @Override
  public void rename(String from, String to) throws IOException {
    change("rename to", to, () -> folder.rename(from, to));
  }

  @Override
  public void syncFolder(String path) {}

  @Override
  public Writer overwrite(String path) {
    throw new UnsupportedOperationException();
  }

  @Override
  public boolean canOverwrite() {
    return false;
  }

  @Override
  public boolean isShared() {
    return true;
  }

  @Override
  public String describe(String path) {
    return path;
  }

  @Override
  public void close() {}

  private void change(String verb, String path, Change change) throws IOException {
    if (changesUntilTrigger > 0 && --changesUntilTrigger == 0) {
      trigger.run();
    }
    travel(path);
    boolean fails = faults.strikes(Fault.FAILED_WRITE, path);
    if (!fails || scheduler.random().nextBoolean()) {
      change.make();
      scheduler.trace().add(scheduler.process() + " " + verb + " " + path);
    }
    if (fails) {
      throw new IOException("Input/output error");
    }
  }

  private void beforeRead(String path) throws IOException {
    travel(path);
    if (faults.strikes(Fault.FAILED_READ, path)) {
      throw new IOException("Input/output error");
    }
  }

  private void travel(String path) throws IOException {
    boolean isSlow = faults.strikes(Fault.SLOW_FILE_OPERATION, path);
    scheduler.sleep(scheduler.random().nextLong(isSlow ? 300_000_000 : 400_000));
    if (!isInReach.getAsBoolean()) {
      throw new IOException("The disk is out of reach");
    }
  }

  private abstract class OpenFile implements Closeable {
    final String path;
    final SharedFolder.Content file;
    boolean isClosed;

    OpenFile(String path) throws IOException {
      this.path = path;
      file = folder.find(path);
      openFiles.add(path);
    }

    @Override
    public void close() {
      if (!isClosed) {
        openFiles.remove(path);
      }
      isClosed = true;
    }
  }

  private final class FileInput extends OpenFile implements Reader {
    private final int size = file.size;

    FileInput(String path) throws IOException {
      super(path);
    }

    @Override
    public long size() {
      return size;
    }

    @Override
    public void read(long position, byte[] into, int offset, int length) throws IOException {
      beforeRead(path);
      if (isClosed || file.isDeleted) {
        throw new IOException(path + " is closed or deleted");
      }
      if (position + length > Math.min(size, file.size)) {
        throw new EOFException(path);
      }
      System.arraycopy(file.bytes, (int) position, into, offset, length);
    }
  }

  private final class FileOutput extends OpenFile implements Writer {
    private final boolean isLog;
    private boolean hasFailed;

    FileOutput(String path, boolean isLog) throws IOException {
      super(path);
      this.isLog = isLog;
    }

    @Override
    public void append(byte[] bytes, int offset, int length) throws IOException {
      attempt(
          () -> {
            requireWritable();
            boolean tears = faults.strikes(Fault.TORN_WRITE, path);
            unsynced.add(file);
            folder.append(
                file, bytes, offset, tears ? scheduler.random().nextInt(length + 1) : length);
            if (tears) {
              throw new IOException("Input/output error");
            }
          });
    }

    @Override
    public void sync() throws IOException {
      attempt(() -> change("sync", path, this::makeDurable));
    }

    private void makeDurable() throws IOException {
      requireWritable();
      if (isLog && faults.strikes(Fault.LOST_REPLICA, path)) {
        throw new ReplicaLostException("A replica of " + path + " is lost");
      }
      file.syncedSize = file.size;
      unsynced.remove(file);
    }

    private void requireWritable() throws IOException {
      if (hasFailed || isClosed || file.isFenced || file.isDeleted) {
        throw new IOException(path + " has failed, or is closed, fenced or deleted");
      }
      if (!scheduler.process().isAlive()) {
        throw new IOException("The power is off");
      }
    }

    private void attempt(Change change) throws IOException {
      try {
        change.make();
      } catch (IOException e) {
        hasFailed = true;
        folder.tear(file, scheduler.random());
        throw e;
      }
    }
  }
}
