package basalt.storage.region;

import basalt.storage.view.RegionView;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files of bulk loads that were attached after some snapshots were taken, though their cells
 * may have lower numbers. Reads leave them out, for as long as they stand alone. Under the region's
 * lock.
 */
final class LateFiles {
  private static final int MAX_COUNT = 256;

  private record Late(String path, long firstSnapshot) {}

  private final Deque<Late> files = new ArrayDeque<>();

  /** As {@link History#snapshotsSince}, apart from these files. */
  private long snapshotsSince;

  void add(Collection<Slice> slices, long firstSnapshot) {
    slices.forEach(slice -> files.add(new Late(slice.file().path(), firstSnapshot)));
    while (files.size() > MAX_COUNT) {
      refuseBefore(files.remove().firstSnapshot);
    }
  }

  void refuseBefore(long snapshot) {
    snapshotsSince = Math.max(snapshotsSince, snapshot);
  }

  /** Returns a view without those that a snapshot must not see, for the caller to release. */
  Optional<RegionView> hideFrom(long snapshot, RegionView view) {
    Set<String> hidden =
        files.stream()
            .filter(late -> late.firstSnapshot > snapshot)
            .map(Late::path)
            .collect(Collectors.toSet());
    boolean standAlone =
        view.stores.stream()
                .flatMap(store -> store.slices().stream())
                .filter(slice -> hidden.contains(slice.file().path()))
                .count()
            == hidden.size();
    if (snapshot < snapshotsSince || !standAlone) {
      return Optional.empty();
    }
    return Optional.of(
        new RegionView(
            view.layout,
            view.stores.stream()
                .map(
                    store ->
                        new Store(
                            store.family(),
                            store.memtables(),
                            store.slices().stream()
                                .filter(slice -> !hidden.contains(slice.file().path()))
                                .toList()))
                .toList()));
  }
}
