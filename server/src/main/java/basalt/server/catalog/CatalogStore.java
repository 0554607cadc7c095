package basalt.server.catalog;

import basalt.api.ErrorCode;
import basalt.master.Catalog;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.Format;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the catalog as the file {@code catalog/NUMBER.catalog}. A commit publishes the next number
 * and then deletes the others; the highest number is the catalog. One thread at a time.
 *
 * <p>The file {@code catalog/reserve} only takes up space. A commit that fails gives it up and
 * tries again, so that a table can still be dropped when the disk is full.
 */
public final class CatalogStore {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogStore.class);
  private static final Format FORMAT = new Format("Catalog", "BCAT", 1);
  private static final Format RESERVE_FORMAT = new Format("Reserve", "BRSV", 1);
  private static final String FOLDER = "catalog";
  private static final String RESERVE = FOLDER + "/reserve";
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})\\.catalog");
  private static final int SPARE_BYTES = 64 << 10;

  /** The folder of regions, in which all that the catalog does not name is deleted. */
  private static final String DATA_FOLDER = "data";

  private final Disk disk;
  private long lastNumber;
  private long reservedBytes;

  public CatalogStore(Disk disk) {
    this.disk = disk;
  }

  /** Reads the catalog. There is none only in a new database. */
  public Optional<Catalog> load() throws IOException {
    lastNumber =
        disk.list(FOLDER).stream()
            .map(NAME::matcher)
            .filter(Matcher::matches)
            .mapToLong(name -> Long.parseLong(name.group(1)))
            .max()
            .orElse(0);
    if (lastNumber > 0) {
      return Optional.of(SealedFile.read(disk, path(lastNumber), FORMAT, CatalogCodec::read));
    }
    if (!disk.list(DATA_FOLDER).isEmpty()) {
      throw ErrorCode.DAMAGED.exception(
          "%s has files, but there is no catalog in %s. Restore it from a backup, or use an empty"
              + " data folder.",
          disk.describe(DATA_FOLDER), disk.describe(FOLDER));
    }
    return Optional.empty();
  }

  /**
   * Makes this the catalog, durably. After a failure a restart may find either it or the one
   * before, until a later commit succeeds.
   */
  public void commit(Catalog catalog) throws IOException {
    Encoder body = new Encoder();
    CatalogCodec.write(body, catalog);
    try {
      publish(body);
    } catch (IOException e) {
      LOG.warn(
          "Could not write the catalog; trying again in the space reserved for it: {}",
          e.toString());
      dropReserve();
      publish(body);
    }
    try {
      deleteOlder();
      keepReserve(2 * body.size() + SPARE_BYTES);
    } catch (IOException e) {
      LOG.warn(
          "Could not tidy {}; the next change tries again: {}",
          disk.describe(FOLDER),
          e.toString());
    }
  }

  private void publish(Encoder body) throws IOException {
    // A failed attempt may have taken its name, so no number is used twice.
    SealedFile.publish(
        disk, path(++lastNumber), FORMAT, out -> out.putRaw(body.array(), 0, body.size()));
  }

  private void deleteOlder() throws IOException {
    for (String name : disk.list(FOLDER)) {
      String path = FOLDER + "/" + name;
      if (NAME.matcher(name).lookingAt() && !path.equals(path(lastNumber))) {
        disk.delete(path);
      }
    }
  }

  private void keepReserve(int neededBytes) throws IOException {
    if (reservedBytes >= neededBytes) {
      return;
    }
    dropReserve();
    Encoder filler = new Encoder();
    RESERVE_FORMAT.putHeader(filler);
    filler.skip(2 * neededBytes); // Twice, so that a growing catalog seldom rewrites it.
    try (Disk.Writer file = disk.create(RESERVE)) {
      file.append(filler.array(), 0, filler.size());
    }
    reservedBytes = filler.size();
  }

  private void dropReserve() throws IOException {
    reservedBytes = 0;
    disk.delete(RESERVE);
  }

  private static String path(long number) {
    return FOLDER + "/" + number + ".catalog";
  }
}
