package basalt.storage.io;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

/**
 * A disk in memory that keeps no promise it does not have to. At a power cut each unsynced sector
 * survives or not by chance, and so does each unsynced change of a name. It can also fail one
 * operation, fill up, and flip bits.
 */
public final class ForgetfulDisk implements Disk {
  private static final int SECTOR_BYTES = 64;

  private final Random random;
  private final Map<String, File> names = new TreeMap<>();
  private final Map<String, File> durableNames = new TreeMap<>();
  private final List<NameChange> unsyncedNames = new ArrayList<>();
  private final Map<Object, String> openHandles = new IdentityHashMap<>();
  private final Set<String> fencedFolders = new HashSet<>();
  private boolean canOverwrite = true;
  private boolean isShared;
  private boolean reportsFreeBytes;
  private long operations;
  private final AtomicReference<Runnable> beforeNextStoreFile = new AtomicReference<>(() -> {});
  private boolean refusesManifests;
  private long powerFailsAt = Long.MAX_VALUE;
  private long faultAt = Long.MAX_VALUE;
  private long capacityBytes = Long.MAX_VALUE;

  private static final class File {
    byte[] bytes = new byte[0];
    int size;
    byte[] synced = new byte[0];
    int syncedSize;
    int dirtyFrom = Integer.MAX_VALUE;
    int dirtyTo;
    boolean isFenced;
  }

  /** Removes one name, adds another, or both at once. */
  private record NameChange(String removed, String added, File file) {
    String folder() {
      return Disk.folderOf(added == null ? removed : added);
    }

    void applyTo(Map<String, File> target) {
      if (removed != null) {
        target.remove(removed);
      }
      if (added != null) {
        target.put(added, file);
      }
    }
  }

  public ForgetfulDisk(long seed) {
    random = new Random(seed);
  }

  /** Makes this a disk that, like HDFS, can only append. */
  public synchronized ForgetfulDisk appendOnly() {
    canOverwrite = false;
    return this;
  }

  /** Makes this a disk that, like HDFS, several nodes use and that fences logs. */
  public synchronized ForgetfulDisk shared() {
    isShared = true;
    return appendOnly();
  }

  /** Returns how many changing operations there have been. */
  public synchronized long operations() {
    return operations;
  }

  /** Lets this many more changing operations through. All later ones fail. */
  public synchronized void losePowerAfter(long count) {
    powerFailsAt = operations + count;
  }

  public synchronized boolean hasLostPower() {
    return operations > powerFailsAt;
  }

  /** Lets this many more changing operations through, then fails just one. */
  public synchronized void failOnceAfter(long count) {
    faultAt = operations + count;
  }

  /** Runs a task in the middle of whatever next creates a store file. */
  public void beforeNextStoreFile(Runnable task) {
    beforeNextStoreFile.set(task);
  }

  /** Lets no region publish its files, until the next boot. */
  public synchronized void refuseManifests() {
    refusesManifests = true;
  }

  /** Leaves room for this many more bytes. */
  public synchronized void limitFreeBytes(long freeBytes) {
    capacityBytes = freeBytes == Long.MAX_VALUE ? freeBytes : usedBytes() + freeBytes;
  }

  /** Has the disk say how much room it has, so that it is seldom really filled. */
  public synchronized ForgetfulDisk reportingFreeBytes() {
    reportsFreeBytes = true;
    return this;
  }

  @Override
  public synchronized long freeBytes() {
    return reportsFreeBytes ? capacityBytes - usedBytes() : Long.MAX_VALUE;
  }

  public synchronized long usedBytes() {
    return names.values().stream().mapToLong(file -> file.size).sum();
  }

  /** Cuts the power, for good on this object, and returns what the disk holds at the next boot. */
  public synchronized ForgetfulDisk reboot() {
    powerFailsAt = -1;
    Map<String, File> survivors = new TreeMap<>(durableNames);
    unsyncedNames.stream()
        .filter(change -> random.nextBoolean())
        .forEach(change -> change.applyTo(survivors));
    ForgetfulDisk next = new ForgetfulDisk(random.nextLong());
    next.canOverwrite = canOverwrite;
    survivors.forEach((path, file) -> next.setContent(path, tear(file)));
    return next;
  }

  private byte[] tear(File file) {
    byte[] torn =
        Arrays.copyOf(
            Arrays.copyOf(file.synced, file.syncedSize),
            file.syncedSize + random.nextInt(file.size - file.syncedSize + 1));
    int keepPercent = random.nextInt(3) * 50;
    for (int at = file.dirtyFrom; at < Math.min(file.dirtyTo, torn.length); at += SECTOR_BYTES) {
      if (random.nextInt(100) < keepPercent) {
        System.arraycopy(file.bytes, at, torn, at, Math.min(SECTOR_BYTES, torn.length - at));
      }
    }
    return torn;
  }

  public synchronized List<String> paths() {
    return List.copyOf(names.keySet());
  }

  public synchronized byte[] content(String path) {
    return Arrays.copyOf(names.get(path).bytes, names.get(path).size);
  }

  public synchronized void setContent(String path, byte[] content) {
    File file = names.computeIfAbsent(path, absent -> new File());
    file.bytes = content.clone();
    file.synced = content.clone();
    file.size = content.length;
    file.syncedSize = content.length;
    durableNames.put(path, file);
  }

  public synchronized void flipBit(String path, int offset) {
    byte[] content = content(path);
    content[offset] ^= (byte) (1 << random.nextInt(Byte.SIZE));
    setContent(path, content);
  }

  /** Returns the paths of the readers and writers that are not closed. */
  public synchronized List<String> openFiles() {
    return List.copyOf(openHandles.values());
  }

  @Override
  public Writer create(String path) throws IOException {
    if (path.endsWith(".store")) {
      beforeNextStoreFile.getAndSet(() -> {}).run();
    }
    return createNow(path);
  }

  private synchronized Writer createNow(String path) throws IOException {
    if (refusesManifests && path.contains(".manifest")) {
      throw new IOException("Input/output error");
    }
    operate();
    if (names.containsKey(path)) {
      throw new FileAlreadyExistsException(path);
    }
    change(new NameChange(null, path, new File()));
    return new Handle(path);
  }

  @Override
  public synchronized Writer overwrite(String path) throws IOException {
    if (!canOverwrite) {
      throw new UnsupportedOperationException();
    }
    return new Handle(path);
  }

  @Override
  public synchronized boolean canOverwrite() {
    return canOverwrite;
  }

  @Override
  public synchronized Reader open(String path) throws IOException {
    return new Handle(path);
  }

  @Override
  public synchronized List<String> list(String folder) {
    String prefix = folder.isEmpty() ? "" : folder + "/";
    return names.keySet().stream()
        .filter(path -> path.startsWith(prefix))
        .map(path -> path.substring(prefix.length()).split("/", 2)[0])
        .distinct()
        .toList();
  }

  @Override
  public synchronized void delete(String path) throws IOException {
    if (names.containsKey(path)) {
      operate();
      change(new NameChange(path, null, null));
    }
  }

  @Override
  public synchronized void rename(String from, String to) throws IOException {
    operate();
    if (names.containsKey(to)) {
      throw new FileAlreadyExistsException(to);
    }
    change(new NameChange(from, to, find(from)));
  }

  @Override
  public synchronized void syncFolder(String folder) throws IOException {
    operate();
    unsyncedNames.stream()
        .filter(change -> change.folder().equals(folder))
        .forEach(change -> change.applyTo(durableNames));
    unsyncedNames.removeIf(change -> change.folder().equals(folder));
  }

  @Override
  public synchronized boolean isShared() {
    return isShared;
  }

  @Override
  public synchronized Writer createInLog(String path) throws IOException {
    if (fencedFolders.contains(Disk.folderOf(path))) {
      throw new NoSuchFileException(path);
    }
    return create(path);
  }

  @Override
  public synchronized String fence(String folder) {
    if (!isShared) {
      return folder;
    }
    fencedFolders.add(folder);
    for (String name : list(folder)) {
      File file = names.get(folder + "/" + name);
      file.isFenced = true;
      change(new NameChange(folder + "/" + name, folder + FENCED_SUFFIX + "/" + name, file));
    }
    return folder + FENCED_SUFFIX;
  }

  @Override
  public String describe(String path) {
    return path;
  }

  @Override
  public void close() {}

  private File find(String path) throws NoSuchFileException {
    File file = names.get(path);
    if (file == null) {
      throw new NoSuchFileException(path);
    }
    return file;
  }

  private void change(NameChange change) {
    change.applyTo(names);
    unsyncedNames.add(change);
  }

  private void operate() throws IOException {
    long number = operations++;
    if (number >= powerFailsAt) {
      throw new IOException("The power is off");
    }
    if (number == faultAt) {
      throw new IOException("Input/output error");
    }
  }

  private final class Handle implements Reader, Writer {
    private final File file;
    private int position;

    Handle(String path) throws IOException {
      file = find(path);
      openHandles.put(this, path);
    }

    @Override
    public long size() {
      synchronized (ForgetfulDisk.this) {
        return file.size;
      }
    }

    @Override
    public void read(long from, byte[] into, int offset, int length) throws IOException {
      synchronized (ForgetfulDisk.this) {
        if (!openHandles.containsKey(this)) {
          throw new IllegalStateException("Read after close");
        }
        if (from + length > file.size) {
          throw new EOFException();
        }
        System.arraycopy(file.bytes, (int) from, into, offset, length);
      }
    }

    @Override
    public void append(byte[] bytes, int offset, int length) throws IOException {
      synchronized (ForgetfulDisk.this) {
        operate();
        checkNotFenced();
        long room =
            capacityBytes == Long.MAX_VALUE
                ? length
                : Math.max(0, capacityBytes - usedBytes()) + file.size - position;
        int count = (int) Math.min(length, room);
        if (position + count > file.bytes.length) {
          file.bytes = Arrays.copyOf(file.bytes, 2 * (position + count));
        }
        System.arraycopy(bytes, offset, file.bytes, position, count);
        file.dirtyFrom = Math.min(file.dirtyFrom, position);
        position += count;
        file.dirtyTo = Math.max(file.dirtyTo, position);
        file.size = Math.max(file.size, position);
        if (count < length) {
          throw new IOException("No space left on device");
        }
      }
    }

    @Override
    public void sync() throws IOException {
      synchronized (ForgetfulDisk.this) {
        checkNotFenced();
        try {
          operate();
        } catch (IOException e) {
          // As on Linux: what a failed sync did not write is forgotten, so a second one proves
          // nothing.
          if (!hasLostPower()) {
            file.synced = tear(file);
            file.syncedSize = file.synced.length;
            markClean();
          }
          throw e;
        }
        if (file.synced.length < file.size) {
          file.synced = Arrays.copyOf(file.synced, file.bytes.length);
        }
        if (file.dirtyFrom < file.dirtyTo) {
          System.arraycopy(
              file.bytes,
              file.dirtyFrom,
              file.synced,
              file.dirtyFrom,
              file.dirtyTo - file.dirtyFrom);
        }
        file.syncedSize = file.size;
        markClean();
      }
    }

    private void checkNotFenced() throws IOException {
      if (file.isFenced) {
        throw new IOException("The file is fenced");
      }
    }

    private void markClean() {
      file.dirtyFrom = Integer.MAX_VALUE;
      file.dirtyTo = 0;
    }

    @Override
    public void close() {
      synchronized (ForgetfulDisk.this) {
        openHandles.remove(this);
      }
    }
  }
}
