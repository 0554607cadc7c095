package basalt.storage;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Get;
import basalt.api.Mutation;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Write;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** What a table should hold, as plainly as it can be said: every cell ever written, in order. */
final class Model {
  private record Entry(Cell cell, boolean stamped) {}

  private final TableSchema schema;
  private final NavigableMap<Bytes, List<Entry>> rows = new TreeMap<>();

  Model(TableSchema schema) {
    this.schema = schema;
  }

  /** Applies puts and deletes at the time that the server stamps. */
  void apply(Write write, long stamp) {
    List<Entry> added = new ArrayList<>();
    for (Mutation mutation : write.mutations()) {
      List<Cell> cells =
          !mutation.cells().isEmpty()
              ? mutation.cells()
              : schema.families().stream()
                  .map(
                      family ->
                          new Cell(
                              mutation.row(),
                              family.name(),
                              Bytes.EMPTY,
                              mutation.timestamp(),
                              CellType.DELETE_FAMILY,
                              Bytes.EMPTY))
                  .toList();
      for (Cell cell : cells) {
        boolean stamped = cell.timestamp() == Cell.LATEST;
        long timestamp = stamped ? stamp : cell.timestamp();
        if (stamped && cell.type() == CellType.DELETE_VERSION) {
          timestamp =
              visible(cell.row(), cell.family(), cell.qualifier()).stream()
                  .findFirst()
                  .map(Cell::timestamp)
                  .orElse(stamp);
        }
        added.add(
            new Entry(
                new Cell(
                    cell.row(),
                    cell.family(),
                    cell.qualifier(),
                    timestamp,
                    cell.type(),
                    cell.value()),
                stamped));
      }
    }
    added.forEach(
        entry -> rows.computeIfAbsent(entry.cell().row(), row -> new ArrayList<>()).add(entry));
  }

  /** Forgets delete markers and what they hide, as a major compaction does. */
  void purge() {
    rows.replaceAll(
        (row, entries) -> {
          List<Cell> kept =
              get(new Get(row, Selection.builder().versions(Integer.MAX_VALUE).build()));
          return entries.stream()
              .filter(entry -> kept.stream().anyMatch(cell -> cell == entry.cell()))
              .collect(Collectors.toCollection(ArrayList::new));
        });
  }

  List<Cell> scan(Scan scan) {
    return (scan.reversed() ? rows.descendingKeySet() : rows.keySet())
        .stream()
            .filter(scan.range()::contains)
            .flatMap(row -> get(new Get(row, scan.selection())).stream())
            .toList();
  }

  List<Cell> get(Get get) {
    Selection selection = get.selection();
    List<Cell> result = new ArrayList<>();
    for (FamilySchema family : schema.families()) {
      List<Bytes> wanted =
          selection.columns().isEmpty() ? List.of() : selection.columns().get(family.name());
      if (wanted != null) {
        rows.getOrDefault(get.row(), List.of()).stream()
            .map(entry -> entry.cell().qualifier())
            .filter(qualifier -> wanted.isEmpty() || wanted.contains(qualifier))
            .distinct()
            .sorted()
            .flatMap(
                qualifier ->
                    visible(get.row(), family.name(), qualifier).stream()
                        .filter(
                            cell -> selection.timeRangeOf(family.name()).contains(cell.timestamp()))
                        .limit(selection.versions()))
            .skip(selection.familyOffset())
            .limit(selection.familyLimit())
            .forEach(result::add);
      }
    }
    return result;
  }

  /** Returns the living versions of a column, newest first. */
  private List<Cell> visible(Bytes row, Bytes familyName, Bytes qualifier) {
    FamilySchema family = schema.family(familyName).orElseThrow();
    List<Entry> history =
        rows.getOrDefault(row, List.of()).stream()
            .filter(entry -> entry.cell().family().equals(familyName))
            .filter(
                entry ->
                    entry.cell().type().isFamilyMarker()
                        || entry.cell().qualifier().equals(qualifier))
            .toList();
    NavigableMap<Long, Cell> versions = new TreeMap<>(Comparator.reverseOrder());
    List<Entry> markers = new ArrayList<>();
    for (Entry entry : history) {
      Cell cell = entry.cell();
      if (cell.type() != CellType.PUT) {
        versions.values().removeIf(version -> covers(cell, version));
        markers.add(entry);
      } else if (!family.newVersionBehavior()
          && markers.stream()
              .anyMatch(
                  marker ->
                      covers(marker.cell(), cell) && !(marker.stamped() && entry.stamped()))) {
        versions.remove(cell.timestamp());
      } else {
        versions.put(cell.timestamp(), cell);
      }
      if (versions.size() > family.versions()) {
        versions.pollLastEntry();
      }
    }
    return List.copyOf(versions.values());
  }

  private static boolean covers(Cell marker, Cell put) {
    boolean isExact =
        marker.type() == CellType.DELETE_VERSION || marker.type() == CellType.DELETE_FAMILY_VERSION;
    return isExact ? put.timestamp() == marker.timestamp() : put.timestamp() <= marker.timestamp();
  }
}
