package basalt.storage.index;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.storage.cell.CellCursor;
import basalt.storage.cell.Family;
import basalt.storage.cell.StoredCell;
import basalt.storage.compaction.Rewriter;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the {@link PossibleValues} of some columns of one family of one row.
 *
 * <p>A source is a memtable, a file, or the write at hand. The rules rest on what a {@link
 * Rewriter} can do: it sees a source whole, but perhaps not the others. So a column's first put is
 * safe from it, but any later one may go as an excess version, and with it the rest of its source,
 * markers included. A marker may also be purged while a put that came after it is elsewhere.
 */
public final class FamilyVersions {
  /** What the markers make of a put. */
  private enum Fate {
    CLEAR,
    /** Hidden now, but not for certain for good. */
    COVERED,
    DEAD,
    /** So is the rest of its source. */
    REST_DEAD
  }

  /** A delete marker. It is lasting if it can go only together with all earlier writes. */
  private record Marker(
      CellType type, long timestamp, long sequence, boolean stamped, Source source, boolean lasts) {
    Marker(StoredCell cell, Source source, boolean lasts) {
      this(cell.type, cell.timestamp, cell.sequence, cell.stamped, source, lasts);
    }

    boolean isRange() {
      return type == CellType.DELETE_COLUMN || type == CellType.DELETE_FAMILY;
    }
  }

  private abstract static class Source {
    /** The next version of the current column. */
    @Nullable StoredCell head;

    /** Until then a put of this source, of that sequence number, hides the later ones in it. */
    long shadowEnd;

    long shadowSequence;

    /** Moves to a column, which must lie ahead, and returns its first version. */
    abstract @Nullable StoredCell open(Bytes qualifier);

    abstract @Nullable StoredCell next();

    /** Returns the first column that has not been opened, in a walk through all of them. */
    abstract @Nullable Bytes nextQualifier();
  }

  private final Family family;
  private final Bytes row;
  private final long stagedSequence;
  private final long sinceMillis;
  private final List<Source> sources = new ArrayList<>();

  /** The family's, and after them those of the current column. */
  private final List<Marker> markers = new ArrayList<>();

  private final int familyMarkers;

  /**
   * Starts to read.
   *
   * @param cursors on the row, and not moved since
   * @param written cells of the row that are about to be stored, of any family, the last first
   * @param stagedSequence that of a bulk load which a running compaction may not know of
   * @param sinceMillis the earliest time that is of interest
   */
  public FamilyVersions(
      Family family,
      Bytes row,
      List<CellCursor> cursors,
      List<StoredCell> written,
      long stagedSequence,
      long sinceMillis) {
    this.family = family;
    this.row = row;
    this.stagedSequence = stagedSequence;
    this.sinceMillis = sinceMillis;
    if (!written.isEmpty()) {
      sources.add(new Written(written));
    }
    cursors.forEach(cursor -> sources.add(new Stored(cursor)));
    familyMarkers = markers.size();
  }

  /** Reads columns until one is sure to stay. Call it in place of {@link #of}. */
  public Presence presence() {
    Presence presence = Presence.NONE;
    while (!presence.equals(Presence.LASTING)) {
      Bytes first = null;
      for (Source source : sources) {
        Bytes next = source.nextQualifier();
        first = first == null || (next != null && next.compareTo(first) < 0) ? next : first;
      }
      if (first == null) {
        break;
      }
      presence = presence.or(read(first, false).presence());
    }
    return presence;
  }

  /** Reads a column. Call it in order of qualifier. */
  public PossibleValues of(Bytes qualifier) {
    return read(qualifier, true);
  }

  private PossibleValues read(Bytes qualifier, boolean wantsValues) {
    markers.subList(familyMarkers, markers.size()).clear();
    for (Source source : sources) {
      source.head = source.open(qualifier);
      source.shadowEnd = sinceMillis;
    }
    List<PossibleValues.Candidate> candidates = new ArrayList<>(2);
    boolean isDoubtful = false;
    // Until then the first put is sure to be the newest version.
    long certainEnd = sinceMillis;
    long previousPut = -1;
    for (Source source = leader(); source != null; source = leader()) {
      StoredCell cell = requireNonNull(source.head);
      long familyEnd = familyEnd(cell);
      if (familyEnd <= certainEnd) {
        break;
      }
      if (cell.type != CellType.PUT) {
        addMarker(new Marker(cell, source, previousPut < 0));
        source.head = source.next();
        continue;
      }
      Fate fate = judge(cell, source);
      boolean isClear = fate == Fate.CLEAR && cell.timestamp != previousPut;
      boolean isCertain = isClear && previousPut < 0;
      long end = Math.min(familyEnd, after(cell.expiresAt()));
      if ((fate == Fate.CLEAR || fate == Fate.COVERED)
          && end > certainEnd
          && !isInShadow(cell, end, source)) {
        candidates.add(
            new PossibleValues.Candidate(copy(cell, qualifier, wantsValues), certainEnd, end));
        isDoubtful |= !isCertain;
        certainEnd = isCertain ? end : certainEnd;
        if (isClear && end > source.shadowEnd) {
          source.shadowEnd = end;
          source.shadowSequence = cell.sequence;
        }
      }
      if (familyEnd <= certainEnd) {
        break;
      }
      previousPut = cell.timestamp;
      boolean endsSource =
          fate == Fate.REST_DEAD || (source.shadowEnd >= familyEnd && !family.newVersionBehavior());
      source.head = endsSource ? null : source.next();
    }
    if (certainEnd != Mutation.FOREVER) {
      candidates.add(new PossibleValues.Candidate(null, certainEnd, Mutation.FOREVER));
    }
    return new PossibleValues(candidates, isDoubtful);
  }

  private Cell copy(StoredCell put, Bytes qualifier, boolean wantsValue) {
    if (!wantsValue) {
      return new Cell(row, family.name(), qualifier, put.timestamp, put.type, Bytes.EMPTY);
    }
    put.loadValue();
    return put.toCell(row);
  }

  private @Nullable Source leader() {
    Source leader = null;
    StoredCell first = null;
    for (Source source : sources) {
      StoredCell head = source.head;
      if (head != null && (first == null || head.precedes(first))) {
        leader = source;
        first = head;
      }
    }
    return leader;
  }

  /** With MIN_VERSIONS, the newest version outlives the family's TTL. */
  private long familyEnd(StoredCell cell) {
    return family.minVersions() > 0 || family.ttlMillis() >= Long.MAX_VALUE - cell.timestamp
        ? Mutation.FOREVER
        : cell.timestamp + family.ttlMillis() + 1;
  }

  private static long after(long millis) {
    return millis == Mutation.FOREVER ? millis : millis + 1;
  }

  /** In write order, a put can be visible although a newer one was pushed out before it came. */
  private boolean isInShadow(StoredCell put, long end, Source source) {
    return end <= source.shadowEnd
        && (!family.newVersionBehavior() || put.sequence <= source.shadowSequence);
  }

  private void addMarker(Marker marker) {
    markers
        .subList(familyMarkers, markers.size())
        .removeIf(old -> !old.isRange() && old.timestamp() > marker.timestamp());
    markers.add(marker);
  }

  private Fate judge(StoredCell put, Source source) {
    Fate fate = Fate.CLEAR;
    for (Marker marker : markers) {
      if (hides(marker, put)) {
        if (marker.source() == source && marker.isRange() && !family.newVersionBehavior()) {
          return Fate.REST_DEAD;
        }
        if (marker.source() == source
            || (marker.lasts()
                && marker.sequence() >= put.sequence
                && put.sequence != stagedSequence)) {
          fate = Fate.DEAD;
          if (family.newVersionBehavior()) {
            break;
          }
        } else if (fate == Fate.CLEAR) {
          fate = Fate.COVERED;
        }
      }
    }
    return fate;
  }

  private boolean hides(Marker marker, StoredCell put) {
    boolean isTie = marker.timestamp() == put.timestamp;
    boolean goesByOrder = family.newVersionBehavior() || (isTie && marker.stamped() && put.stamped);
    return (isTie || (marker.isRange() && marker.timestamp() > put.timestamp))
        && !(goesByOrder && put.sequence > marker.sequence());
  }

  private final class Stored extends Source {
    private final CellCursor cursor;
    private boolean hasColumn;
    private boolean isEntered;

    Stored(CellCursor cursor) {
      this.cursor = cursor;
      hasColumn = cursor.firstColumn();
      if (hasColumn && cursor.type.isFamilyMarker()) {
        long hiddenUpTo = -1;
        do {
          markers.add(new Marker(cursor, this, true));
          if (cursor.type == CellType.DELETE_FAMILY && !family.newVersionBehavior()) {
            hiddenUpTo = cursor.timestamp;
          }
        } while (cursor.nextVersion() && cursor.timestamp >= hiddenUpTo);
        hasColumn = cursor.nextColumn();
      }
    }

    @Override
    @Nullable StoredCell open(Bytes qualifier) {
      if (hasColumn && (isEntered || cursor.isBeforeColumn(qualifier))) {
        hasColumn = cursor.seekColumn(qualifier);
      }
      isEntered = hasColumn && cursor.compareQualifier(qualifier) == 0;
      return isEntered ? cursor : null;
    }

    @Override
    @Nullable StoredCell next() {
      return cursor.nextVersion() ? cursor : null;
    }

    @Override
    @Nullable Bytes nextQualifier() {
      if (isEntered) {
        hasColumn = cursor.nextColumn();
        isEntered = false;
      }
      return hasColumn ? cursor.copyQualifier() : null;
    }
  }

  private final class Written extends Source {
    private final List<StoredCell> cells;
    private final List<StoredCell> column = new ArrayList<>();
    private int position;

    /** In a walk through all columns, the cells of those that are still to come. */
    private @Nullable NavigableMap<Bytes, List<StoredCell>> ahead;

    Written(List<StoredCell> cells) {
      this.cells = cells;
      for (StoredCell cell : cells) {
        if (cell.type.isFamilyMarker() && cell.family.equals(family.name())) {
          markers.add(new Marker(cell, this, true));
        }
      }
    }

    @Override
    @Nullable StoredCell open(Bytes qualifier) {
      column.clear();
      for (StoredCell cell :
          ahead == null
              ? cells
              : requireNonNullElse(ahead.remove(qualifier), List.<StoredCell>of())) {
        if (isOfColumn(cell) && cell.compareQualifier(qualifier) == 0) {
          column.add(cell);
        }
      }
      column.sort((left, right) -> left.precedes(right) ? -1 : right.precedes(left) ? 1 : 0);
      position = 0;
      return next();
    }

    @Override
    @Nullable StoredCell next() {
      return position < column.size() ? column.get(position++) : null;
    }

    @Override
    @Nullable Bytes nextQualifier() {
      if (ahead == null) {
        ahead =
            cells.stream()
                .filter(this::isOfColumn)
                .collect(
                    Collectors.groupingBy(
                        StoredCell::copyQualifier, TreeMap::new, Collectors.toList()));
      }
      return ahead.isEmpty() ? null : ahead.firstKey();
    }

    private boolean isOfColumn(StoredCell cell) {
      return !cell.type.isFamilyMarker() && cell.family.equals(family.name());
    }
  }
}
