package basalt.storage.region;

import basalt.api.ErrorCode;
import basalt.storage.cell.Family;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import basalt.storage.compaction.CoreShare;
import basalt.storage.compaction.TieredPolicy;
import basalt.storage.file.StoreFileWriter;
import basalt.storage.offline.RegionSalvage;
import basalt.storage.view.RegionView;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import basalt.storage.write.ChangeRecords;
import basalt.storage.write.NotedOrigins;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Replaces neighbouring files of a region by one, while reads and writes go on. Two merges may run
 * at once, on different files: one in its turn, and one of the backlog that grows meanwhile.
 */
final class Merger {
  private final RegionState state;
  private final Publisher publisher;

  /** Held while a backlog is merged, so that nothing else picks its files. */
  private final Object picking = new Object();

  /** The files of the merge that has its turn. Guarded by the region's lock. */
  private List<Slice> taken = List.of();

  Merger(RegionState state, Publisher publisher) {
    this.state = state;
    this.publisher = publisher;
  }

  /**
   * Drops a family's expired files, and merges those that are then picked. Returns false if none
   * were, or compactions were stopped. One call at a time.
   */
  boolean mergeInTurn(
      long familyId, Function<Store, List<Slice>> pick, boolean isMajor, long nowMillis)
      throws IOException {
    Store input;
    synchronized (picking) {
      dropExpired(familyId, nowMillis);
      input = retain(familyId, store -> taken = pick.apply(store));
    }
    if (input == null) {
      return false;
    }
    try (CoreShare.Turn turn = state.resources.compactionCores().take()) {
      return merge(input, isMajor, nowMillis, turn::beforeRow);
    } finally {
      state.change(() -> taken = List.of());
    }
  }

  boolean hasBacklog(Store store) {
    return !holdsChanges(store)
        && TieredPolicy.hasBacklog(store.slices().size(), state.locked(() -> countUntaken(store)));
  }

  /** Waits for no core: writers would otherwise soon have to wait for it. */
  boolean mergeBacklog(long familyId, long nowMillis) throws IOException {
    synchronized (picking) {
      Store input = retain(familyId, this::backlog);
      return input != null && merge(input, false, nowMillis, () -> {});
    }
  }

  boolean holdsChanges(Store store) {
    return state.view().layout.holdsChanges(store.family());
  }

  private List<Slice> backlog(Store store) {
    return holdsChanges(store)
        ? List.of()
        : TieredPolicy.chooseBacklog(store.fileSizes(), countUntaken(store))
            .map(store::slices)
            .orElse(List.of());
  }

  /** Counts the files that are newer than any which is damaged, or which the merge in turn has. */
  private int countUntaken(Store store) {
    return (int)
        store.aboveDamage().slices().stream().takeWhile(slice -> !taken.contains(slice)).count();
  }

  /** Replaces each slice of a file by the cells that can still be read in it. */
  void salvage(String path) throws IOException {
    synchronized (picking) {
      for (Family family : state.view().layout.families()) {
        for (Store input = retain(family.id(), store -> firstSliceOf(store, path));
            input != null;
            input = retain(family.id(), store -> firstSliceOf(store, path))) {
          salvage(family, input.slices().get(0));
        }
      }
    }
  }

  private List<Slice> firstSliceOf(Store store, String path) {
    List<Slice> found =
        store.slices().stream().filter(slice -> slice.file().path().equals(path)).limit(1).toList();
    if (!Collections.disjoint(found, taken)) {
      throw ErrorCode.OVERLOADED.exception("A compaction is reading %s. Try again.", path);
    }
    return found;
  }

  private void salvage(Family family, Slice damaged) throws IOException {
    try (Publisher.Output output = publisher.newOutput();
        StoreFileWriter writer = output.create(family)) {
      RegionSalvage.copy(state.resources.disk(), damaged.toEntry(family.id()), writer);
      output.finish(family, writer);
      output.install(
          () -> {
            noteDropped(family.id(), damaged);
            state.dropForms();
            state.replaceSlices(family.id(), List.of(damaged), List.copyOf(output.slices.values()));
          });
    } finally {
      damaged.file().release();
    }
  }

  private void dropExpired(long familyId, long nowMillis) {
    state.change(
        () -> {
          Store store = storeOf(familyId);
          List<Slice> expired =
              store == null ? List.of() : state.expiring(store, nowMillis).expired(nowMillis);
          if (!expired.isEmpty()) {
            expired.forEach(slice -> noteDropped(familyId, slice));
            if (Family.holdsRows(familyId)) {
              state.dropForms();
            }
            state.replaceSlices(familyId, expired, List.of());
            publisher.markStale();
          }
        });
  }

  private void noteDropped(long familyId, Slice slice) {
    if (familyId != 0 && familyId == state.view().layout.changesId()) {
      state.noteDropped(familyId, ChangeRecords.placeOf(slice.file().summary().lastRow()));
    }
  }

  // Holds the files, not a view, which would keep memtables in memory for as long as a merge takes.
  private @Nullable Store retain(long familyId, Function<Store, List<Slice>> pick) {
    return state.locked(
        () -> {
          Store store = storeOf(familyId);
          List<Slice> picked = store == null ? List.of() : pick.apply(store);
          picked.forEach(slice -> slice.file().retain());
          return store == null || picked.isEmpty()
              ? null
              : new Store(store.family(), List.of(), picked);
        });
  }

  private @Nullable Store storeOf(long familyId) {
    int index = state.closed ? -1 : state.view().layout.indexOf(familyId);
    return index < 0 ? null : state.view().stores.get(index);
  }

  private boolean merge(Store input, boolean isMajor, long nowMillis, Runnable beforeRow)
      throws IOException {
    long minPutTimestamp =
        input.slices().stream()
            .mapToLong(slice -> slice.file().summary().minPutTimestamp())
            .min()
            .orElseThrow();
    try (Publisher.Output output = publisher.newOutput()) {
      if (!output.write(
          input,
          state
              .rewriterOf(input, isMajor, minPutTimestamp, nowMillis)
              .keepingMarkers(marker -> mayHideLateChange(marker, nowMillis)),
          () -> {
            beforeRow.run();
            return !state.compactsByItself();
          })) {
        return false;
      }
      output.install(
          () ->
              state.replaceSlices(
                  input.family().id(), input.slices(), List.copyOf(output.slices.values())));
      return true;
    } finally {
      RegionState.release(input.slices());
    }
  }

  /** Whether another site may yet send a put that a marker hides there, and so must hide here. */
  private boolean mayHideLateChange(StoredCell marker, long nowMillis) {
    RegionView view = state.acquireView();
    try {
      return (view.layout.peers() != null
              && marker.timestamp >= view.notes().family().oldestLive(nowMillis))
          || new NotedOrigins(view.notes(), new ReadContext(true, false), nowMillis).find(marker)
              != null;
    } finally {
      view.release();
    }
  }
}
