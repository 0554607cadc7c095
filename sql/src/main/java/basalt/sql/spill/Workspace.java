package basalt.sql.spill;

import basalt.sql.value.SqlError;

/** The memory and the temporary file of one statement. One thread at a time. */
public final class Workspace implements AutoCloseable {
  /** Less than this is not worth a spill, or a word with the pool. */
  static final int GRAIN_BYTES = 64 << 10;

  /** So that a runaway join cannot fill the disk. */
  private static final long MAX_FILE_BYTES = 16L << 30;

  private final StatementMemory pool;
  private long usedBytes;
  private final SpillFile file = new SpillFile(this::countSpill);
  private boolean hasSorter;

  public Workspace(StatementMemory pool) {
    this.pool = pool;
  }

  public long usedBytes() {
    return usedBytes;
  }

  public boolean hasSorter() {
    return hasSorter;
  }

  void noteSorter() {
    hasSorter = true;
  }

  public Claim claim() {
    return new Claim();
  }

  /** What one operator holds in memory. */
  public final class Claim {
    private long countedBytes;
    private boolean isAllowed = true;

    private Claim() {}

    /** Says how much it holds now. If this returns false, it must spill or stop growing. */
    public boolean holds(long bytes) {
      if (bytes - countedBytes >= GRAIN_BYTES || bytes < countedBytes) {
        long change = bytes - countedBytes;
        countedBytes = bytes;
        usedBytes += change;
        isAllowed = pool.take(change, usedBytes) || bytes < 4 * GRAIN_BYTES;
      }
      return isAllowed;
    }

    public void release() {
      holds(0);
    }
  }

  SpillFile file() {
    return file;
  }

  private void countSpill(int bytes) {
    if (file.sizeBytes() + bytes > MAX_FILE_BYTES) {
      throw SqlError.LIMIT.exception(
          "The statement needs over %d GB of temporary space.", MAX_FILE_BYTES >> 30);
    }
    pool.countSpill(bytes);
  }

  /** Gives back all memory and deletes the file. Nothing that was made in it may be used again. */
  @Override
  public void close() {
    if (usedBytes != 0) {
      pool.take(-usedBytes, 0);
      usedBytes = 0;
    }
    file.close();
  }
}
