package basalt.storage.file;

import basalt.storage.cell.ReadContext;
import basalt.storage.io.Disk;
import basalt.storage.io.ReadAhead;
import org.jspecify.annotations.Nullable;

/**
 * Where one cursor reads its pages. A read on HDFS or a cold disk costs about the same whatever its
 * size, so there a cursor that is going forward reads ahead.
 */
final class PageSource {
  private static final int WINDOW_BYTES = 128 << 10;
  private static final int READS_BEFORE_READING_AHEAD = 3;

  private final Disk.Reader file;
  private final long fileBytes;
  private final ReadContext context;
  private @Nullable ReadAhead ahead;
  private long lastOffset;
  private int readsInTurn;

  PageSource(Disk.Reader file, long fileBytes, ReadContext context) {
    this.file = file;
    this.fileBytes = fileBytes;
    this.context = context;
  }

  Disk.Reader readerFor(long offset) {
    readsInTurn =
        offset > lastOffset && offset - lastOffset < WINDOW_BYTES / 2 ? readsInTurn + 1 : 0;
    lastOffset = offset;
    if (readsInTurn <= READS_BEFORE_READING_AHEAD || file.isQuick()) {
      return file;
    }
    if (ahead == null) {
      ahead = new ReadAhead(file, fileBytes, WINDOW_BYTES);
      context.hold(WINDOW_BYTES);
    }
    return ahead;
  }
}
