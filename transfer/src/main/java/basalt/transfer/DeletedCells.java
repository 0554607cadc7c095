package basalt.transfer;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Mutation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Picks from a raw scan of one row the markers, and the puts that they hide, that a copy can take.
 *
 * <p>A put may be visible under a marker because it was written later. A copy has only timestamps
 * to go by, so there such a marker stops short of that put.
 */
public final class DeletedCells {
  /** The timestamps of the visible puts, by column, and with a null qualifier by family. */
  private final Map<Scope, NavigableSet<Long>> visible = new HashMap<>();

  private final Map<Scope, Long> hiddenUpTo = new HashMap<>();
  private final Map<Scope, Set<Long>> hiddenVersions = new HashMap<>();

  private record Scope(Bytes family, @Nullable Bytes qualifier) {
    static List<Scope> around(Cell put) {
      return List.of(new Scope(put.family(), put.qualifier()), new Scope(put.family(), null));
    }
  }

  /** Call it for all visible puts before any call of {@link #take}. */
  public void addVisible(Cell put) {
    for (Scope scope : Scope.around(put)) {
      visible.computeIfAbsent(scope, unseen -> new TreeSet<>()).add(put.timestamp());
    }
  }

  /** Takes the cells of the raw scan in order, and returns what to copy besides the visible. */
  public Optional<Cell> take(Cell cell) {
    if (cell.type() == CellType.PUT) {
      return Optional.of(cell).filter(this::isHidden);
    }
    Scope scope = new Scope(cell.family(), cell.type().isFamilyMarker() ? null : cell.qualifier());
    NavigableSet<Long> shown = visible.getOrDefault(scope, Collections.emptyNavigableSet());
    if (deletesVersion(cell)) {
      if (shown.contains(cell.timestamp())) {
        return Optional.empty();
      }
      hiddenVersions.computeIfAbsent(scope, unseen -> new HashSet<>()).add(cell.timestamp());
      return Optional.of(cell);
    }
    long reach = shown.isEmpty() ? cell.timestamp() : Math.min(cell.timestamp(), shown.first() - 1);
    hiddenUpTo.merge(scope, reach, Math::max);
    return Optional.of(
            new Cell(cell.row(), cell.family(), cell.qualifier(), reach, cell.type(), Bytes.EMPTY))
        .filter(marker -> reach >= 0);
  }

  /**
   * Returns mutations that restore these cells in a family that goes by the order of writes too.
   * There a marker must follow the puts that it hides, and a version that was deleted by itself
   * must be gone before it could push an older one past the family's limit.
   */
  static List<Mutation> replay(List<Cell> cells) {
    DeletedCells deleted = new DeletedCells();
    cells.stream().filter(DeletedCells::deletesVersion).forEach(deleted::take);
    NavigableMap<Long, Map<Mutation.Kind, List<Cell>>> turns = new TreeMap<>();
    for (Cell cell : cells) {
      boolean isPut = cell.type() == CellType.PUT;
      boolean isEarly =
          isPut
              ? !deleted.hiddenVersions.isEmpty() && deleted.isHidden(cell)
              : deletesVersion(cell);
      turns
          .computeIfAbsent(
              isEarly ? cell.timestamp() : Cell.LATEST, turn -> new EnumMap<>(Mutation.Kind.class))
          .computeIfAbsent(
              isPut ? Mutation.Kind.PUT : Mutation.Kind.DELETE, kind -> new ArrayList<>())
          .add(cell);
    }
    List<Mutation> mutations = new ArrayList<>();
    turns
        .values()
        .forEach(turn -> turn.forEach((kind, ofKind) -> mutations.add(Mutation.of(kind, ofKind))));
    return mutations;
  }

  private static boolean deletesVersion(Cell cell) {
    return cell.type() == CellType.DELETE_VERSION || cell.type() == CellType.DELETE_FAMILY_VERSION;
  }

  private boolean isHidden(Cell put) {
    return Scope.around(put).stream()
        .anyMatch(
            scope ->
                put.timestamp() <= hiddenUpTo.getOrDefault(scope, -1L)
                    || hiddenVersions.getOrDefault(scope, Set.of()).contains(put.timestamp()));
  }
}
