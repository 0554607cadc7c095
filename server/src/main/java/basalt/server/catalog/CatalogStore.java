package basalt.server.catalog;

import basalt.api.ErrorCode;
import basalt.master.placement.ClusterState;
import basalt.storage.io.Disk;
import basalt.storage.io.Encoder;
import basalt.storage.io.FileWork;
import basalt.storage.io.Format;
import basalt.storage.io.SealedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the master's state in {@code catalog/}: whole in {@code EPOCH-NUMBER.catalog}, and each
 * later commit as a {@code .change} with the next number. The newest whole file counts, with the
 * changes after it. One thread at a time.
 *
 * <p>An epoch starts with the whole file number 1, which only one master can publish. Whatever a
 * former master writes after that has a lower epoch, and never counts.
 *
 * <p>On a local disk, the file {@code catalog/reserve} only takes up space. A commit that fails
 * gives it up and tries again, so that a table can still be dropped when the disk is full.
 */
public final class CatalogStore {
  private static final Logger LOG = LoggerFactory.getLogger(CatalogStore.class);
  private static final Format FORMAT = new Format("Catalog", "BCAT", 2);
  private static final Format RESERVE_FORMAT = new Format("Reserve", "BRSV", 1);
  private static final String FOLDER = "catalog";
  private static final String RESERVE = FOLDER + "/reserve";
  private static final Pattern NAME = Pattern.compile("(\\d{1,18})-(\\d{1,18})\\.(catalog|change)");
  private static final int SPARE_BYTES = 64 << 10;

  /** Bounds the files that a new master must read. */
  private static final int MAX_CHANGES = 32;

  /** The folder of regions, in which all that the catalog does not name is deleted. */
  private static final String DATA_FOLDER = "data";

  private record Name(long epoch, long number, boolean isWhole) implements Comparable<Name> {
    static Name of(Matcher parts) {
      return new Name(
          Long.parseLong(parts.group(1)),
          Long.parseLong(parts.group(2)),
          parts.group(3).equals("catalog"));
    }

    String path() {
      return FOLDER + "/" + epoch + "-" + number + (isWhole ? ".catalog" : ".change");
    }

    @Override
    public int compareTo(Name other) {
      return Comparator.comparingLong(Name::epoch)
          .thenComparingLong(Name::number)
          .compare(this, other);
    }
  }

  private final Disk disk;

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
  }

  /** Reads the state. There is none only in a new database. */
  public Optional<ClusterState> load() throws IOException {
    List<Name> names =
        disk.list(FOLDER).stream()
            .map(NAME::matcher)
            .filter(Matcher::matches)
            .map(Name::of)
            .sorted()
            .toList();
    Optional<Name> whole = names.stream().filter(Name::isWhole).max(Comparator.naturalOrder());
    if (whole.isEmpty()) {
      if (!names.isEmpty() || !disk.list(DATA_FOLDER).isEmpty()) {
        throw ErrorCode.DAMAGED.exception(
            "%s has files, but there is no catalog in %s. Restore it from a backup, or use an empty"
                + " data folder.",
            disk.describe(""), disk.describe(FOLDER));
      }
      return Optional.empty();
    }
    Name last = whole.get();
    ClusterState state = read(last, StateCodec.NOTHING);
    for (Name name : names.subList(names.indexOf(last) + 1, names.size())) {
      if (!name.equals(new Name(last.epoch(), last.number() + 1, false))) {
        throw FORMAT.damaged(disk.describe(name.path()), 0, "the file before it is missing");
      }
      state = read(name, state);
      last = name;
    }
    return Optional.of(state);
  }

  private ClusterState read(Name name, ClusterState earlier) throws IOException {
    return SealedFile.read(disk, name.path(), FORMAT, in -> StateCodec.read(in, earlier));
  }

  /**
   * Makes this the state, durably. After a failure a restart may find either it or the one before,
   * until a later commit succeeds.
   */
  public void commit(ClusterState state) throws IOException {
    Name name;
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
      keepReserve(2 * storedBytes + SPARE_BYTES);
    } catch (IOException e) {
      LOG.warn(
          "Could not tidy {}; a later change tries again: {}", disk.describe(FOLDER), e.toString());
    }
  }

  private Name publish(ClusterState state) throws IOException {
    boolean beginsEpoch = state.catalog().epoch() != epoch;
    ClusterState earlier = beginsEpoch || changes == MAX_CHANGES ? null : committed;
    // A failed attempt may have taken its name, so within an epoch no number is used twice.
    Name name = new Name(state.catalog().epoch(), beginsEpoch ? 1 : ++lastNumber, earlier == null);
    Encoder body = new Encoder();
    StateCodec.write(body, earlier == null ? StateCodec.NOTHING : earlier, state);
    committed = null;
    String temporary = name.path() + "." + UUID.randomUUID() + SealedFile.TEMPORARY_SUFFIX;
    SealedFile.write(
        disk, name.path(), temporary, FORMAT, out -> out.putRaw(body.array(), 0, body.size()));
    disk.syncFolder(FOLDER);
    committed = state;
    epoch = name.epoch();
    lastNumber = name.number();
    changes = name.isWhole() ? 0 : changes + 1;
    storedBytes = body.size() + (name.isWhole() ? 0 : storedBytes);
    return name;
  }

  private void deleteBefore(Name whole) throws IOException {
    List<String> older = new ArrayList<>();
    for (String file : disk.list(FOLDER)) {
      Matcher parts = NAME.matcher(file);
      // Temporary files too, which start with the name that they were to get.
      if (parts.lookingAt()
          && Name.of(parts).compareTo(whole) <= 0
          && !whole.path().equals(FOLDER + "/" + file)) {
        older.add(FOLDER + "/" + file);
      }
    }
    FileWork.forEach(disk, older, disk::delete);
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
