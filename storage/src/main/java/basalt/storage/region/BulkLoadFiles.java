package basalt.storage.region;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.ErrorCode;
import basalt.api.Origin;
import basalt.storage.cell.Family;
import basalt.storage.cell.StoredCell;
import basalt.storage.file.StoreFileWriter;
import basalt.storage.layout.RegionLayout;
import basalt.storage.layout.StreamLayout;
import basalt.storage.write.EntryReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Sorted cells that go straight into new store files of a region, past the log and the memtables,
 * and appear all at once. They count as one write made when this began. One thread at a time.
 */
public final class BulkLoadFiles implements Closeable {
  private final RegionState state;
  private final RegionLayout layout;
  private final Publisher publisher;
  private final Publisher.Output output;
  private final Flusher flusher;
  private final Compactor compactor;
  private final RegionIndexes indexes;
  private final long sequence;
  private final long stamp;
  private final Map<Bytes, FamilyFile> files = new HashMap<>();
  private @Nullable FamilyFile current;
  private final StreamEnd streamEnd;
  private boolean sealed;

  /** Call it under the lock, after the write whose number and stamp it is to take. */
  BulkLoadFiles(
      RegionState state,
      Publisher publisher,
      Flusher flusher,
      Compactor compactor,
      RegionIndexes indexes,
      StreamEnd streamEnd) {
    this.streamEnd = streamEnd;
    this.state = state;
    this.layout = state.view().layout;
    this.publisher = publisher;
    this.output = publisher.newOutput();
    this.flusher = flusher;
    this.compactor = compactor;
    this.indexes = indexes;
    this.sequence = state.lastSequence;
    this.stamp = state.lastStamp;
  }

  /**
   * Adds a cell, and changes the view. Within each family, cells must come in the order of a scan.
   */
  public void add(StoredCell cell) throws IOException {
    if (current == null || !current.family.name().equals(cell.family)) {
      current = files.get(cell.family);
    }
    if (current == null) {
      current = new FamilyFile(layout.families().get(layout.indexOf(cell.family)));
      files.put(cell.family, current);
    }
    cell.sequence = sequence;
    cell.stamped = cell.timestamp == Cell.LATEST;
    cell.timestamp = cell.stamped ? stamp : cell.timestamp;
    long bytes =
        (long) cell.rowLength + cell.family.length() + cell.qualifierLength + cell.valueLength;
    if (sealed
        || cell.timestamp < 0
        || cell.ttlMillis < 0
        || bytes > layout.maxCellBytes()
        || (cell.type.isFamilyMarker() && cell.qualifierLength > 0)) {
      throw refusal(
          cell, "is over the limit of " + layout.maxCellBytes() + " bytes, or is malformed");
    }
    current.add(cell);
  }

  /** Completes the files. */
  public void seal() throws IOException {
    if (!sealed) {
      sealed = true;
      for (FamilyFile file : files.values()) {
        file.finish();
      }
    }
  }

  /** Makes the cells visible and durable. */
  public void attach() throws IOException {
    seal();
    RegionLayout current = state.view().layout;
    StreamLayout stream = current.stream();
    if (stream == null || output.isInstalled()) {
      installWithEntries(current);
    } else {
      Origin origin = new Origin(List.of(), stamp, sequence, true);
      if (stream.peers() != null) {
        LoadedChanges.writeNotes(output, layout, state.view().notes().family(), origin);
      }
      try (StreamEnd.Hold hold = streamEnd.hold()) {
        LoadedChanges.write(output, layout, stream.family(), hold.place(), origin);
        installWithEntries(current);
      }
    }
    publisher.publish();
    if (!output.isInstalled() || state.closed) {
      throw state.notServing();
    }
  }

  private void installWithEntries(RegionLayout expected) throws IOException {
    indexes.around(
        new EntryReader.Staged(sequence, Map.copyOf(output.slices)),
        check -> install(check, expected),
        this::majorCompactionEnd);
  }

  private CompletableFuture<Boolean> majorCompactionEnd() {
    return output.isInstalled()
            && !state.view().layout.indexes().isEmpty()
            && compactor.isBusy(true)
        ? compactor.request(List.of(), Compactor.Kind.AS_NEEDED)
        : CompletableFuture.completedFuture(false);
  }

  /** Returns false, having changed nothing, if the check fails under the region's lock. */
  private boolean install(BooleanSupplier check, RegionLayout expected) throws IOException {
    // After a crash the region's sequence must not fall back below that of these cells.
    BasaltException.await(flusher.flush());
    output.install(
        check,
        () -> {
          if (!state.online) {
            throw state.notServing();
          }
          if (state.view().layout.changesId() != expected.changesId()) {
            throw ErrorCode.WRONG_REGION.exception(
                "The change stream of table %s began or ended during a bulk load.",
                state.info.table());
          }
          state.addSlices(output.slices);
          long floor = state.resources.sequences().floor();
          if (floor >= sequence) {
            publisher.noteLate(output.slices.values(), floor + 1);
          }
        });
    return output.isInstalled() || state.closed;
  }

  /** Deletes the files, unless they have been attached. */
  @Override
  public void close() throws IOException {
    try (output) {
      closeAll(files.values().iterator());
    }
  }

  private static void closeAll(Iterator<FamilyFile> rest) throws IOException {
    if (rest.hasNext()) {
      try {
        rest.next().writer.close();
      } finally {
        closeAll(rest);
      }
    }
  }

  private static BasaltException refusal(CellView cell, String complaint) {
    return ErrorCode.INVALID_ARGUMENT.exception(
        "Cell %s of row '%s' %s.", cell.toCell().column(), cell.copyRow().brief(), complaint);
  }

  /** A scan shows family markers within the empty column, and a file has them before it. */
  private final class FamilyFile {
    final Family family;
    final StoreFileWriter writer;
    private final StoredCell last = new StoredCell();
    private final List<StoredCell> heldBack = new ArrayList<>();
    private boolean startsRow;
    private boolean afterMarkers;

    FamilyFile(Family family) throws IOException {
      this.family = family;
      this.writer = output.create(family);
      writer.bypassCache();
    }

    void add(StoredCell cell) throws IOException {
      boolean isSameKey = cell.row == last.row && cell.rowOffset == last.rowOffset;
      int rowOrder = last.rowLength == 0 ? 1 : isSameKey ? 0 : cell.compareRow(last);
      int columnOrder = rowOrder != 0 ? rowOrder : cell.compareQualifier(last);
      if (columnOrder < 0 || (columnOrder == 0 && cell.precedes(last))) {
        throw refusal(cell, "is out of order");
      }
      if (columnOrder > 0) {
        releaseHeldBack();
      }
      if (rowOrder > 0) {
        Bytes row = cell.copyRow();
        Cell.checkRow(row);
        layout.checkRow(row);
        state.loadedRows.increment();
        startsRow = true;
        afterMarkers = false;
      }
      if (cell.type.isFamilyMarker()) {
        write(cell, !afterMarkers);
        afterMarkers = true;
      } else if (cell.qualifierLength == 0) {
        heldBack.add(cell.copy());
      } else {
        write(cell, columnOrder > 0);
      }
      last.copyFrom(cell);
      last.sequence = sequence;
    }

    void finish() throws IOException {
      releaseHeldBack();
      output.finish(family, writer);
    }

    private void releaseHeldBack() throws IOException {
      for (int i = 0; i < heldBack.size(); i++) {
        write(heldBack.get(i), i == 0);
      }
      heldBack.clear();
    }

    private void write(StoredCell cell, boolean startsColumn) throws IOException {
      writer.add(cell, startsRow, startsColumn);
      startsRow = false;
    }
  }
}
