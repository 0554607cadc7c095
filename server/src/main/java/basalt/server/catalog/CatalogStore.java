package basalt.server.catalog;

import basalt.api.BasaltException;
import basalt.master.placement.ClusterState;
import basalt.runtime.Randomness;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.FileWork;
import basalt.storage.io.Format;
import basalt.storage.io.Mark;
import basalt.storage.io.MirroredFile;
import basalt.storage.io.SetAside;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the master's state in {@code catalog/}: whole in {@code EPOCH-NUMBER.catalog}, and each
 * later commit as a {@code .change} with the next number. The newest whole file counts, with the
 * changes after it. Safe for many threads.
 *
 * <p>An epoch starts with the whole file number 1, which only one master can publish. Whatever a
 * former master writes after that has a lower epoch, and never counts.
 *
 * <p>Each file is a {@link MirroredFile}, and a {@link Mark} names the newest.
 *
 * <p>On a local disk, the file {@code catalog/reserve} only takes up space. A commit that fails
 * gives it up and tries again, so that a table can still be dropped when the disk is full.
 */
public final class CatalogStore {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogStore.class);

  private static final Format RESERVE_FORMAT = new Format("Reserve", "BRSV", 1);
  private static final String FOLDER = CatalogName.FOLDER;
  private static final String RESERVE = FOLDER + "/reserve";

  private static final int SPARE_BYTES = 64 << 10;

  /** Bounds the files that a new master must read. */
  private static final int MAX_CHANGES = 32;

  private final Disk disk;
  private final Mark mark;

  /** What the disk is known to hold. Nothing after a failure, so that the next commit is whole. */
  private @Nullable ClusterState committed;

  private long epoch;
  private long lastNumber;
  private int changes;

  /** The size of the newest whole file and the changes after it. */
  private int storedBytes;

  private long reservedBytes;

  public CatalogStore(Disk disk) {
    this.disk = disk;
    mark = new Mark(disk, FOLDER);
  }

  /** Reads the state. There is none only in a new database. */
  public Optional<ClusterState> load() throws IOException {
    StoredCatalog stored = StoredCatalog.read(disk);
    Optional<ClusterState> state = stored.requireWhole();
    stored.damage().forEach(damage -> LOG.warn("{}", damage));
    return state;
  }

  /** Writes the state anew, whole, unless each of its files is on the disk twice, and sound. */
  public synchronized void mend() throws IOException {
    ClusterState state = committed;
    if (state != null && !IntStream.rangeClosed(0, changes).allMatch(this::isTwice)) {
      committed = null;
      commit(state);
    }
  }

  /** Takes how many commits ago a file was written. */
  private boolean isTwice(int age) {
    CatalogName name = new CatalogName(epoch, lastNumber - age, age == changes);
    try {
      return CatalogName.FILE.read(disk, name.path(), (in, version) -> version).isTwice();
    } catch (IOException | BasaltException e) {
      return false;
    }
  }

  /**
   * Makes this the state, durably. After a failure a restart may find either it or the one before,
   * until a later commit succeeds.
   */
  public synchronized void commit(ClusterState state) throws IOException {
    CatalogName name;
    try {
      name = publish(state);
    } catch (IOException e) {
      if (disk.isShared()) {
        throw e;
      }
      LOG.warn(
          "Could not write the catalog; trying again in the space reserved for it: {}",
          e.toString());
      dropReserve();
      name = publish(state);
    }
    try {
      if (name.isWhole()) {
        deleteBefore(name);
      }
      if (name.number() == 1 || !mark.raise(name.numbers())) {
        mark.write(name.numbers(), out -> {});
      }
      keepReserve(4 * storedBytes + SPARE_BYTES);
    } catch (IOException e) {
      LOG.warn(
          "Could not tidy {}; a later change tries again: {}", disk.describe(FOLDER), e.toString());
    }
  }

  private CatalogName publish(ClusterState state) throws IOException {
    boolean beginsEpoch = state.catalog().epoch() != epoch;
    ClusterState earlier = beginsEpoch || changes == MAX_CHANGES ? null : committed;
    // A failed attempt may have taken its name, so within an epoch no number is used twice.
    CatalogName name =
        new CatalogName(state.catalog().epoch(), beginsEpoch ? 1 : ++lastNumber, earlier == null);
    byte[] body = StateCodec.encode(earlier == null ? StateCodec.NOTHING : earlier, state);
    committed = null;
    CatalogName.FILE.write(
        disk,
        name.path(),
        "." + Randomness.SYSTEM.uniqueName(),
        out -> out.putRaw(body, 0, body.length));
    disk.syncFolder(FOLDER);
    committed = state;
    epoch = name.epoch();
    lastNumber = name.number();
    changes = name.isWhole() ? 0 : changes + 1;
    storedBytes = body.length + (name.isWhole() ? 0 : storedBytes);
    return name;
  }

  private void deleteBefore(CatalogName whole) throws IOException {
    List<String> older =
        disk.list(FOLDER).stream()
            .filter(file -> !CatalogName.parse(file).equals(Optional.of(whole)))
            .filter(
                file ->
                    CatalogName.parseStart(file)
                        .filter(name -> name.compareTo(whole) <= 0)
                        .isPresent())
            .map(file -> FOLDER + "/" + file)
            .toList();
    FileWork.forEach(disk, older, new SetAside(disk)::remove);
  }

  private void keepReserve(int neededBytes) throws IOException {
    if (disk.isShared() || reservedBytes >= neededBytes) {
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
}
