package basalt.transfer.phoenix;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.Row;
import basalt.api.index.IndexSchema;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.catalog.TableDef;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the rows of one of Phoenix's tables into those of its copy. Safe for many threads. */
final class RowTranslation {
  private static final Bytes NUMBERED_MARKER = Bytes.wrap(new byte[Integer.BYTES]);

  /**
   * A column of the table or of a view.
   *
   * @param qualifier Phoenix's
   * @param cell Basalt's
   */
  private record Move(Bytes qualifier, IndexSchema.Column cell, boolean hasDefault) {}

  private final PhoenixEntry table;
  private final PhoenixKeys keys;
  private final IndexSchema.Column marker;
  private final int qualifierBytes;
  private final boolean isSingleCell;
  private final boolean expires;

  /** Two views may share a cell in one system, and not in the other. */
  private final Map<IndexSchema.Column, Set<Move>> moves = new HashMap<>();

  RowTranslation(PhoenixNode root, TableDef copy, boolean expires) {
    this.expires = expires;
    table = root.entry();
    keys = new PhoenixKeys(new KeyLayout(copy.columns()), table.saltBuckets() > 0);
    marker = copy.marker();
    qualifierBytes = table.qualifierBytes();
    isSingleCell = table.isSingleCell();
    root.withViews()
        .forEach(
            node -> {
              PhoenixName name = node.entry().name();
              addMoves(
                  node.added(),
                  node.entry().isStored()
                      ? copy.columns()
                      : copy.view(name.inBasalt(), name.tenant()).orElseThrow().added());
            });
  }

  private void addMoves(List<PhoenixColumn> columns, List<ColumnDef> copies) {
    for (PhoenixColumn column : columns) {
      if (!column.isKey()) {
        Bytes family = Bytes.of(column.family());
        ColumnDef copy = ColumnDef.find(copies, List.of(column.family(), column.name()), family);
        Bytes stored = isSingleCell ? SingleCell.QUALIFIER : column.qualifier();
        moves
            .computeIfAbsent(new IndexSchema.Column(family, stored), any -> new LinkedHashSet<>())
            .add(new Move(column.qualifier(), copy.cell(), !copy.fallback().isEmpty()));
      }
    }
  }

  Row apply(Row row) {
    if (table.isMappedView()) {
      return row;
    }
    try {
      Bytes key = keys.translate(row.key());
      Map<IndexSchema.Column, List<Cell>> columns = new HashMap<>();
      List<Cell> cells = row.cells();
      for (int start = 0, end = 0; start < cells.size(); start = end) {
        IndexSchema.Column column = columnOf(cells.get(start));
        while (end < cells.size() && columnOf(cells.get(end)).equals(column)) {
          end++;
        }
        translate(column, cells.subList(start, end), key, columns);
      }
      Stream<Cell> moved =
          expires ? ofOneAge(columns.values()) : columns.values().stream().flatMap(List::stream);
      return new Row(key, moved.sorted(Cell.ORDER_IN_ROW).toList());
    } catch (BasaltException e) {
      throw new BasaltException(
          e.code(),
          "Row '%s' of %s cannot be imported. %s"
              .formatted(row.key().brief(), table, e.getMessage()),
          e);
    }
  }

  /**
   * Phoenix expires a row whole, and Basalt each cell. So each column's newest version gets the
   * row's latest time.
   */
  static Stream<Cell> ofOneAge(Collection<List<Cell>> columns) {
    long latest =
        columns.stream().mapToLong(versions -> versions.get(0).timestamp()).max().orElse(0);
    return columns.stream()
        .flatMap(
            versions -> {
              Cell newest = versions.get(0);
              return Stream.concat(
                  Stream.of(
                      new Cell(
                          newest.row(),
                          newest.family(),
                          newest.qualifier(),
                          latest,
                          CellType.PUT,
                          newest.value(),
                          newest.ttlMillis())),
                  versions.stream().skip(1));
            });
  }

  private static IndexSchema.Column columnOf(Cell cell) {
    return new IndexSchema.Column(cell.family(), cell.qualifier());
  }

  private void translate(
      IndexSchema.Column column,
      List<Cell> versions,
      Bytes key,
      Map<IndexSchema.Column, List<Cell>> columns) {
    Cell newest = versions.get(0);
    Set<Move> known = moves.getOrDefault(column, Set.of());
    if (column.qualifier().equals(qualifierBytes > 0 ? NUMBERED_MARKER : TableDef.MARKER)) {
      // A table and its views may each have theirs in another family.
      columns.merge(
          marker,
          List.of(moved(newest, key, marker, TableDef.MARKER_VALUE)),
          (one, other) -> one.get(0).timestamp() >= other.get(0).timestamp() ? one : other);
    } else if (isSingleCell && column.qualifier().equals(SingleCell.QUALIFIER)) {
      // An upsert replaces the whole cell, so an older version would show through its gaps.
      SingleCell packed = new SingleCell(newest.value());
      for (Move move : known) {
        packed
            .get(SingleCell.positionOf(move.qualifier()))
            .filter(value -> !value.isEmpty() || move.hasDefault())
            .ifPresent(value -> put(List.of(moved(newest, key, move.cell(), value)), columns));
      }
    } else if (!known.isEmpty()) {
      known.forEach(move -> put(moved(versions, key, move.cell()), columns));
    } else if (!isNumbered(column.qualifier())) {
      put(moved(versions, key, column), columns);
    }
  }

  /** Tells the cell of a dropped column or view from that of a dynamic column. */
  private boolean isNumbered(Bytes qualifier) {
    return qualifierBytes > 0
        && qualifier.length() == qualifierBytes
        && (qualifier.array()[0] == 0 || qualifier.asText().isEmpty());
  }

  private static List<Cell> moved(List<Cell> versions, Bytes key, IndexSchema.Column to) {
    return versions.stream().map(cell -> moved(cell, key, to, cell.value())).toList();
  }

  private static Cell moved(Cell cell, Bytes key, IndexSchema.Column to, Bytes value) {
    return new Cell(
        key, to.family(), to.qualifier(), cell.timestamp(), CellType.PUT, value, cell.ttlMillis());
  }

  private static void put(List<Cell> versions, Map<IndexSchema.Column, List<Cell>> columns) {
    Cell newest = versions.get(0);
    List<Cell> other = columns.putIfAbsent(columnOf(newest), versions);
    if (other != null && !other.get(0).value().equals(newest.value())) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "It has two values for %s. In Basalt, views of one table share a column of the same name"
              + " and type. Drop the copy, and leave one of those views out with --without.",
          newest.column());
    }
  }
}
