package basalt.server.catalog;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.ErrorCode;
import basalt.master.placement.ClusterState;
import basalt.storage.io.Disk;
import basalt.storage.io.Format;
import basalt.storage.io.Mark;
import basalt.storage.io.MirroredFile;
import basalt.storage.manifest.Manifests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the files in {@code catalog/} hold: the newest whole one, with the changes after it.
 *
 * @param state as far as it can be read; null if not at all
 * @param last the file that it ends with
 * @param damage what is wrong with files whose copies are whole
 * @param loss why later commits cannot be read, if there were any
 * @param lastEpoch the highest that any file or mark has
 */
public record StoredCatalog(
    @Nullable ClusterState state,
    String last,
    List<String> damage,
    @Nullable BasaltException loss,
    long lastEpoch) {
  private static final String DATA_FOLDER = "data";

  public static StoredCatalog read(Disk disk) throws IOException {
    // Before the listing, so that it cannot be ahead of that by a commit made meanwhile.
    Optional<CatalogName> marked =
        new Mark(disk, CatalogName.FOLDER)
            .find()
            .filter(numbers -> numbers.length == 2)
            .map(numbers -> new CatalogName(numbers[0], numbers[1], numbers[1] == 1));
    List<CatalogName> names =
        disk.list(CatalogName.FOLDER).stream()
            .flatMap(file -> CatalogName.parse(file).stream())
            .distinct()
            .sorted()
            .toList();
    long lastEpoch =
        Stream.concat(names.stream(), marked.stream())
            .mapToLong(CatalogName::epoch)
            .max()
            .orElse(0);
    Optional<CatalogName> whole =
        names.stream().filter(CatalogName::isWhole).max(Comparator.naturalOrder());
    if (whole.isEmpty()) {
      boolean isNew = lastEpoch == 0 && disk.list(DATA_FOLDER).isEmpty();
      BasaltException loss =
          ErrorCode.DAMAGED.exception(
              "%s has files, but there is no catalog in %s.",
              disk.describe(""), disk.describe(CatalogName.FOLDER));
      return new StoredCatalog(null, "", List.of(), isNew ? null : loss, lastEpoch);
    }

    ClusterState state = null;
    CatalogName last = null;
    List<String> damage = new ArrayList<>();

    BasaltException loss = null;
    try {
      for (CatalogName name : names.subList(names.indexOf(whole.get()), names.size())) {
        String file = disk.describe(name.path());
        if (last != null && !name.equals(new CatalogName(last.epoch(), last.number() + 1, false))) {
          throw CatalogName.FILE.format().damaged(file, 0, "the file before it is missing");
        }
        ClusterState earlier = state == null ? StateCodec.NOTHING : state;
        MirroredFile.Found<ClusterState> found =
            CatalogName.FILE.read(
                disk, name.path(), (in, version) -> StateCodec.decode(in, version, earlier, file));
        found.damage().ifPresent(damage::add);

        state = found.content();
        last = name;
      }
      requireNewest(disk, requireNonNull(state), requireNonNull(last), marked);
    } catch (BasaltException e) {
      loss = Format.requireDamage(e);
    }
    return new StoredCatalog(state, last == null ? "" : last.path(), damage, loss, lastEpoch);
  }

  private static void requireNewest(
      Disk disk, ClusterState state, CatalogName last, Optional<CatalogName> marked)
      throws IOException {
    if (marked.isPresent() && marked.get().compareTo(last) > 0) {
      throw CatalogName.FILE.format().missing(disk.describe(marked.get().path()));
    }
    // With no mark, only the files of regions that it has never heard of can show that it is old.
    List<String> unknown =
        marked.isPresent()
            ? List.of()
            : new Manifests(disk).filesOfRegionsAbove(state.catalog().lastId());
    if (!unknown.isEmpty()) {
      throw ErrorCode.DAMAGED.exception(
          "A catalog file after %s is missing: nothing up to it knows the region that wrote %s.",
          disk.describe(last.path()), disk.describe(unknown.get(0)));
    }
  }

  /** Returns the state, which only a new database lacks. Throws if any commit is lost. */
  public Optional<ClusterState> requireWhole() {
    if (loss == null) {
      return Optional.ofNullable(state);
    }
    throw ErrorCode.DAMAGED.exception(
        "%s %s",
        loss.getMessage(),
        state == null
            ? "Put the catalog's files back, or restore backups into an empty data folder."
            : "Put it back, or see with 'basalt salvage --catalog' what can be served without.");
  }
}
