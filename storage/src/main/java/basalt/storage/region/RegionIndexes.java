package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Selection;
import basalt.runtime.WouldBlock;
import basalt.storage.cell.Family;
import basalt.storage.cell.LockedReads;
import basalt.storage.cell.ReadContext;
import basalt.storage.index.Claim;
import basalt.storage.index.Entry;
import basalt.storage.index.EntryChange;
import basalt.storage.index.EntrySender;
import basalt.storage.index.IndexedRow;
import basalt.storage.index.UnsettledKeys;
import basalt.storage.layout.IndexLayout;
import basalt.storage.layout.RegionLayout;
import basalt.storage.log.Commit;
import basalt.storage.memtable.Memtable;
import basalt.storage.read.RowMerge;
import basalt.storage.transaction.Attempts;
import basalt.storage.view.RegionView;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import basalt.storage.write.EntryReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What is done to a region's indexes apart from its writes: building them, settling entries, and
 * taking in a bulk load. All may block, and may be repeated. Safe for many threads.
 */
public final class RegionIndexes {
  /** The region's writes wait while this many rows are read. */
  private static final int ROWS_PER_LOCK = 32;

  private static final long STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final int ROWS_PER_DELIVERY = 4096;
  private static final int KEY_BYTES_PER_DELIVERY = 1 << 20;
  private static final Selection EVERYTHING = Selection.builder().raw(true).build();

  /**
   * Where a build has got to in a region.
   *
   * @param nextRow the region's end, if it is done
   * @param share how much of the region is done, from 0 to 1
   */
  public record Step(Bytes nextRow, double share) {}

  final IndexKeeper keeper;
  private final Region region;
  private final RegionState state;
  private final RegionWriter writer;
  private final Semaphore staging = new Semaphore(1);

  RegionIndexes(Region region, RegionState state, Publisher publisher) {
    this.region = region;
    this.state = state;
    keeper =
        new IndexKeeper(
            state, publisher, suspects -> state.resources.indexing().addToBacklog(this, suspects));
    writer = new RegionWriter(state, keeper);
  }

  RegionWriter writer() {
    return writer;
  }

  public boolean hasGlobal() {
    return state.view().layout.hasGlobalIndex();
  }

  public boolean hasUnique() {
    return state.view().layout.hasUniqueIndex();
  }

  public UniqueRows unique() {
    return new UniqueRows(region.commits());
  }

  /** Makes the entries of the rows from a key on, for a moment. They are synced on return. */
  public Step build(long indexId, Bytes from) {
    IndexLayout index = state.view().layout.index(indexId);
    if (index == null) {
      throw ErrorCode.UNAVAILABLE.exception("Region %s does not know the index.", state.info);
    }
    // An intent that is older than the index has no entries for its rows.
    state.locked(state.intents::all).forEach(held -> held.await(true));
    if (state.locked(keeper::hasUnloggedWrites)) {
      BasaltException.await(region.flush());
    }
    long startNanos = state.resources.clock().nanos();
    KeyRange range = state.info.range();
    for (Bytes next = from; ; ) {
      RegionView view = state.acquireView();
      try {
        List<Store> stores =
            view.userStores().stream().filter(store -> index.dependsOn(store.family())).toList();
        next = indexSome(List.of(index), stores, new KeyRange(next, range.end()));
        if (next.isEmpty()) {
          return new Step(range.end(), 1);
        }
        if (state.resources.clock().nanos() - startNanos > STEP_NANOS) {
          return new Step(next, shareBefore(next, stores));
        }
      } finally {
        view.release();
      }
    }
  }

  private static double shareBefore(Bytes row, List<Store> stores) {
    double done = 0;
    double all = 1;
    for (Store store : stores) {
      all += store.memtables().stream().mapToLong(Memtable::sizeBytes).sum();
      for (Slice slice : store.slices()) {
        KeyRange passed = slice.range().intersect(new KeyRange(Bytes.EMPTY, row));
        done += passed.isEmpty() ? 0 : slice.file().bytesIn(passed);
        all += slice.sizeBytes();
      }
    }
    return Math.min(1, done / all);
  }

  /** Makes the entries of the stores' first rows in a range. Returns the next row, or empty. */
  private Bytes indexSome(List<IndexLayout> indexes, List<Store> stores, KeyRange range) {
    RowMerge rows = new RowMerge(false);
    ReadContext context = new ReadContext(true, true);
    stores.forEach(store -> store.open(range, EVERYTHING, Long.MAX_VALUE, context, 0, rows));
    List<UnsettledKeys> batch = new ArrayList<>();
    long bytes = 0;
    CellView next = rows.nextRow();
    for (;
        next != null && batch.size() < ROWS_PER_DELIVERY && bytes < KEY_BYTES_PER_DELIVERY;
        next = rows.nextRow()) {
      Bytes row = next.copyRow();
      indexes.forEach(
          index -> batch.add(new UnsettledKeys(new IndexedRow(index.id(), row), List.of())));
      bytes += row.length();
    }
    try {
      index(batch);
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.DUPLICATE_KEY) {
        throw e;
      }
      // One of the rows may have given its values to another since it was read.
      index(batch);
    }
    return next == null ? Bytes.EMPTY : next.copyRow();
  }

  private void index(List<UnsettledKeys> rows) {
    List<EntryChange> changes = review(rows);
    if (changes.isEmpty()) {
      return;
    }
    EntrySender sender = state.resources.indexing().sender();
    sender.deliver(changes);
    RegionLayout layout = state.view().layout;
    sender.requireUnique(
        changes.stream()
            .flatMap(
                change ->
                    Stream.ofNullable(layout.index(change.index()))
                        .flatMap(
                            index ->
                                Claim.of(
                                    state.info.table(),
                                    index.id(),
                                    index.format().schema(),
                                    change.key())))
            .toList(),
        Attempts.NONE);
  }

  /**
   * Makes the entries that the rows of a bulk load will need, and then attaches it. Meanwhile each
   * row has entries both for its state without the load and with it, all doubtful. The sweep
   * settles them later.
   *
   * @param attach is given a check to make under the lock, and returns false if that failed
   * @param compactions returns a future of the end of those that may not know of the load
   */
  @SuppressWarnings("FutureReturnValueIgnored") // The callback runs whatever the outcome.
  void around(EntryReader.Staged load, Attaching attach, Supplier<CompletableFuture<?>> compactions)
      throws IOException {
    staging.acquireUninterruptibly();
    load.slices().values().forEach(slice -> slice.file().retain());
    try {
      state.change(() -> keeper.staged = load);
      for (boolean isAttached = false; !isAttached; ) {
        RegionLayout layout = state.view().layout;
        indexAll(layout, load);
        isAttached = attach.run(() -> state.view().layout.indexIds().equals(layout.indexIds()));
      }
    } finally {
      // A major compaction that began before the load may purge markers that hide its cells.
      compactions
          .get()
          .whenComplete(
              (done, failure) -> {
                state.change(() -> keeper.staged = null);
                RegionState.release(load.slices().values());
                staging.release();
              });
    }
  }

  /** Puts the files of a bulk load to use, if the check holds. */
  interface Attaching {
    boolean run(BooleanSupplier check) throws IOException;
  }

  private void indexAll(RegionLayout layout, EntryReader.Staged load) {
    List<Store> stores = new ArrayList<>();
    for (Family family : layout.families()) {
      Slice slice = load.slices().get(family.id());
      if (slice != null && layout.indexes().stream().anyMatch(index -> index.dependsOn(family))) {
        stores.add(new Store(family, List.of(), List.of(slice)));
      }
    }
    Bytes next = Bytes.EMPTY;
    do {
      next = indexSome(layout.indexes(), stores, new KeyRange(next, Bytes.EMPTY));
    } while (!next.isEmpty());
  }

  /**
   * Gives rows the entries that they need, and removes the suspects that they do not. Rows of other
   * regions and indexes that are gone are passed over.
   */
  public void settle(List<UnsettledKeys> suspects) {
    List<EntryChange> changes = review(suspects);
    // These need no sync: if they are lost, the entries only stay doubtful.
    Commit commit = new Commit();
    try {
      if (!state.resources.indexing().applyHere(changes, commit, true)) {
        state.resources.indexing().sender().deliver(changes);
      }
    } finally {
      state.resources.log().finish(commit, failure -> {});
    }
  }

  /**
   * Settles local indexes, and returns the changes that global ones need, which rest on synced
   * rows.
   */
  private List<EntryChange> review(List<UnsettledKeys> suspects) {
    Map<IndexedRow, Set<Bytes>> byRow = new LinkedHashMap<>();
    for (UnsettledKeys ofRow : suspects) {
      byRow.computeIfAbsent(ofRow.of(), row -> new HashSet<>(4)).addAll(ofRow.keys());
    }
    List<Map.Entry<IndexedRow, Set<Bytes>>> rows = List.copyOf(byRow.entrySet());
    List<EntryChange> global = new ArrayList<>();
    Commit commit = new Commit();
    CompletableFuture<Boolean> synced;
    try {
      for (int from = 0; from < rows.size(); from += ROWS_PER_LOCK) {
        List<Map.Entry<IndexedRow, Set<Bytes>>> some =
            rows.subList(from, Math.min(rows.size(), from + ROWS_PER_LOCK));
        state.resources.throttle().admit(region, 0, true);
        global.addAll(underLock(reads -> reviewLocked(some, commit, reads)));
      }
    } finally {
      synced = state.resources.log().finish(commit);
    }
    BasaltException.await(synced);
    return global;
  }

  private <T> T underLock(Function<LockedReads, T> step) {
    LockedReads reads = LockedReads.of(true);
    while (true) {
      try {
        return state.locked(() -> step.apply(reads));
      } catch (WouldBlock e) {
        if (!reads.readMissingPage()) {
          keeper.publishFiles();
        }
      }
    }
  }

  /**
   * Logs a record, and returns the changes to deliver once it is synced. Call it under the lock.
   */
  private List<EntryChange> reviewLocked(
      List<Map.Entry<IndexedRow, Set<Bytes>>> rows, Commit commit, LockedReads reads) {
    if (!state.online) {
      throw state.notServing();
    }
    EntryReader reader = keeper.reader(reads, state.resources.clock().millis());
    long sequence = state.lastSequence + 1;
    List<EntryChange> local = new ArrayList<>();
    List<EntryChange> global = new ArrayList<>();
    for (Map.Entry<IndexedRow, Set<Bytes>> next : rows) {
      IndexLayout index = state.view().layout.index(next.getKey().index());
      Bytes row = next.getKey().row();
      Set<Bytes> keys = next.getValue();
      if (index == null || !state.info.holds(row)) {
        continue;
      }
      // Only a build or a load, which name no keys, must fail for a row that is past the limits.
      List<Entry> entries =
          keys.isEmpty()
              ? reader.entries(index, row, List.of())
              : reader.presentEntries(index, row);
      if (entries == null) {
        continue;
      }
      // An intent may need its doubtful entries. If it is dropped, the sweep comes back for them.
      if (index.isLocal()
          || (!keeper.unfinished.putOff(next.getKey(), keys) && state.intents.at(row).isEmpty())) {
        IndexKeeper.settle(index.id(), entries, keys, sequence, index.isLocal() ? local : global);
      } else if (keys.isEmpty()) {
        entries.forEach(
            entry -> global.add(EntryChange.prepare(index.id(), entry.key(), sequence)));
      }
    }
    writer.logEntries(local, change -> -change.index(), Durability.SYNC_WAL, commit);
    return global;
  }
}
