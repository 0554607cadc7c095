package basalt.server.replication;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Change;
import basalt.api.Origin;
import basalt.api.Write;
import basalt.api.codec.UntaggedWriter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Turns changes into the writes that leave HBase with the same rows. There a marker hides every put
 * of its millisecond, also one that followed it. So such a marker is dated a millisecond back, and
 * the puts that it did hide are left out.
 */
final class HbaseWrites {
  /** By this HBase knows which clusters a mutation must not be replicated to. */
  private static final String SITES = "_cs.id";

  /** One version of a column, or with no qualifier of all in a family. */
  private record Version(Bytes row, Bytes family, @Nullable Bytes qualifier, long timestamp) {
    static Version ofColumn(Cell cell) {
      return new Version(cell.row(), cell.family(), cell.qualifier(), cell.timestamp());
    }

    static Version ofFamily(Cell cell) {
      return new Version(cell.row(), cell.family(), null, cell.timestamp());
    }
  }

  private final Set<Version> putLater = new HashSet<>();
  private final Set<Version> deletedLater = new HashSet<>();

  private HbaseWrites() {}

  /** Takes all the changes of each millisecond, in order. */
  static List<Write> of(List<Change.OfRow> changes, UUID self) {
    boolean hasMarkers =
        changes.stream()
            .anyMatch(one -> one.cells().stream().anyMatch(cell -> cell.type() != CellType.PUT));
    HbaseWrites later = new HbaseWrites();
    List<Write> writes = new ArrayList<>(changes.size());
    for (int i = changes.size() - 1; i >= 0; i--) {
      Change.OfRow change = changes.get(i);
      List<Cell> cells = hasMarkers ? later.adjust(change) : change.cells();
      if (!cells.isEmpty()) {
        writes.add(Write.of(cells, Map.of(SITES, sitesOf(change.origin().leaving(self)))));
      }
    }
    Collections.reverse(writes);
    return writes;
  }

  private static Bytes sitesOf(Origin origin) {
    UntaggedWriter out = new UntaggedWriter();
    return out.putList(
            origin.sites(),
            site -> out.putLongs(site.getMostSignificantBits(), site.getLeastSignificantBits()))
        .toBytes();
  }

  private List<Cell> adjust(Change.OfRow change) {
    List<Cell> kept = new ArrayList<>();
    for (Cell cell : change.cells()) {
      Version covered =
          cell.type().isFamilyMarker() ? Version.ofFamily(cell) : Version.ofColumn(cell);
      if (cell.type() == CellType.PUT) {
        if (!deletedLater.contains(covered) && !deletedLater.contains(Version.ofFamily(cell))) {
          kept.add(cell);
        }
      } else if (!change.origin().stamped(cell) || !putLater.contains(covered)) {
        kept.add(cell);
      } else {
        deletedLater.add(covered);
        if (cell.type() == CellType.DELETE_COLUMN || cell.type() == CellType.DELETE_FAMILY) {
          kept.add(
              new Cell(
                  cell.row(),
                  cell.family(),
                  cell.qualifier(),
                  cell.timestamp() - 1,
                  cell.type(),
                  cell.value()));
        }
      }
    }
    for (Cell cell : kept) {
      if (cell.type() == CellType.PUT && change.origin().stamped(cell)) {
        putLater.add(Version.ofColumn(cell));
        putLater.add(Version.ofFamily(cell));
      }
    }
    return kept;
  }
}
