package basalt.server.replication;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.runtime.Budget;
import basalt.server.data.AllowedFolder;
import basalt.storage.cell.StoredCell;
import basalt.storage.hfile.HfileMerge;
import basalt.storage.io.Disk;
import basalt.wire.request.Shipped;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/**
 * Repeats HBase's bulk loads, by writing the cells of their files. A caller gives only names within
 * the loaded table's own folder, and the setting says where that is. Safe for many threads.
 */
public final class ShippedLoads {
  private static final int REMEMBERED_LOADS = 1000;
  private static final Pattern NAME = Pattern.compile("(?![.])[^/\\\\\\p{Cntrl}]{1,255}");

  /** HBase moves a file from the first to the second once it has compacted it. */
  private static final List<String> PLACES = List.of("data", "archive/data");

  private final AllowedFolder root;
  private final Budget memory;

  /** A large load outlasts HBase's timeout. Its retries wait for the first attempt. */
  private final Cache<Shipped.Load, CompletableFuture<Boolean>> loads =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(REMEMBERED_LOADS).build();

  /** Takes the setting {@code hbase.root.folder}, and the budget for the blocks of open HFiles. */
  public ShippedLoads(Disk disk, String folder, Budget memory) {
    root = new AllowedFolder(disk, folder);
    this.memory = memory;
  }

  void apply(Shipped.Load load, SinkWrites writes) {
    CompletableFuture<Boolean> own = new CompletableFuture<>();
    CompletableFuture<Boolean> earlier = loads.asMap().putIfAbsent(load, own);
    if (earlier != null) {
      BasaltException.await(earlier);
      return;
    }
    try (HfileMerge cells = new HfileMerge(root.disk(), memory)) {
      for (Shipped.Hfile file : load.files()) {
        open(cells, pathOf(load, file), file.family());
      }
      write(cells, load, writes);
      own.complete(true);
    } catch (IOException | RuntimeException | Error e) {
      BasaltException failure = BasaltException.from(e);
      loads.invalidate(load);
      own.completeExceptionally(failure);
      throw failure;
    }
  }

  private static String pathOf(Shipped.Load load, Shipped.Hfile file) {
    List<String> names = List.of(load.region(), file.family().toText(), file.name());
    for (String name : names) {
      if (!NAME.matcher(name).matches()) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "A bulk load names '%s', which is not a plain name of a file or folder.",
            Bytes.of(name).brief());
      }
    }
    return load.table().namespace()
        + "/"
        + load.table().qualifier()
        + "/"
        + String.join("/", names);
  }

  private void open(HfileMerge cells, String path, Bytes family) throws IOException {
    if (root.folder().isEmpty()) {
      throw ErrorCode.UNSUPPORTED.exception(
          "HBase has bulk loaded %s, and Basalt does not know where HBase's files are. Give its"
              + " nodes the setting hbase.root.folder.",
          path);
    }
    for (String place : PLACES) {
      if (tryOpen(cells, root.folder() + "/" + place + "/" + path, family)) {
        return;
      }
    }
    throw ErrorCode.INVALID_ARGUMENT.exception(
        "HBase has bulk loaded %s, which is in neither data/ nor archive/data/ of %s. Correct the"
            + " setting hbase.root.folder, or copy the file there.",
        path, root.folder());
  }

  private boolean tryOpen(HfileMerge cells, String location, Bytes family) throws IOException {
    try {
      cells.open(
          root.resolve(location)
              .orElseThrow(
                  () ->
                      ErrorCode.INVALID_ARGUMENT.exception(
                          "%s leads out of hbase.root.folder.", location)),
          family);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    } catch (AccessDeniedException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s is not readable by Basalt's user.", location);
    }
  }

  /** A large row takes several writes. */
  private static void write(HfileMerge merge, Shipped.Load load, SinkWrites writes)
      throws IOException {
    List<Cell> run = new ArrayList<>();
    long bytes = 0;
    Cell last = null;
    for (StoredCell stored = merge.next(); stored != null; stored = merge.next()) {
      Cell cell = stored.toCell(merge.row());
      boolean isSameRow = last != null && last.row().equals(cell.row());
      // Of equal cells the first counts, and in a write it would be the last.
      if (last != null && isSameRow && Cell.ORDER_IN_ROW.compare(last, cell) == 0) {
        continue;
      }
      if (!run.isEmpty() && (!isSameRow || bytes >= SinkWrites.BATCH_BYTES)) {
        writes.add(load.table(), load.origin().carrying(run));
        run = new ArrayList<>();
        bytes = 0;
      }
      run.add(cell);
      bytes += cell.heapBytes();
      last = cell;
    }
    if (!run.isEmpty()) {
      writes.add(load.table(), load.origin().carrying(run));
    }
    writes.flush();
  }
}
