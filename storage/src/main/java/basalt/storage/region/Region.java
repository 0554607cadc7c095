package basalt.storage.region;

import static java.util.Objects.requireNonNull;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Durability;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Nonce;
import basalt.api.RegionInfo;
import basalt.api.Scan;
import basalt.api.Write;
import basalt.api.WriteResult;
import basalt.api.admin.NodeStatus;
import basalt.api.schema.PeerLinks;
import basalt.runtime.WouldBlock;
import basalt.storage.Engine;
import basalt.storage.cell.LockedReads;
import basalt.storage.file.StoreFile;
import basalt.storage.index.EntryChange;
import basalt.storage.index.Preparation;
import basalt.storage.io.Decoder;
import basalt.storage.layout.RegionLayout;
import basalt.storage.layout.RegionSpec;
import basalt.storage.log.Commit;
import basalt.storage.manifest.FileName;
import basalt.storage.manifest.Manifests;
import basalt.storage.memtable.Memtable;
import basalt.storage.transaction.IntentLocks;
import basalt.storage.view.CutPoints;
import basalt.storage.view.RegionRead;
import basalt.storage.view.RegionView;
import basalt.storage.view.Resumption;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import basalt.storage.view.VersionHolds;
import basalt.storage.write.LargeWrites;
import basalt.storage.write.LogRecord;
import basalt.storage.write.WriteResolver;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One row range of a table, open on this server. Safe for many threads.
 *
 * <p>Calls that take {@code mayBlock} suit a network thread when it is false: rather than wait for
 * the disk, a lock or a long computation, they throw {@link WouldBlock} having changed nothing.
 */
public final class Region {
  private static final Logger LOG = LoggerFactory.getLogger(Region.class);

  /**
   * Unlogged writes should not be at risk, nor idle memtables hold memory, for longer than this.
   */
  private static final long MAX_UNFLUSHED_MILLIS = Duration.ofHours(1).toMillis();

  private final RegionState state;
  private final Resources resources;
  private final RegionWriter writer;
  private final RegionIndexes indexes;
  private final Publisher publisher;
  private final Compactor compactor;
  private final Flusher flusher;
  private final ReplaySpill spill;
  private final StreamEnd streamEnd;
  private final RegionReads reads;
  private final RegionCommits commits;
  private final LongAdder writes = new LongAdder();

  /** Those of clients. The region's own upkeep does not count. */
  final LongAdder readCount = new LongAdder();

  /** The last write that came from a former owner's log. */
  private volatile long replayedSequence;

  private Region(RegionSpec spec, Manifests.Found found, Resources resources) {
    this.resources = resources;
    RegionLayout layout = RegionLayout.of(spec, resources.settings());
    state = new RegionState(layout, found.manifest(), resources);

    // A new manifest lets the collector have a crash's leftovers and a deleted family's files.
    boolean hasGarbage =
        found.ownFiles().stream()
                .anyMatch(file -> file.suffix().equals(FileName.STORE) && !found.isSettled(file))
            || found.manifest().entries().stream()
                .anyMatch(entry -> layout.indexOf(entry.familyId()) < 0);
    // An attempt that failed may have left files of this epoch.
    long lastNumber =
        found.ownFiles().stream()
            .filter(file -> file.epoch() == spec.epoch())
            .mapToLong(FileName::number)
            .max()
            .orElse(0);
    publisher =
        new Publisher(
            state,
            found.manifest(),
            spec.epoch(),
            lastNumber,
            hasGarbage
                || !found.file().isTwice()
                || !state.changes.equals(found.manifest().changes()));
    indexes = new RegionIndexes(this, state, publisher);
    writer = indexes.writer();
    compactor = new Compactor(state, publisher);
    flusher = new Flusher(state, publisher, compactor::maintain);
    spill = new ReplaySpill(state, publisher);
    streamEnd = new StreamEnd(state, writer, publisher);
    reads = new RegionReads(state, publisher, writer);
    commits = new RegionCommits(this, state, publisher);
  }

  public static Region open(RegionSpec spec, Manifests manifests, Resources resources)
      throws IOException {
    Manifests.Found found = manifests.of(spec.info());
    if (found.name().epoch() > spec.epoch()) {
      throw ErrorCode.NOT_SERVING.exception(
          "Region %s cannot be opened in epoch %d, as it has been in epoch %d.",
          spec.info(), spec.epoch(), found.name().epoch());
    }
    if (!found.file().isTwice()) {
      found.file().damage().ifPresent(damage -> LOG.warn("{}", damage));
      manifests.noteBorrowing(spec.info(), found.manifest());
    }
    return new Region(spec, found, resources);
  }

  /** A way in which a region gets new files. */
  public enum Rewrite {
    FLUSH,
    COMPACTION
  }

  /** Sets what is told after each flush and compaction. It must not block. */
  public void afterRewrites(Consumer<Rewrite> listener) {
    state.afterRewrite = listener;
  }

  public RegionInfo info() {
    return state.info;
  }

  public RegionSpec spec() {
    return state.view().layout.spec();
  }

  public boolean isOnline() {
    return state.online;
  }

  /** An offline region refuses new reads and writes, and does not compact. It can still flush. */
  public void setOnline(boolean online) {
    state.change(() -> state.online = online);
  }

  /**
   * Performs a write. The result may be passed on only once the commit is done: see {@link
   * Engine#finish}. If this throws, the write has not happened.
   */
  public WriteResult write(Write write, Nonce nonce, Commit commit, boolean mayBlock) {
    return requireNonNull(write(write, nonce, commit, mayBlock, null));
  }

  /**
   * Performs a write, or returns null if it must wait for what the preparation now wants. A region
   * with a global index takes no write without one.
   */
  public @Nullable WriteResult write(
      Write write,
      Nonce nonce,
      Commit commit,
      boolean mayBlock,
      @Nullable Preparation preparation) {
    state.requireOnline();
    RegionLayout layout = state.view().layout;
    // With a change stream, the memtables get each cell twice.
    long copies = layout.stream() == null ? 1 : 2;
    int bytes = (int) Math.min(Integer.MAX_VALUE, copies * WriteResolver.validate(write, layout));
    LockedReads reads = LockedReads.of(mayBlock);
    try (LargeWrites.Turn turn = resources.largeWrites().turn()) {
      for (boolean isAdmitted = false; ; ) {
        while (!isAdmitted) {
          resources.throttle().admit(this, bytes, mayBlock);
          isAdmitted = turn.await();
        }
        try {
          turn.beforeCopying(bytes);
          WriteResult result = writer.write(write, nonce, commit, turn, reads, preparation);
          afterWrites(result == null ? 0 : Math.max(1, write.mutations().size()), mayBlock);
          return result;
        } catch (IntentLocks.Met met) {
          met.held.await(mayBlock);
        } catch (WouldBlock e) {
          if (!mayBlock) {
            throw e;
          }
          // It needs a page, or memory, or its entries must wait for a manifest.
          if (!reads.readMissingPage()) {
            indexes.keeper.publishFiles();
            isAdmitted = turn.await();
          }
        }
      }
    }
  }

  void afterWrites(int count, boolean mayBlock) {
    writes.add(count);
    // If the lock is taken, a later write or the next round starts the flush.
    if (state.activeBytes >= state.view().layout.flushBytes()
        && (mayBlock || !state.lock.isLocked())) {
      flusher.requestIfIdle();
    }
  }

  public RegionIndexes indexes() {
    return indexes;
  }

  public RegionEntries entries() {
    return new RegionEntries(this, state);
  }

  public RegionStream stream() {
    return new RegionStream(this, state, streamEnd);
  }

  public Optional<PeerLinks> peers() {
    return Optional.ofNullable(state.view().layout.peers());
  }

  /** Takes the id of one of the table's links to peers. */
  public RegionFeed feed(long link) {
    return new RegionFeed(this, state, streamEnd, publisher, link);
  }

  /** Stores changes in the table of an index. Returns false if the region is not online. */
  boolean storeEntries(
      List<EntryChange> changes, Durability durability, Commit commit, boolean mayBlock) {
    boolean isStored = writer.storeEntries(changes, durability, commit, mayBlock);
    afterWrites(isStored ? changes.size() : 0, mayBlock);
    return isStored;
  }

  /** Starts to take sorted cells straight into files. It may block. */
  public BulkLoadFiles startAttachment() {
    state.requireOnline();
    state.view().layout.checkWritable();
    Commit commit = new Commit();
    BulkLoadFiles attachment =
        state.locked(
            () -> {
              writer.reserve(commit);
              return new BulkLoadFiles(state, publisher, flusher, compactor, indexes, streamEnd);
            });
    BasaltException.await(resources.log().finish(commit));
    return attachment;
  }

  public RegionRead get(Get get, boolean mayBlock) {
    return counted(reads.get(get, mayBlock));
  }

  /** Reads the part of the scan's range that is in this region. The caller applies its limit. */
  public RegionRead scan(Scan scan, boolean mayBlock) {
    return counted(reads.scan(scan, mayBlock, null));
  }

  /** The same for a scan that is opened again. It may block. */
  public RegionRead resume(Scan scan, Resumption resumption) {
    return counted(reads.scan(scan, true, resumption));
  }

  private RegionRead counted(RegionRead read) {
    readCount.increment();
    return read;
  }

  /** Returns null if nothing can be kept of such a read. It may block. */
  public @Nullable KeptRead kept(Scan scan) {
    return reads.kept(scan);
  }

  /** An estimate, which counts old versions too. */
  public long cellCount() {
    return (long) state.view().userStores().stream().mapToDouble(Store::cellCount).sum();
  }

  public VersionHolds holds() {
    return flusher.holds;
  }

  RegionRead scan(Scan scan, boolean mayBlock, Function<RegionView, List<Store>> stores) {
    return reads.scanHidden(scan, mayBlock, stores);
  }

  void awaitIntents(KeyRange rows) {
    reads.awaitIntents(rows, true);
  }

  public RegionCommits commits() {
    return commits;
  }

  /** Completes once all writes so far are in files, with whether there were any to flush. */
  public CompletableFuture<Boolean> flush() {
    return flusher.flush();
  }

  /** Starts a flush that nobody waits for. */
  public void requestFlush() {
    flusher.request();
  }

  /** Starts a flush unless there is nothing to flush, or one is under way or has failed. */
  public void requestFlushIfIdle() {
    if (state.activeBytes > 0) {
      flusher.requestIfIdle();
    }
  }

  /**
   * Merges all files of a family, or of each. Only a major compaction drops delete markers.
   * Completes with whether any file was rewritten.
   */
  public CompletableFuture<Boolean> compact(@Nullable Bytes family, boolean major) {
    RegionView view = state.view();
    return compactor.request(
        family == null ? view.stores : List.of(view.stores.get(view.layout.indexOf(family))),
        major ? Compactor.Kind.MAJOR : Compactor.Kind.MINOR);
  }

  /** Returns a row near the middle of the flushed data, with at least one row before it. */
  public Optional<Bytes> splitPoint() {
    RegionView view = state.acquireView();
    try {
      return view.userStores().stream()
          .flatMap(store -> store.slices().stream())
          .sorted(Comparator.comparingLong(Slice::sizeBytes).reversed())
          .flatMap(slice -> slice.file().middleRow(slice.range()).stream())
          .findFirst();
    } finally {
      view.release();
    }
  }

  /** Returns keys, in order, that cut a range into at most so many parts of like size. */
  public List<Bytes> cutPoints(KeyRange range, int parts) {
    RegionView view = state.acquireView();
    try {
      return CutPoints.of(view.userStores(), range, parts);
    } finally {
      view.release();
    }
  }

  /** Returns the share of its files' bytes that are stored on this machine. */
  public double locality() {
    double bytes = 0;
    double localBytes = 0;
    for (Store store : state.view().stores) {
      for (Slice slice : store.slices()) {
        bytes += slice.sizeBytes();
        localBytes += slice.sizeBytes() * resources.disk().localShare(slice.file().path());
      }
    }
    return bytes == 0 ? 1 : localBytes / bytes;
  }

  public RegionStats stats() {
    return state.locked(
        () -> {
          List<Store> stores = state.view().userStores();
          return new RegionStats(
              stores.size(),
              stores.stream().mapToInt(store -> store.slices().size()).sum(),
              stores.stream().mapToLong(Store::fileBytes).sum(),
              stores.stream().mapToLong(Store::fileBytes).max().orElse(0),
              state.generations.stream().mapToLong(Generation::sizeBytes).sum(),
              readCount.sum(),
              writes.sum(),
              publisher.flushedSequence(),
              publisher.lastMajorMillis(),
              compactor.isBusy(false),
              compactor.isBusy(true));
        });
  }

  public NodeStatus.Region status() {
    return new NodeStatus.Region(
        info().table(),
        info().id(),
        readCount.sum(),
        writes.sum() + state.loadedRows.sum(),
        state.view().userStores().stream()
            .map(
                store ->
                    new NodeStatus.Family(
                        store.family().name(),
                        store.slices().size(),
                        store.fileBytes(),
                        store.memtables().stream().mapToLong(Memtable::sizeBytes).sum()))
            .toList());
  }

  // The rest is for the engine.

  /** Returns its files, those of local indexes included. They are not held for the caller. */
  public Stream<StoreFile> storeFiles() {
    return state.view().stores.stream().flatMap(store -> store.slices().stream()).map(Slice::file);
  }

  /** Returns the id of the region that a record of a log is for, and does not move on. */
  public static long idOf(Decoder record) {
    return LogRecord.readHeader(record.copy()).regionId();
  }

  /** Returns the sequence number of its last write. */
  public long lastSequence() {
    return state.locked(() -> state.lastSequence);
  }

  /** Writes a new manifest unless the newest is on the disk twice, and sound. */
  public void mendManifest(Manifests manifests) throws IOException {
    publisher.mend(manifests);
  }

  /** Replaces a damaged store file by the cells that can still be read in it. */
  public void salvage(String path) throws IOException {
    compactor.merger().salvage(path);
    publisher.publish();
  }

  /** Applies a record from a former owner's log. */
  public void replay(Decoder in) {
    LogRecord record = LogRecord.readHeader(in);
    state.change(() -> writer.replay(record, in));
    // A later log can hold older writes, from an earlier time when its node had this region.
    replayedSequence = Math.max(replayedSequence, record.lastSequence());
  }

  /**
   * Ends the replay, and outdates the manifests of former owners. Call it before serving.
   *
   * @param wasHandedOver whether the last owner has stopped and flushed. Any manifest that it
   *     publishes late then covers the same writes, so serving need not wait for the new one.
   */
  public void claim(boolean wasHandedOver) throws IOException {
    spill.finish();
    if (Manifests.mayHaveRival(resources.disk(), spec().epoch())) {
      publisher.markStale();
      if (wasHandedOver) {
        flusher.request();
      } else {
        publisher.publish();
      }
    }
  }

  /** Whether some replayed write is in no manifest yet. Such a region flushes by itself. */
  public boolean needsFormerLogs() {
    return replayedSequence > publisher.publishedSequence();
  }

  /** Frees the memory that replayed writes take. */
  public void spillReplayed() {
    try {
      spill.writeMemtables();
    } catch (IOException e) {
      BasaltException cause = BasaltException.from(e);
      throw new BasaltException(
          cause.code(), "Cannot flush region " + state.info + ": " + cause.getMessage(), e);
    }
  }

  public void alter(RegionSpec spec) {
    RegionLayout layout = RegionLayout.of(spec, resources.settings());
    state.change(
        () -> {
          RegionLayout old = state.view().layout;
          if (!old.equals(layout)) {
            state.refresh(layout);
          }
          if (old.changesId() != layout.changesId()
              || !Objects.equals(old.peers(), layout.peers())
              || old.families().stream().anyMatch(family -> layout.indexOf(family.id()) < 0)) {
            publisher.markStale();
          }
        });
  }

  /** After the log has failed: takes back the writes that it had not made visible. */
  public void voidPendingWrites() {
    state.change(
        () -> {
          writer.voidAfter(state.visible.get());
          state.visible.set(state.lastSequence);
        });
  }

  /** Starts any flush or compaction that is due, or that failed earlier. */
  @SuppressWarnings("FutureReturnValueIgnored") // Failures are logged, and retried later.
  public void maintain(boolean pinsOldLog) {
    long nowMillis = resources.clock().millis();
    boolean isDue =
        state.locked(
            () ->
                state.generations.size() > 1
                    || state.active().isWorthSorting(state.view().layout.changesId())
                    || (!state.active().isEmpty()
                        && nowMillis - state.active().firstWriteMillis >= MAX_UNFLUSHED_MILLIS));
    if (flusher.failure().isPresent()) {
      flusher.request();
    } else if (isDue
        || pinsOldLog
        || needsFormerLogs()
        || publisher.isStale()
        || state.activeBytes >= state.view().layout.flushBytes()) {
      flusher.requestIfIdle();
    }
    if (compactor.takeNeedToClear()) {
      flusher
          .flush()
          .thenRun(() -> compactor.request(state.view().userStores(), Compactor.Kind.MINOR));
    }
    compactor.maintain();
    indexes.keeper.unfinished.dropAbandoned();
  }

  /**
   * Returns the first log segment that may hold a write found in no manifest, or the largest long.
   */
  public long oldestSegmentNeeded() {
    return state.locked(
        () -> Math.min(publisher.unpublishedSegment(), state.generations.getLast().firstSegment));
  }

  /** Returns the size of the memtables that no flush has taken yet. */
  public long activeBytes() {
    return state.activeBytes;
  }

  /** Returns the {@link Throttle#pressure} of the region's own limits. */
  public double pressure() {
    return state.pressure();
  }

  public Optional<BasaltException> flushFailure() {
    return flusher.failure();
  }

  public void close() {
    state.change(state::close);
  }
}
