package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.ChangeCursor;
import basalt.api.ErrorCode;
import basalt.api.RegionInfo;
import basalt.api.schema.PeerLinks;
import basalt.storage.cell.Family;
import basalt.storage.compaction.Rewriter;
import basalt.storage.layout.RegionLayout;
import basalt.storage.layout.StreamLayout;
import basalt.storage.log.Watermark;
import basalt.storage.manifest.ChangeHistory;
import basalt.storage.manifest.Manifest;
import basalt.storage.manifest.PeerProgress;
import basalt.storage.memtable.Memtable;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.transaction.Reservations;
import basalt.storage.view.KeptForms;
import basalt.storage.view.RegionView;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A region's memtables and files, and the order of its writes. Every change happens under {@link
 * #lock}, which also serves as the lock of all its rows, and ends with a new view for readers, who
 * take no lock.
 */
final class RegionState {
  /** The numbers of files in one family from which writes are slowed, and wait for compaction. */
  private static final int SLOWING_FILES = 24;

  private static final int BLOCKING_FILES = 48;

  final RegionInfo info;
  final Resources resources;
  final ReentrantLock lock = new ReentrantLock();
  final Watermark visible = new Watermark();

  /** The rows that bulk loads have brought, once for each family. */
  final LongAdder loadedRows = new LongAdder();

  final IntentLocks intents;
  final Reservations reservations;

  /** Newest first. The first takes the writes; the others wait to be flushed. */
  final Deque<Generation> generations = new ArrayDeque<>();

  long lastSequence;

  /** The latest time that the server has put on a cell. */
  long lastStamp;

  /** Whether the last stamp and sequence number are known to be those of a record in the log. */
  boolean isStampLogged;

  volatile ChangeHistory changes;

  /** No change of the stream has a later sequence number. */
  volatile long lastChangeSequence;

  volatile long activeBytes;
  volatile boolean online = true;
  volatile Consumer<Region.Rewrite> afterRewrite = rewrite -> {};
  volatile boolean closed;

  /** Newest first, by family id. */
  private final Map<Long, List<Slice>> slices = new HashMap<>();

  private KeptForms forms = KeptForms.NONE;
  private volatile RegionView view;
  private volatile int mostFiles;

  RegionState(RegionLayout layout, Manifest manifest, Resources resources) {
    this.info = layout.spec().info();
    this.resources = resources;

    lastSequence = manifest.flushedSequence();

    visible.set(lastSequence);
    resources.sequences().raise(lastSequence);
    intents = new IntentLocks(manifest.intents(), resources.clock());
    reservations = new Reservations(resources.clock());
    lastChangeSequence = lastSequence;
    lastStamp = manifest.lastStamp();
    changes = manifest.changes();

    for (Manifest.Entry entry : manifest.entries()) {
      slices
          .computeIfAbsent(entry.familyId(), id -> new ArrayList<>())
          .add(new Slice(entry.acquire(resources.files()), entry.range(), entry.sliceBytes()));
    }
    generations.add(new Generation());
    view = new RegionView(layout, List.of());
    dropForms();
    refresh(layout);
  }

  /** Returns the current view without holding it: safe to read through only under the lock. */
  RegionView view() {
    return view;
  }

  /** Returns the current view, for the caller to release. */
  RegionView acquireView() {
    while (true) {
      if (closed) {
        throw notServing();
      }
      RegionView current = view;
      if (current.tryRetain()) {
        return current;
      }
    }
  }

  void requireOnline() {
    if (!online) {
      throw notServing();
    }
  }

  BasaltException notServing() {
    return ErrorCode.NOT_SERVING.exception("Region %s is not online.", info);
  }

  <T extends @Nullable Object> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }

  /** Runs a change under the lock, unless the region has closed. */
  void change(Runnable action) {
    lock.lock();
    try {
      if (!closed) {
        action.run();
      }
    } finally {
      lock.unlock();
    }
  }

  boolean compactsByItself() {
    return online && view.layout.compactionEnabled() && resources.compactionsEnabled().get();
  }

  /** Returns the {@link Throttle#pressure} of the region's own limits. */
  double pressure() {
    return Math.max(
        Throttle.memoryPressure(activeBytes, Memtable.MAX_BYTES),
        mostFiles > SLOWING_FILES && compactsByItself()
            ? Throttle.pressure(mostFiles, SLOWING_FILES, BLOCKING_FILES)
            : 0);
  }

  /** Returns the number after which a write of so many parts takes its own. Under the lock. */
  long sequenceBefore(int parts) {
    return resources.sequences().reserve(lastSequence, parts);
  }

  /** Returns one for a flush or compaction of a store. */
  Rewriter rewriterOf(Store store, boolean isMajor, long minPutTimestamp, long nowMillis) {
    // First, since a snapshot that the horizon lacks is above this.
    long newestInput = locked(() -> lastSequence);
    return new Rewriter(expiring(store, nowMillis).family(), isMajor, minPutTimestamp, nowMillis)
        .sparing(resources.sequences().horizon(), newestInput);
  }

  Generation active() {
    return generations.getFirst();
  }

  /** Starts a new generation, if the active one has any writes. */
  void freeze() {
    if (!active().isEmpty()) {
      active().lastSequence = lastSequence;
      active().intents = intents.open();
      generations.addFirst(new Generation());
      activeBytes = 0;
      refresh(view.layout);
    }
  }

  /**
   * Puts the files that the oldest generations were written to in their place, and returns those.
   */
  List<Generation> replaceGenerations(int count, Map<Long, Slice> written) {
    List<Generation> replaced = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Generation oldest = generations.removeLast();
      oldest.memtables.values().forEach(Memtable::retire);
      replaced.add(oldest);
    }
    written.forEach((familyId, slice) -> splice(familyId, List.of(), List.of(slice)));
    refresh(view.layout);
    return replaced;
  }

  /** Replaces neighbouring files of a family by others. */
  void replaceSlices(long familyId, List<Slice> old, List<Slice> replacements) {
    splice(familyId, old, replacements);
    refresh(view.layout);
  }

  /** Gives families a newest file each. A read sees all of those or none. */
  void addSlices(Map<Long, Slice> byFamily) {
    byFamily.forEach((familyId, slice) -> splice(familyId, List.of(), List.of(slice)));
    refresh(view.layout);
  }

  private void splice(long familyId, List<Slice> old, List<Slice> replacements) {
    List<Slice> list = slices.get(familyId);
    if (list != null) {
      replacements.forEach(slice -> slice.file().retain());
      int position = old.isEmpty() ? 0 : list.indexOf(old.get(0));
      list.removeAll(old);
      list.addAll(position, replacements);
      release(old);
    }
  }

  /** Notes that a family has lost cells, in case those are changes up to this place. */
  void noteDropped(long familyId, ChangeCursor last) {
    setChanges(changes.afterDropping(familyId, last));
  }

  /** Whether a peer may lack a change of some rows. */
  boolean isBehind(PeerProgress peer) {
    return peer.next().sequence() <= lastChangeSequence;
  }

  /**
   * Returns a store as it is to be flushed and merged. Changes expire once they are past the
   * table's retention, and each peer has them or has had its time.
   */
  Store expiring(Store store, long nowMillis) {
    StreamLayout stream = view.layout.stream();
    if (stream == null || stream.family().id() != store.family().id()) {
      return store;
    }
    long ttlMillis = stream.definition().retentionMillis();
    for (PeerLinks.Link link : stream.links()) {
      for (PeerProgress peer : changes.progressOf(link.id())) {
        if (peer.stage() != PeerProgress.Stage.LOST && isBehind(peer)) {
          ttlMillis =
              Math.max(
                  ttlMillis, Math.min(link.retentionMillis(), nowMillis - peer.next().millis()));
        }
      }
    }
    return store.withTtl(ttlMillis);
  }

  /** Later changes must not bear a time of which some may be missing. */
  private void setChanges(ChangeHistory history) {
    changes = history;
    if (lastStamp < history.sinceMillis()) {
      lastStamp = history.sinceMillis();
      isStampLogged = false;
    }
  }

  /** Publishes a new view. Whatever belongs to a family that the layout lacks is let go. */
  void refresh(RegionLayout layout) {
    retainFamilies(familyId -> layout.indexOf(familyId) >= 0);
    StreamLayout stream = layout.stream();
    if (changes.familyId() != layout.changesId()) {
      setChanges(changes.orStart(layout.changesId(), lastStamp));
    }
    if (stream != null && changes.sinceMillis() < stream.definition().startMillis()) {
      noteDropped(layout.changesId(), ChangeCursor.endOf(stream.definition().startMillis() - 1));
    }
    if (stream != null) {
      changes =
          changes.linkedTo(
              stream.links(), info.range(), new ChangeCursor(lastStamp, lastSequence + 1, 0));
    }
    List<Store> stores = new ArrayList<>();
    for (Family family : layout.families()) {
      active().memtables.computeIfAbsent(family.id(), id -> new Memtable(resources.budget()));
      List<Memtable> memtables =
          generations.stream()
              .map(generation -> generation.memtables.get(family.id()))
              .filter(Objects::nonNull)
              .toList();
      stores.add(
          new Store(
              family,
              memtables,
              List.copyOf(slices.computeIfAbsent(family.id(), id -> new ArrayList<>()))));
    }
    RegionView old = view;
    if (!old.layout.equals(layout)) {
      dropForms();
    }
    view = new RegionView(layout, List.copyOf(stores), forms);
    mostFiles =
        stores.stream()
            .filter(store -> !layout.holdsChanges(store.family()))
            .mapToInt(store -> store.slices().size())
            .max()
            .orElse(0);
    old.release();
  }

  /** Call it before a change of files by which a row may go, and leave no cell that shows that. */
  void dropForms() {
    forms.close();
    forms = new KeptForms(resources.files().cache());
  }

  void close() {
    forms.close();
    online = false;
    closed = true;
    retainFamilies(familyId -> false);
    activeBytes = 0;
    view.release();
  }

  private void retainFamilies(Predicate<Long> isKept) {
    for (Generation generation : generations) {
      removeUnless(isKept, generation.memtables, Memtable::retire);
    }
    removeUnless(isKept, slices, RegionState::release);
  }

  private static <T> void removeUnless(
      Predicate<Long> isKept, Map<Long, T> byFamily, Consumer<T> dispose) {
    byFamily.entrySet().stream()
        .filter(entry -> !isKept.test(entry.getKey()))
        .map(Map.Entry::getValue)
        .forEach(dispose);
    byFamily.keySet().removeIf(isKept.negate());
  }

  static void release(Collection<Slice> slices) {
    slices.forEach(slice -> slice.file().release());
  }
}
