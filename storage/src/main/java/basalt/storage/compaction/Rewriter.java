package basalt.storage.compaction;

import basalt.api.CellType;
import basalt.api.ChangeCursor;
import basalt.api.Mutation;
import basalt.api.schema.FamilySchema.KeepDeleted;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Family;
import basalt.storage.cell.StoredCell;
import basalt.storage.file.StoreFileWriter;
import basalt.storage.layout.WriteNotes;
import basalt.storage.read.ColumnMerge;
import basalt.storage.read.RowSource;
import basalt.storage.read.Visibility;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Merges cursors into one file, for a flush or a compaction. It leaves out expired cells, deleted
 * cells and excess versions. Delete markers go only when the input is all of a store's files, since
 * until then they may hide cells elsewhere.
 */
public final class Rewriter {
  private final Family family;
  private final boolean isMajor;
  private boolean keepsAll;
  private boolean hasDroppedExpiredPut;
  private final long nowMillis;
  private final long oldestLive;
  private final long minPutTimestamp;
  private final Visibility visibility;
  private long cellsRead;
  private long cellsKept;
  private int versions;
  private boolean skipsRest;
  private long horizon = Long.MAX_VALUE;

  /** Whether a marker that only some snapshots see may take a version out of the count. */
  private boolean isRowCountUnsure;

  private boolean isCountUnsure;

  private long expiredTimestamp = -1;
  private long expiredSequence;
  private Predicate<StoredCell> isMarkerNeeded = marker -> false;

  /**
   * Sets up one merge.
   *
   * @param minPutTimestamp in a major compaction, the lowest of any put: kept markers below it go
   */
  public Rewriter(Family family, boolean isMajor, long minPutTimestamp, long nowMillis) {
    // In write order, what is hidden depends on every write, and some are in other files.
    this(family, isMajor, family.newVersionBehavior() && !isMajor, minPutTimestamp, nowMillis);
  }

  private Rewriter(
      Family family, boolean isMajor, boolean keepsAll, long minPutTimestamp, long nowMillis) {
    this.family = family;
    this.keepsAll = keepsAll;
    this.isMajor = isMajor;
    this.minPutTimestamp = minPutTimestamp;
    this.nowMillis = nowMillis;
    this.oldestLive = family.oldestLive(nowMillis);
    this.visibility = Visibility.of(family);
  }

  /** Returns one that leaves nothing out. */
  public static Rewriter keepingAll(Family family) {
    return new Rewriter(family, false, true, 0, 0);
  }

  /** Copies what is worth keeping. Returns false if it stopped early because it was told to. */
  public boolean copy(
      RowSource rows, List<CellCursor> cursors, StoreFileWriter out, BooleanSupplier isCancelled)
      throws IOException {
    ColumnMerge merge = new ColumnMerge(cursors);
    while (rows.nextRow() != null) {
      if (isCancelled.getAsBoolean()) {
        return false;
      }
      visibility.startRow();
      isRowCountUnsure = false;
      boolean startsRow = true;
      for (StoredCell first = merge.firstColumn(); first != null; first = merge.nextColumn()) {
        visibility.startColumn();
        versions = 0;
        isCountUnsure = isRowCountUnsure;
        skipsRest = false;
        boolean startsColumn = true;
        for (StoredCell cell = first; cell != null; cell = skipsRest ? null : merge.nextVersion()) {
          if (keeps(cell)) {
            cellsKept++;
            cell.loadValue();
            out.add(cell, startsRow, startsColumn);
            startsRow = false;
            startsColumn = false;
          }
        }
      }
    }
    return true;
  }

  public long cellsRead() {
    return cellsRead;
  }

  /** Returns the end of the write of the last cell that it has left out for the family's TTL. */
  public Optional<ChangeCursor> lastExpired() {
    return expiredTimestamp < 0
        ? Optional.empty()
        : Optional.of(new ChangeCursor(expiredTimestamp, expiredSequence, Long.MAX_VALUE));
  }

  /** Has a major compaction keep the markers that pass a test. */
  public Rewriter keepingMarkers(Predicate<StoredCell> test) {
    isMarkerNeeded = test;
    return this;
  }

  /** Has it keep what a read at a sequence number, or at any later one, sees. */
  public Rewriter sparing(long oldestSnapshot, long newestInput) {
    horizon = family.id() == WriteNotes.FAMILY_ID ? horizon : Math.min(oldestSnapshot, newestInput);
    keepsAll |= family.newVersionBehavior() && oldestSnapshot < newestInput;
    return this;
  }

  /** Returns a sequence number from which on reads of rows and entries see what they saw. */
  public long horizon() {
    return keepsAll || family.id() == WriteNotes.FAMILY_ID ? 0 : horizon;
  }

  public boolean isMajor() {
    return isMajor;
  }

  /**
   * Whether a row may be gone with nothing to show it: no marker, and no end of its family's TTL.
   */
  public boolean mayHaveErasedRows() {
    return Family.holdsRows(family.id()) && hasDropped() && (isMajor || hasDroppedExpiredPut);
  }

  /** Whether it has left any cell out. */
  public boolean hasDropped() {
    return cellsKept < cellsRead;
  }

  private boolean keeps(StoredCell cell) {
    cellsRead++;
    if (cell.timestamp < oldestLive && family.minVersions() == 0) {
      skipsRest = true;
      expiredTimestamp = cell.timestamp;
      expiredSequence = cell.sequence;
      return false;
    }
    if (cell.sequence > horizon && !keepsAll) {
      return keepsRecent(cell);
    }
    return keepsAll || (cell.type == CellType.PUT ? keepsPut(cell) : keepsMarker(cell));
  }

  /**
   * Such a cell hides no other yet. It goes only if an older marker hides it from every snapshot.
   */
  private boolean keepsRecent(StoredCell cell) {
    if (cell.type != CellType.PUT) {
      isRowCountUnsure |= cell.type == CellType.DELETE_FAMILY_VERSION;
      isCountUnsure |= cell.type == CellType.DELETE_VERSION;
      return true;
    }
    return !visibility.hides(cell);
  }

  private boolean keepsMarker(StoredCell marker) {
    boolean purges =
        family.keepDeleted() == KeepDeleted.FALSE
            || (family.keepDeleted() == KeepDeleted.TTL && marker.timestamp < oldestLive);
    if (purges) {
      visibility.addMarker(marker);
    }
    // An index's marker has a TTL: the time for which a put that it hides may still arrive.
    boolean isAwaitingPuts =
        marker.ttlMillis != Mutation.FOREVER && marker.expiresAt() >= nowMillis;
    return !isMajor
        || isAwaitingPuts
        || (!purges && marker.timestamp >= minPutTimestamp)
        || isMarkerNeeded.test(marker);
  }

  private boolean keepsPut(StoredCell put) {
    Visibility.Fate fate = visibility.judge(put);
    if (fate != Visibility.Fate.VISIBLE) {
      skipsRest = fate == Visibility.Fate.REST_HIDDEN;
      return false;
    }
    if (put.expiresAt() < nowMillis) {
      hasDroppedExpiredPut = true;
      return false;
    }
    versions++;
    skipsRest =
        !isCountUnsure
            && (versions > family.versions()
                || (put.timestamp < oldestLive && versions > family.minVersions()));
    return !skipsRest;
  }
}
