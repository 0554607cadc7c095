package basalt.storage.write;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Origin;
import basalt.api.Selection;
import basalt.api.TimeRange;
import basalt.api.Write;
import basalt.api.schema.PeerLinks;
import basalt.storage.cell.ReadContext;
import basalt.storage.cell.StoredCell;
import basalt.storage.read.FamilySource;
import basalt.storage.read.VersionWalk;
import basalt.storage.view.RegionView;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Fits a write that repeats changes from elsewhere into its rows, so that all sites end alike in
 * whatever order and however often those arrive. It runs under the region's lock.
 */
public final class Arrivals {
  /**
   * A region's time moves past that of each change, so that what is written afterwards wins at
   * every site. It may be taken this far ahead of the clock.
   */
  private static final long MAX_LEAD_MILLIS = 2_000;

  private static final UUID NO_SITE = new UUID(0, 0);

  /** Sequence numbers for the cells of this write: above those of all that are stored. */
  private static final long FIRST_PENDING = Long.MAX_VALUE / 2;

  private final RegionView view;
  private final ReadContext context;
  private final long nowMillis;
  private final NotedOrigins noted;
  private final Comparator<Origin> order;
  private final Map<Bytes, TiedCells> rows = new HashMap<>();
  private final List<Mutation> mutations = new ArrayList<>();
  private final List<@Nullable Origin> origins = new ArrayList<>();
  private int count;
  private long latestMillis;

  private Arrivals(RegionView view, ReadContext context, long nowMillis) {
    this.view = view;
    this.context = context;
    this.nowMillis = nowMillis;
    noted = new NotedOrigins(view.notes(), context, nowMillis);
    PeerLinks peers = view.layout.peers();
    UUID self = peers == null ? NO_SITE : peers.site();
    order =
        Comparator.comparingLong(Origin::millis)
            .thenComparing(origin -> origin.sites().isEmpty() ? self : origin.sites().get(0))
            .thenComparingLong(Origin::sequence);
  }

  /** Returns null if no mutation carries an origin. */
  public static @Nullable Arrivals of(Write write, RegionView view, PendingReads reads) {
    Arrivals arrivals = null;
    for (int i = 0; i < write.mutations().size(); i++) {
      Mutation mutation = write.mutations().get(i);
      Origin origin = mutation.kind().isDelta() ? null : Origin.of(mutation);
      if (origin != null && arrivals == null) {
        arrivals = new Arrivals(view, reads.newContext(), reads.nowMillis());
        for (Mutation plain : write.mutations().subList(0, i)) {
          arrivals.keep(plain, null);
        }
      }
      if (arrivals != null) {
        arrivals.add(mutation, origin);
      }
    }
    return arrivals;
  }

  /** Returns what is left to store, which may be nothing. */
  public Write write() {
    return new Write(mutations, List.of());
  }

  /** Returns how many mutations carried an origin. */
  public int count() {
    return count;
  }

  /** Returns the latest time of those. */
  public long latestMillis() {
    return latestMillis;
  }

  @Nullable Origin originOf(int mutation) {
    return origins.get(mutation);
  }

  private void add(Mutation mutation, @Nullable Origin origin) {
    if (origin == null || mutation.cells().isEmpty()) {
      keep(mutation, origin);
      return;
    }
    if (origin.millis() - nowMillis > MAX_LEAD_MILLIS) {
      throw ErrorCode.UNAVAILABLE.exception(
          "A change of row '%s' was made %d ms in this node's future. Set the clocks of both"
              + " sites.",
          mutation.row().brief(), origin.millis() - nowMillis);
    }
    count++;
    latestMillis = Math.max(latestMillis, origin.millis());
    TiedCells tied = rows.computeIfAbsent(mutation.row(), row -> new TiedCells(order));
    load(mutation, origin, tied);
    List<Cell> fresh = new ArrayList<>(mutation.cells().size());
    List<TiedCells.Known> again = new ArrayList<>(0);
    for (Cell cell : mutation.cells()) {
      if (cell.timestamp() == Cell.LATEST || !tied.outdates(cell, origin)) {
        fresh.add(cell);
        if (cell.type() != CellType.PUT && origin.stamped(cell)) {
          again.addAll(tied.laterThan(cell, origin));
        }
      }
    }
    if (!fresh.isEmpty()) {
      keep(fresh.size() == mutation.cells().size() ? mutation : mutation.with(fresh), origin, tied);
    }
    for (TiedCells.Known put : again) {
      keep(Mutation.of(Mutation.Kind.PUT, List.of(put.cell())), put.origin(), tied);
    }
  }

  private void keep(Mutation mutation, Origin origin, TiedCells tied) {
    long sequence = FIRST_PENDING + mutations.size();
    for (Cell cell : mutation.cells()) {
      Cell stored =
          mutation.ttlMillis() == Mutation.FOREVER ? cell : cell.withTtl(mutation.ttlMillis());
      tied.add(new TiedCells.Known(stored, origin.stamped(cell), origin, sequence, false));
    }
    keep(mutation, origin);
  }

  private void keep(Mutation mutation, @Nullable Origin origin) {
    mutations.add(mutation);
    origins.add(origin);
  }

  /** Reads the stored cells that may tie with a mutation's, a run of one family at a time. */
  private void load(Mutation mutation, Origin origin, TiedCells tied) {
    List<Cell> cells = mutation.cells();
    for (int start = 0, end = 1; start < cells.size(); end++) {
      if (end == cells.size() || !cells.get(end).family().equals(cells.get(start).family())) {
        loadFamily(cells.subList(start, end), origin, tied);
        start = end;
      }
    }
  }

  private void loadFamily(List<Cell> cells, Origin origin, TiedCells tied) {
    long from = Cell.LATEST - 1;
    long to = 0;
    for (Cell cell : cells) {
      from = Math.min(from, cell.timestamp());
      to = Math.max(to, Math.min(cell.timestamp(), Cell.LATEST - 1) + 1);
    }
    TimeRange times = new TimeRange(from, to);
    Cell first = cells.get(0);
    FamilySource source =
        view.stores
            .get(view.layout.indexOf(first.family()))
            .find(first.row(), Selection.ofTimes(times), Long.MAX_VALUE, context, nowMillis);
    if (source.cursors().isEmpty()) {
      return;
    }
    VersionWalk walk = new VersionWalk(source, times, stored -> tied.add(known(stored, first)));
    if (cells.stream().anyMatch(cell -> cell.type().isFamilyMarker() && origin.stamped(cell))) {
      walk.allColumns();
    } else {
      SortedSet<Bytes> qualifiers = new TreeSet<>();
      cells.forEach(cell -> qualifiers.add(cell.qualifier()));
      walk.columns(qualifiers);
    }
  }

  private TiedCells.Known known(StoredCell stored, Cell sibling) {
    // Without peers a write leaves no note unless it came from elsewhere, and that may have
    // expired.
    Origin origin = view.layout.peers() == null ? noted.find(stored) : noted.of(stored);
    boolean needsValue = stored.stamped && stored.type == CellType.PUT;
    if (needsValue) {
      stored.loadValue();
    }
    return new TiedCells.Known(
        new Cell(
            sibling.row(),
            sibling.family(),
            stored.copyQualifier(),
            stored.timestamp,
            stored.type,
            needsValue ? stored.copyValue() : Bytes.EMPTY,
            stored.ttlMillis),
        stored.stamped,
        origin == null ? new Origin(List.of(), 0, 0, false) : origin,
        stored.sequence,
        true);
  }
}
