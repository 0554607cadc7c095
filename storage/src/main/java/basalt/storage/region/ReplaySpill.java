package basalt.storage.region;

import basalt.storage.compaction.Rewriter;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Moves to files what a replay has no memory for, while nothing else uses the region.
 *
 * <p>Entries of indexes were made on the promise that a memtable is rewritten whole, and a replay
 * may cut one anywhere. So with an index the pieces keep every cell, and are merged at the end. No
 * manifest names them, so that a crash meanwhile only starts the replay again.
 */
final class ReplaySpill {
  private final RegionState state;
  private final Publisher publisher;

  /** Newest first, by family id. */
  private final Map<Long, List<Slice>> pieces = new HashMap<>();

  ReplaySpill(RegionState state, Publisher publisher) {
    this.state = state;
    this.publisher = publisher;
  }

  void writeMemtables() throws IOException {
    if (state.active().isEmpty()) {
      return;
    }
    boolean isIndexed = !state.view().layout.indexes().isEmpty();
    try (Publisher.Output output = publisher.newOutput()) {
      for (Store store : state.view().stores) {
        if (!store.memtables().get(0).isEmpty()) {
          output.write(
              new Store(store.family(), store.memtables(), List.of()),
              isIndexed ? Rewriter.keepingAll(store.family()) : rewriterOf(store),
              () -> false);
        }
      }
      state.change(state::freeze);
      output.installFlush(1);
      if (isIndexed) {
        output.slices.forEach(
            (familyId, slice) ->
                pieces.computeIfAbsent(familyId, id -> new ArrayList<>()).add(0, slice));
      }
    }
  }

  /** Call it once all is replayed. */
  void finish() throws IOException {
    if (pieces.isEmpty()) {
      return;
    }
    writeMemtables();
    for (Store store : state.view().stores) {
      long familyId = store.family().id();
      List<Slice> own = pieces.remove(familyId);
      if (own != null) {
        try (Publisher.Output output = publisher.newOutput()) {
          output.write(new Store(store.family(), List.of(), own), rewriterOf(store), () -> false);
          output.install(
              () -> state.replaceSlices(familyId, own, List.copyOf(output.slices.values())));
        }
      }
    }
  }

  private Rewriter rewriterOf(Store store) {
    return state.rewriterOf(store, false, 0, state.resources.clock().millis());
  }
}
