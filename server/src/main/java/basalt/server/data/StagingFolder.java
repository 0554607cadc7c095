package basalt.server.data;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.storage.cell.StoredCell;
import basalt.storage.hfile.HfileMerge;
import basalt.storage.io.Disk;
import basalt.storage.region.BulkLoadFiles;
import basalt.storage.region.Region;
import basalt.wire.request.StagedFile;
import basalt.wire.request.StagedFiles;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one folder from which the server reads HFiles for HBase's bulk load tool. */
public final class StagingFolder {
  private static final Logger LOG = LoggerFactory.getLogger(StagingFolder.class);
  private static final int REMEMBERED_LOADS = 1000;

  private record Attempt(Bytes region, StagedFiles files) {}

  private final Disk disk;
  private final String folder;

  /** A large load outlasts the tool's timeout. Its retries wait for the first attempt. */
  private final Cache<Attempt, CompletableFuture<Boolean>> loads =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(REMEMBERED_LOADS).build();

  /** Takes an absolute path on the disk's file system, or an empty one for the default. */
  public StagingFolder(Disk disk, String folder) {
    this.disk = disk;
    this.folder = folder.isEmpty() ? disk.describe("staging") : folder;
  }

  /** Attaches the files all at once. Returns false if some rows are not the region's. */
  public boolean load(Region region, StagedFiles files) {
    return loadOnce(region.info().name(), files, () -> attach(region, files));
  }

  /** Puts the cells of staged files in place. */
  public interface Load {
    void run() throws IOException;
  }

  /** Runs a load unless it is a repeat, and then deletes its files unless they are to be kept. */
  public boolean loadOnce(Bytes region, StagedFiles files, Load load) {
    CompletableFuture<Boolean> own = new CompletableFuture<>();
    CompletableFuture<Boolean> earlier = loads.asMap().putIfAbsent(new Attempt(region, files), own);
    if (earlier != null) {
      return BasaltException.await(earlier);
    }
    try {
      load.run();
      if (!files.keepsFiles()) {
        files.files().forEach(this::delete);
      }
      own.complete(true);
      return true;
    } catch (IOException | RuntimeException e) {
      BasaltException failure = BasaltException.from(e);
      loads.asMap().remove(new Attempt(region, files));
      own.completeExceptionally(failure);
      if (failure.code() != ErrorCode.WRONG_REGION) {
        throw failure;
      }
      return false;
    }
  }

  /**
   * The cells are in place by now, so a failure here must not make the load seem to have failed.
   */
  private void delete(StagedFile file) {
    try {
      disk.delete(resolve(file.location()));
    } catch (IOException | BasaltException e) {
      LOG.warn("Loaded {}, but cannot delete it: {}", file.location(), e.toString());
    }
  }

  private void attach(Region region, StagedFiles files) throws IOException {

    try (HfileMerge cells = new HfileMerge();
        BulkLoadFiles attachment = region.startAttachment()) {
      for (StagedFile file : files.files()) {
        try {
          cells.open(disk, resolve(file.location()), file.family());
        } catch (NoSuchFileException | AccessDeniedException e) {
          throw ErrorCode.INVALID_ARGUMENT.exception(
              "The server cannot read %s: it is missing, or not readable by the server's user.",
              file.location());
        }
      }
      for (StoredCell cell = cells.next(); cell != null; cell = cells.next()) {
        if (files.share().isEmpty() || isIn(files.share().get(), region, cell.copyRow())) {
          attachment.add(cell);
        }
      }
      attachment.attach();
    }
  }

  private static boolean isIn(KeyRange share, Region region, Bytes row) {
    return share.contains(row) && region.info().holds(row);
  }

  private String resolve(String location) throws IOException {
    return new AllowedFolder(disk, folder)
        .resolve(location)
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.exception(
                    "The server reads HFiles only from %s, and %s is not in it. Move the files,"
                        + " change the setting staging.folder, or use 'basalt import hfile'.",
                    folder, location));
  }
}
