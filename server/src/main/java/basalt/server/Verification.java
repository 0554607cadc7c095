package basalt.server;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.api.index.IndexDefinition;
import basalt.master.Catalog;
import basalt.master.Layout;
import basalt.master.SnapshotEntry;
import basalt.master.TableEntry;
import basalt.server.catalog.CatalogStore;
import basalt.server.node.LogFolders;
import basalt.storage.bulk.SnapshotImage;
import basalt.storage.file.StoreFileCheck;
import basalt.storage.io.Disk;
import basalt.storage.log.LogReader;
import basalt.storage.region.FrozenRegions;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/**
 * Reads all that a database consists of: its catalog, logs, manifests and store files. It changes
 * nothing.
 */
public final class Verification {
  /**
   * What was found.
   *
   * @param damage a message for each file that is damaged or missing
   */
  public record Report(long files, long bytes, List<String> damage) {}

  private interface Check {
    void run() throws IOException;
  }

  private final Disk disk;
  private final LongConsumer onFile;
  private final Map<String, Long> whole = new HashMap<>();
  private final Set<String> damage = new LinkedHashSet<>();

  private Verification(Disk disk, LongConsumer onFile) {
    this.disk = disk;
    this.onFile = onFile;
  }

  /** Tells the consumer how many store files are done. */
  public static Report run(Disk disk, LongConsumer onFile) throws IOException {
    Verification run = new Verification(disk, onFile);
    run.pass();
    if (!run.damage.isEmpty()) {
      // A running server may have replaced a file meanwhile. Real damage is there again.
      run.damage.clear();
      run.pass();
    }
    return new Report(
        run.whole.size(),
        run.whole.values().stream().mapToLong(Long::longValue).sum(),
        List.copyOf(run.damage));
  }

  private void pass() throws IOException {
    for (String log : LogFolders.list(disk)) {
      attempt(() -> checkLog(log));
    }
    attempt(
        () -> {
          Catalog catalog =
              new CatalogStore(disk)
                  .load()
                  .orElseThrow(
                      () ->
                          ErrorCode.INVALID_ARGUMENT.exception(
                              "%s holds neither a database nor backups.", disk.describe("")))
                  .catalog();
          for (Layout layout :
              Stream.concat(
                      catalog.tables().values().stream().map(TableEntry::layout),
                      catalog.snapshots().values().stream().map(SnapshotEntry::layout))
                  .toList()) {
            attempt(
                () ->
                    checkFiles(
                        FrozenRegions.of(disk, layout.regions(), familiesOf(layout))
                            .files(catalog.clusterId())));
          }
        });
  }

  /** A local index has the family whose id is its own, negated. */
  private static List<Long> familiesOf(Layout layout) {
    return Stream.concat(
            layout.familyIds().values().stream(),
            IndexDefinition.of(layout.schema()).stream().map(index -> -index.id()))
        .toList();
  }

  private void checkLog(String folder) throws IOException {
    if (!disk.isShared()) {
      LogReader.replay(disk, folder, record -> {});
      return;
    }
    // HDFS does not know the length of the newest segment until its writer is fenced.
    for (String name :
        disk.list(folder).stream()
            .filter(one -> one.endsWith(".log"))
            .sorted(Comparator.reverseOrder())
            .skip(1)
            .toList()) {
      LogReader.readSegment(disk, folder + "/" + name, record -> {});
    }
  }

  private void checkFiles(List<SnapshotImage.File> files) throws IOException {
    for (SnapshotImage.File file : files) {
      if (!whole.containsKey(file.path())) {
        attempt(
            () -> {
              StoreFileCheck.check(disk, file.path(), file.sizeBytes());
              whole.put(file.path(), file.sizeBytes());
              onFile.accept(whole.size());
            });
      }
    }
  }

  private void attempt(Check check) throws IOException {
    try {
      check.run();
    } catch (NoSuchFileException e) {
      damage.add(e.getFile() + " is missing.");
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.DAMAGED) {
        throw e;
      }
      damage.add(e.getMessage());
    }
  }
}
