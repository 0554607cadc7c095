package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.ChangeCursor;
import basalt.api.admin.NodeStatus;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Family;
import basalt.storage.compaction.Rewriter;
import basalt.storage.file.StoreFile;
import basalt.storage.file.StoreFileWriter;
import basalt.storage.io.Format;
import basalt.storage.manifest.ChangeHistory;
import basalt.storage.manifest.FileName;
import basalt.storage.manifest.History;
import basalt.storage.manifest.Manifest;
import basalt.storage.manifest.Manifests;
import basalt.storage.read.RowMerge;
import basalt.storage.transaction.Intent;
import basalt.storage.view.Slice;
import basalt.storage.view.Store;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;

/**
 * Writes a region's store files and manifests.
 *
 * <p>A change of files takes effect in memory first, and is then published until that succeeds.
 * Going back on a failure would be wrong, as the manifest may have reached the disk all the same.
 */
final class Publisher {

  private final RegionState state;
  private final Resources resources;
  private final long epoch;
  private final long createdMillis;
  private final String folder;
  private final Object publishing = new Object();

  // Guarded by the region's lock.
  private final NavigableSet<Long> unsettled = new TreeSet<>();
  private long nextNumber;
  private long flushedSequence;
  private History history;
  final LateFiles lateFiles = new LateFiles();
  private List<Intent> flushedIntents;
  private long lastMajorMillis;

  /** The oldest segment of writes that are in files, but in no manifest yet. */
  private long unpublishedSegment = Long.MAX_VALUE;

  private final AtomicLong changes = new AtomicLong();
  private volatile long publishedChanges;
  private volatile long publishedSequence;

  /** The peers' progress goes into any manifest, and is alone no reason to hurry one. */
  private volatile ChangeHistory publishedStream;

  Publisher(RegionState state, Manifest found, long epoch, long lastNumber, boolean stale) {
    this.state = state;
    this.resources = state.resources;
    this.epoch = epoch;
    this.folder = FileName.folderOf(state.info.table());
    changes.set(stale ? 1 : 0);
    nextNumber = lastNumber + 1;
    flushedSequence = found.flushedSequence();
    publishedSequence = flushedSequence;
    history = found.history();
    lateFiles.refuseBefore(history.snapshotsSince());
    flushedIntents = found.intents();

    publishedStream = found.changes();
    createdMillis = found.createdMillis() > 0 ? found.createdMillis() : resources.clock().millis();
    lastMajorMillis = found.lastMajorMillis();
  }

  // Call these five under the region's lock.
  long flushedSequence() {
    return flushedSequence;
  }

  History history() {
    return history;
  }

  long unpublishedSegment() {
    return unpublishedSegment;
  }

  long lastMajorMillis() {
    return lastMajorMillis;
  }

  long millisWithoutMajor(long nowMillis) {
    return nowMillis - Math.max(createdMillis, lastMajorMillis);
  }

  /** Call it under the lock, with files whose cells have a lower number than snapshots have. */
  void noteLate(Collection<Slice> slices, long firstSnapshot) {
    history = history.withoutSnapshotsBefore(firstSnapshot);
    lateFiles.add(slices, firstSnapshot);
  }

  void noteMajorCompaction(long nowMillis) {
    state.change(() -> lastMajorMillis = nowMillis);
    markStale();
  }

  /** Returns the last write that the newest manifest covers. */
  long publishedSequence() {
    return publishedSequence;
  }

  /** Whether the newest manifest that is sure to be on the disk is behind. */
  boolean isStale() {
    return publishedChanges != changes.get();
  }

  void markStale() {
    changes.incrementAndGet();
  }

  /** New store files, which the garbage collector leaves alone until this is closed. */
  final class Output implements AutoCloseable {
    /** By family id. A family with nothing worth keeping has no file. */
    final Map<Long, Slice> slices = new HashMap<>();

    private final List<Long> numbers = new ArrayList<>();
    private final Map<Long, ChangeCursor> lastExpired = new HashMap<>();
    private boolean installed;
    private boolean hasDropped;
    private long horizon;
    private boolean isMajor;
    private boolean mayHaveErasedRows;

    /** Merges a store's memtables and files into one file. Returns false if it was cancelled. */
    boolean write(Store input, Rewriter rewriter, BooleanSupplier isCancelled) throws IOException {
      RowMerge rows = new RowMerge(false);
      List<CellCursor> cursors = input.openAll(rows);
      double cells = input.cellCount();
      try (Tasks.Running task = startTask(input);
          StoreFileWriter writer = create(input.family())) {
        boolean isComplete =
            rewriter.copy(
                rows,
                cursors,
                writer,
                () -> {
                  task.advance((double) rewriter.cellsRead(), cells);
                  return isCancelled.getAsBoolean();
                });
        hasDropped |= rewriter.hasDropped();
        horizon = Math.max(horizon, rewriter.horizon());
        rewriter.lastExpired().ifPresent(last -> lastExpired.put(input.family().id(), last));
        isMajor |= rewriter.isMajor();
        mayHaveErasedRows |= rewriter.mayHaveErasedRows();
        if (isComplete) {
          finish(input.family(), writer);
        }
        return isComplete;
      }
    }

    private Tasks.Running startTask(Store input) {
      return resources
          .tasks()
          .start(
              input.memtables().isEmpty()
                  ? NodeStatus.Task.Kind.COMPACTION
                  : NodeStatus.Task.Kind.FLUSH,
              "%s, family %s, region %s"
                  .formatted(state.info.table(), input.family().name(), state.info.encodedName()));
    }

    StoreFileWriter create(Family family) throws IOException {
      long number =
          state.locked(
              () -> {
                unsettled.add(nextNumber);
                return nextNumber++;
              });
      numbers.add(number);
      return resources
          .files()
          .create(
              new FileName(state.info.id(), epoch, number, FileName.STORE).pathIn(folder), family);
    }

    void finish(Family family, StoreFileWriter writer) throws IOException {
      if (!writer.isEmpty()) {
        StoreFile file = resources.files().finish(writer);
        slices.put(family.id(), new Slice(file, state.info.range(), file.sizeBytes()));
      }
    }

    boolean isInstalled() {
      return installed;
    }

    /** Puts the files in the place of the oldest generations of memtables. */
    void installFlush(int generations) throws IOException {
      install(
          () -> {
            for (Generation flushed : state.replaceGenerations(generations, slices)) {
              flushedSequence = flushed.lastSequence;
              flushedIntents = flushed.intents;
              unpublishedSegment = Math.min(unpublishedSegment, flushed.firstSegment);
            }
          });
    }

    /** Makes the files' names durable, then runs the change that puts them to use. */
    void install(Runnable change) throws IOException {
      install(() -> true, change);
    }

    /** The same, if a condition holds under the region's lock. */
    void install(BooleanSupplier condition, Runnable change) throws IOException {
      resources.disk().syncFolder(folder);
      state.change(
          () -> {
            if (condition.getAsBoolean()) {
              if (mayHaveErasedRows) {
                state.dropForms();
              }
              change.run();
              lastExpired.forEach(state::noteDropped);
              if (hasDropped) {
                history = history.afterDropping(flushedSequence, isMajor, horizon);
                lateFiles.refuseBefore(Math.min(flushedSequence, horizon));
              }

              installed = true;
              markStale();
            }
          });
    }

    @Override
    public void close() throws IOException {
      state.change(() -> numbers.forEach(unsettled::remove));
      RegionState.release(slices.values());
      if (!installed) {
        for (Slice slice : slices.values()) {
          resources.disk().delete(slice.file().path());
        }
      }
    }
  }

  Output newOutput() {
    return new Output();
  }

  /** Brings the manifest up to date, after which the log need no longer hold what was flushed. */
  void publish() throws IOException {
    record Draft(Manifest manifest, long number, long changes) {}
    synchronized (publishing) {
      Draft draft =
          state.locked(
              () ->
                  (isStale() || !state.changes.equals(publishedStream)) && !state.closed
                      ? new Draft(takeManifest(), nextNumber++, changes.get())
                      : null);
      if (draft == null) {
        return;
      }
      draft
          .manifest()
          .store(
              resources.disk(),
              new FileName(state.info.id(), epoch, draft.number(), FileName.MANIFEST)
                  .pathIn(folder));
      resources.disk().syncFolder(folder);
      publishedChanges = draft.changes();
      publishedStream = draft.manifest().changes();
      publishedSequence = draft.manifest().flushedSequence();
      state.change(
          () -> {
            if (flushedSequence == draft.manifest().flushedSequence()) {
              unpublishedSegment = Long.MAX_VALUE;
            }
          });
    }
    resources.onFilesChanged().run();
  }

  /** Publishes anew, unless the newest manifest is on the disk twice, and sound. */
  void mend(Manifests manifests) throws IOException {
    try {
      if (manifests.of(state.info).file().isTwice()) {
        return;
      }
    } catch (NoSuchFileException e) {
      return; // A newer one has replaced it.
    } catch (BasaltException e) {
      Format.requireDamage(e);
    }
    markStale();
    publish();
  }

  private Manifest takeManifest() {
    List<Manifest.Entry> entries =
        state.view().stores.stream()
            .flatMap(
                store -> store.slices().stream().map(slice -> slice.toEntry(store.family().id())))
            .toList();
    return new Manifest(
        flushedSequence,
        state.lastStamp,
        createdMillis,
        lastMajorMillis,
        unsettled.isEmpty() ? nextNumber : unsettled.first(),
        entries,
        history,
        flushedIntents,
        state.changes);
  }
}
