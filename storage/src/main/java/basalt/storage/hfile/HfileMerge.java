package basalt.storage.hfile;

import basalt.api.Bytes;
import basalt.storage.cell.StoredCell;
import basalt.storage.io.Disk;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The cells of several HFiles in the order of a scan. Of equal cells, the later file's comes first.
 */
public final class HfileMerge implements Closeable {
  private record Head(StoredCell cell, HfileReader reader, int rank) {}

  private final PriorityQueue<Head> heads = new PriorityQueue<>(HfileMerge::compare);
  private final List<Disk.Reader> files = new ArrayList<>();
  private @Nullable Head taken;

  /**
   * Adds a file, before any cell is read. As in HBase, its folder and not its content names the
   * family.
   */
  public void open(Disk disk, String path, Bytes family) throws IOException {
    Disk.Reader file = disk.open(path);
    files.add(file);
    advance(new HfileReader(file, disk.describe(path), family), files.size());
  }

  @Override
  public void close() throws IOException {
    for (Disk.Reader file : files) {
      file.close();
    }
  }

  /** Returns a view of the next cell, or null at the end. */
  public @Nullable StoredCell next() {
    if (taken != null) {
      advance(taken.reader(), taken.rank());
    }
    taken = heads.poll();
    return taken == null ? null : taken.cell();
  }

  private void advance(HfileReader reader, int rank) {
    StoredCell cell = reader.next();
    if (cell != null) {
      cell.sequence = reader.lastSequence();
      heads.add(new Head(cell, reader, rank));
    }
  }

  private static int compare(Head leftHead, Head rightHead) {
    StoredCell left = leftHead.cell();
    StoredCell right = rightHead.cell();
    int order = left.compareRow(right);
    order = order != 0 ? order : left.family.compareTo(right.family);
    order = order != 0 ? order : left.compareQualifier(right);
    return order != 0
        ? order
        : left.precedes(right) ? -1 : right.precedes(left) ? 1 : rightHead.rank() - leftHead.rank();
  }
}
