package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.storage.compaction.CoreShare;
import basalt.storage.compaction.Rewriter;
import basalt.storage.compaction.TieredPolicy;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Merges a region's files, one family at a time, while reads and writes go on. */
final class Compactor {
  private static final Logger LOG = LoggerFactory.getLogger(Compactor.class);
  private static final long RETRY_MILLIS = 10_000;
  private static final int MERGES_PER_REWRITTEN_CELL = 2;

  /** Fewer cost less than a new file and its manifest. */
  private static final int MIN_MERGES = 1 << 20;

  /** How much to merge. A later constant does all that an earlier one would. */
  enum Kind {
    /** Whatever {@link TieredPolicy} finds worthwhile. */
    AS_NEEDED,
    /** All files, keeping delete markers. */
    MINOR,
    MAJOR
  }

  private final RegionState state;
  private final Publisher publisher;

  // Guarded by the region's lock.
  private final Map<Long, Kind> requests = new LinkedHashMap<>();
  private @Nullable Kind running;
  private @Nullable CompletableFuture<Boolean> idle;

  private volatile long failedAtMillis = Long.MIN_VALUE / 2;

  Compactor(RegionState state, Publisher publisher) {
    this.state = state;
    this.publisher = publisher;
  }

  /** Completes once no request is left, with whether any file was rewritten. */
  CompletableFuture<Boolean> request(List<Store> stores, Kind kind) {
    CompletableFuture<Boolean> fresh = new CompletableFuture<>();
    CompletableFuture<Boolean> done =
        state.locked(
            () -> {
              stores.forEach(
                  store ->
                      requests.merge(
                          store.family().id(),
                          kind,
                          (old, other) -> old.compareTo(other) > 0 ? old : other));
              idle = idle == null ? fresh : idle;
              return idle;
            });
    if (done == fresh) {
      state.resources.compactions().execute(() -> drain(fresh));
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
    if (isMajorDue(view.layout.majorCompactionMillis(), nowMillis)) {
      request(view.stores, Kind.MAJOR);
      return;
    }
    List<Store> scattered =
        view.userStores().stream().filter(store -> store.slices().size() > 1).toList();
    if (isWorthGathering(scattered, view.mergedColumns.sum())) {
      request(scattered, Kind.MINOR);
      return;
    }
    List<Store> needy =
        view.stores.stream()
            .filter(
                store ->
                    !expired(store, nowMillis).isEmpty()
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
            >= MERGES_PER_REWRITTEN_CELL * stores.stream().mapToDouble(Store::cellCount).sum();
  }

  // Up to a tenth early, so that regions created together do not all compact together.
  private boolean isMajorDue(long periodMillis, long nowMillis) {
    long early = periodMillis / 1000 * Math.floorMod(state.info.id() * 37, 100);
    return periodMillis > 0
        && state.locked(
            () ->
                idle == null
                    && nowMillis - Math.max(state.createdMillis, state.lastMajorMillis)
                        >= periodMillis - early);
  }

  /** Whether a compaction of this kind is waiting or under way. */
  boolean isBusy(boolean major) {
    return state.locked(
        () ->
            Stream.concat(requests.values().stream(), Stream.ofNullable(running))
                .anyMatch(kind -> (kind == Kind.MAJOR) == major));
  }

  private void drain(CompletableFuture<Boolean> done) {
    boolean rewrote = false;
    BasaltException failure = null;
    for (Map.Entry<Long, Kind> next = state.locked(this::take);
        next != null;
        next = state.locked(this::take)) {
      try {
        rewrote |= state.compactsByItself() && compact(next.getKey(), next.getValue());
      } catch (IOException | RuntimeException | Error e) {
        failure = BasaltException.from(e);
        failedAtMillis = state.resources.clock().millis();
        if (!state.closed) {
          LOG.error("Cannot compact region {}: {}", state.info, failure.getMessage());
        }
      }
    }
    if (rewrote) {
      state.afterRewrite.accept(Region.Rewrite.COMPACTION);
    }
    if (failure == null) {
      done.complete(rewrote);
    } else {
      done.completeExceptionally(failure);
    }
  }

  private Map.@Nullable Entry<Long, Kind> take() {
    Long familyId = requests.keySet().stream().findFirst().orElse(null);
    running = familyId == null ? null : requests.remove(familyId);
    if (familyId == null || running == null) {
      idle = null;
      return null;
    }
    return Map.entry(familyId, running);
  }

  private boolean compact(long familyId, Kind kind) throws IOException {
    long nowMillis = state.resources.clock().millis();
    dropExpired(familyId, nowMillis);
    boolean rewrote = false;
    while (mergeOnce(familyId, rewrote ? Kind.AS_NEEDED : kind, nowMillis)) {
      rewrote = true;
      publisher.publish();
    }
    if (kind == Kind.MAJOR && state.compactsByItself()) {
      state.change(() -> state.lastMajorMillis = nowMillis);
      publisher.markStale();
    }
    publisher.publish();
    return rewrote;
  }

  private void dropExpired(long familyId, long nowMillis) {
    state.change(
        () -> {
          int index = state.view().layout.indexOf(familyId);
          List<Slice> expired =
              index < 0 ? List.of() : expired(state.view().stores.get(index), nowMillis);
          if (!expired.isEmpty()) {
            state.replaceSlices(familyId, expired, List.of());
            publisher.markStale();
          }
        });
  }

  private boolean mergeOnce(long familyId, Kind kind, long nowMillis) throws IOException {
    Store input = retainInput(familyId, kind);
    if (input == null) {
      return false;
    }
    long minPutTimestamp =
        input.slices().stream()
            .mapToLong(slice -> slice.file().summary().minPutTimestamp())
            .min()
            .orElseThrow();
    try (CoreShare.Turn turn = state.resources.compactionCores().take();
        Publisher.Output output = publisher.newOutput()) {
      if (!output.write(
          input,
          new Rewriter(input.family(), kind == Kind.MAJOR, minPutTimestamp, nowMillis),
          () -> {
            turn.beforeRow();
            return !state.compactsByItself();
          })) {
        return false;
      }
      output.install(
          () -> state.replaceSlices(familyId, input.slices(), List.copyOf(output.slices.values())));
      return true;
    } finally {
      RegionState.release(input.slices());
    }
  }

  // Holds the files, not a view, which would keep memtables in memory for as long as this takes.
  private @Nullable Store retainInput(long familyId, Kind kind) {
    return state.locked(
        () -> {
          int index = state.closed ? -1 : state.view().layout.indexOf(familyId);
          Store store = index < 0 ? null : state.view().stores.get(index);
          List<Slice> chosen = store == null ? List.of() : choose(store, kind);
          chosen.forEach(slice -> slice.file().retain());
          return store == null || chosen.isEmpty()
              ? null
              : new Store(store.family(), List.of(), chosen);
        });
  }

  private static List<Slice> choose(Store store, Kind kind) {
    List<Slice> slices = store.slices();
    return switch (kind) {
      case MAJOR -> slices;
      case MINOR ->
          slices.size() > 1
                  || slices.stream().anyMatch(slice -> slice.sizeBytes() < slice.file().sizeBytes())
              ? slices
              : List.of();
      case AS_NEEDED -> {
        long[] sizes = slices.stream().mapToLong(Slice::sizeBytes).toArray();
        long[] seeks = slices.stream().mapToLong(slice -> slice.file().sharedSeeks()).toArray();
        yield TieredPolicy.choose(sizes)
            .or(() -> TieredPolicy.chooseForScans(sizes, seeks))
            .map(run -> slices.subList(run.from(), run.to()))
            .orElse(List.of());
      }
    };
  }

  private static List<Slice> expired(Store store, long nowMillis) {
    return store.slices().stream()
        .filter(slice -> slice.file().summary().hasExpired(store.family(), nowMillis))
        .toList();
  }
}
