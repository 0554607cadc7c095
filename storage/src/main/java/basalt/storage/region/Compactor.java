package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.storage.cell.Family;
import basalt.storage.compaction.TieredPolicy;
import basalt.storage.layout.StreamLayout;
import basalt.storage.view.RegionView;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which of a region's files are merged, and when. */
final class Compactor {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final long RETRY_MILLIS = 10_000;
  private static final int MERGES_PER_REWRITTEN_CELL = 2;

  /** Rewriting so many bytes costs about as much as one more cell. */
  private static final int BYTES_PER_REWRITTEN_CELL = 256;

  /** Fewer cost less than a new file and its manifest. */
  private static final int MIN_MERGES = 1 << 20;

  private static final int SMALL_CHANGE_FILE_BYTES = 16 << 20;

  /** A merged file of changes spans at most one of so many parts of their retention. */
  private static final int RETENTION_PARTS = 8;

  /** How much to merge. A later constant does all that an earlier one would. */
  enum Kind {
    /** Whatever {@link TieredPolicy} finds worthwhile. */
    AS_NEEDED,
    /** All files, keeping delete markers. */
    MINOR,
    MAJOR
  }

  /** The merges from a first request until none is left, which run one after another. */
  private static final class Spell {
    final CompletableFuture<Boolean> done = new CompletableFuture<>();
    boolean rewrote;
    @Nullable BasaltException failure;
  }

  private final RegionState state;
  private final Publisher publisher;
  private final Merger merger;
  private final AtomicBoolean isBacklogQueued = new AtomicBoolean();

  // Guarded by the region's lock.
  private final Map<Long, Kind> requests = new LinkedHashMap<>();
  private @Nullable Kind running;
  private @Nullable CompletableFuture<Boolean> idle;

  private volatile long failedAtMillis = Long.MIN_VALUE / 2;

  Compactor(RegionState state, Publisher publisher) {
    this.state = state;
    this.publisher = publisher;
    merger = new Merger(state, publisher);
  }

  Merger merger() {
    return merger;
  }

  /** Completes once no request is left, with whether any file was rewritten. */
  CompletableFuture<Boolean> request(List<Store> stores, Kind kind) {
    Spell fresh = new Spell();
    CompletableFuture<Boolean> done =
        state.locked(
            () -> {
              stores.forEach(
                  store ->
                      requests.merge(
                          store.family().id(),
                          kind,
                          (old, other) -> old.compareTo(other) > 0 ? old : other));
              idle = idle == null ? fresh.done : idle;
              return idle;
            });
    if (done == fresh.done) {
      queue(fresh);
    }
    return done;
  }

  /** Starts whatever the sizes and ages of the files call for. */
  @SuppressWarnings("FutureReturnValueIgnored") // Failures are logged, and retried later.
  void maintain() {
    long nowMillis = state.resources.clock().millis();
    if (!state.compactsByItself() || Math.abs(nowMillis - failedAtMillis) < RETRY_MILLIS) {
      return;
    }
    RegionView view = state.view();
    if (state.locked(() -> idle != null)
        && view.stores.stream().anyMatch(merger::hasBacklog)
        && !isBacklogQueued.getAndSet(true)) {
      state.resources.backlogs().execute(this::mergeBacklogs);
    }
    // A merge of all files would only fail again, and keep the newer ones from being merged.
    boolean isSound = view.stores.stream().noneMatch(Store::isDamaged);
    if (isSound && isMajorDue(view.layout.majorCompactionMillis(), nowMillis)) {
      request(view.stores, Kind.MAJOR);
      return;
    }
    List<Store> scattered =
        view.userStores().stream().filter(store -> store.slices().size() > 1).toList();
    if (isSound && isWorthGathering(scattered, view.mergedColumns.sum())) {
      request(scattered, Kind.MINOR);
      return;
    }
    List<Store> needy =
        view.stores.stream()
            .filter(
                store ->
                    !state.expiring(store, nowMillis).expired(nowMillis).isEmpty()
                        || !choose(store, Kind.AS_NEEDED).isEmpty())
            .toList();
    if (!needy.isEmpty()) {
      request(needy, Kind.AS_NEEDED);
    }
  }

  /**
   * Whether scans have spent about as much on merging as a rewrite would cost. The count starts
   * again with each flush, so a region that is mostly written never gets there.
   */
  private static boolean isWorthGathering(List<Store> stores, long mergedColumns) {
    return mergedColumns >= MIN_MERGES
        && !stores.isEmpty()
        && mergedColumns
            >= MERGES_PER_REWRITTEN_CELL
                * stores.stream().mapToDouble(Compactor::rewrittenCells).sum();
  }

  private static double rewrittenCells(Store store) {
    return store.cellCount() + (double) store.fileBytes() / BYTES_PER_REWRITTEN_CELL;
  }

  /**
   * Whether scans have spent as much on deleted cells as a flush and a merge of all files cost.
   * Those drop the cells, and leave their markers in blocks that scans can skip. True once for each
   * time.
   */
  boolean takeNeedToClear() {
    RegionView view = state.view();
    if (!isWorthGathering(view.userStores(), view.passedMarkers.sum())) {
      return false;
    }
    view.passedMarkers.reset();
    return state.compactsByItself() && view.stores.stream().noneMatch(Store::isDamaged);
  }

  // Up to a tenth early, so that regions created together do not all compact together.
  private boolean isMajorDue(long periodMillis, long nowMillis) {
    long early = periodMillis / 1000 * Math.floorMod(state.info.id() * 37, 100);
    return periodMillis > 0
        && state.locked(
            () -> idle == null && publisher.millisWithoutMajor(nowMillis) >= periodMillis - early);
  }

  /** Whether a compaction of this kind is waiting or under way. */
  boolean isBusy(boolean major) {
    return (!major && isBacklogQueued.get())
        || state.locked(
            () ->
                Stream.concat(requests.values().stream(), Stream.ofNullable(running))
                    .anyMatch(kind -> (kind == Kind.MAJOR) == major));
  }

  /** A region queues anew for each merge, so that a busy one cannot keep a thread from others. */
  private void queue(Spell spell) {
    state.resources.compactions().execute(() -> serve(spell));
  }

  private void serve(Spell spell) {
    Map.Entry<Long, Kind> next = state.locked(this::take);
    try {
      spell.rewrote |=
          next != null && state.compactsByItself() && compact(next.getKey(), next.getValue());
    } catch (IOException | RuntimeException | Error e) {
      spell.failure = noteFailure(e);
    }
    if (state.locked(this::endTurn)) {
      queue(spell);
    } else if (spell.failure == null) {
      spell.done.complete(spell.rewrote);
    } else {
      spell.done.completeExceptionally(spell.failure);
    }
  }

  private Map.@Nullable Entry<Long, Kind> take() {
    Long familyId = requests.keySet().stream().findFirst().orElse(null);
    running = familyId == null ? null : requests.remove(familyId);
    return familyId == null || running == null ? null : Map.entry(familyId, running);
  }

  /** Returns whether any request is left. */
  private boolean endTurn() {
    running = null;
    idle = requests.isEmpty() ? null : idle;
    return idle != null;
  }

  private boolean compact(long familyId, Kind kind) throws IOException {
    long nowMillis = state.resources.clock().millis();
    boolean merged =
        merger.mergeInTurn(familyId, store -> choose(store, kind), kind == Kind.MAJOR, nowMillis);
    if (kind == Kind.MAJOR && state.compactsByItself()) {
      publisher.noteMajorCompaction(nowMillis);
    }
    publish(merged);
    if (merged) {
      maintain();
    }
    return merged;
  }

  private void mergeBacklogs() {
    try {
      for (Family family : state.view().layout.families()) {
        publish(merger.mergeBacklog(family.id(), state.resources.clock().millis()));
      }
    } catch (IOException | RuntimeException | Error e) {
      noteFailure(e);
    } finally {
      isBacklogQueued.set(false);
    }
  }

  private void publish(boolean merged) throws IOException {
    publisher.publish();
    if (merged) {
      state.afterRewrite.accept(Region.Rewrite.COMPACTION);
    }
  }

  private BasaltException noteFailure(Throwable cause) {
    BasaltException failure = BasaltException.from(cause);
    failedAtMillis = state.resources.clock().millis();
    if (!state.closed) {
      LOG.error("Cannot compact region {}: {}", state.info, failure.getMessage());
    }
    return failure;
  }

  /**
   * A read of changes needs one file at a time, so merging saves only entries of the manifest. It
   * is left to files that are small, and so new that they delay the end of older changes little.
   */
  private static List<Slice> chooseChanges(Store store, StreamLayout stream, long nowMillis) {
    long recentMillis = nowMillis - stream.longestMillis() / RETENTION_PARTS;
    long[] sizes =
        store.aboveDamage().slices().stream()
            .takeWhile(
                slice ->
                    slice.sizeBytes() < SMALL_CHANGE_FILE_BYTES
                        && slice.file().summary().minPutTimestamp() >= recentMillis)
            .mapToLong(Slice::sizeBytes)
            .toArray();
    return TieredPolicy.choose(sizes).map(store::slices).orElse(List.of());
  }

  private List<Slice> choose(Store store, Kind kind) {
    StreamLayout stream = state.view().layout.stream();
    if (stream != null && merger.holdsChanges(store)) {
      return chooseChanges(store, stream, state.resources.clock().millis());
    }
    List<Slice> slices = store.slices();
    return switch (kind) {
      case MAJOR -> slices;
      case MINOR ->
          slices.size() > 1
                  || slices.stream().anyMatch(slice -> slice.sizeBytes() < slice.file().sizeBytes())
              ? slices
              : List.of();
      case AS_NEEDED -> {
        Store sound = store.aboveDamage();
        long[] sizes = sound.fileSizes();
        long[] seeks =
            sound.slices().stream().mapToLong(slice -> slice.file().sharedSeeks()).toArray();
        yield TieredPolicy.choose(sizes)
            .or(() -> TieredPolicy.chooseForScans(sizes, seeks))
            .map(store::slices)
            .orElse(List.of());
      }
    };
  }
}
