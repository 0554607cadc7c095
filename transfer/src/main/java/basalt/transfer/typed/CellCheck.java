package basalt.transfer.typed;

import static java.util.Objects.requireNonNullElse;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.index.IndexSchema;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.value.DataType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import basalt.transfer.typed.Mapping.BadRecord;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Refuses cells, which come with no types, that a table of SQL's would misread or never show. One
 * that only maps another client's table takes any.
 */
public final class CellCheck {
  private static final String REMEDY =
      " To convert text, import it as CSV or as JSON objects with a field for each column.";

  private final Relation table;
  private final Map<IndexSchema.Column, ColumnDef> byCell = new HashMap<>();
  private final Map<String, ColumnDef> byName = new HashMap<>();

  /** Whether all that a column of numbers has been given so far could as well be digits. */
  private final Map<ColumnDef, Boolean> looksLikeText = new LinkedHashMap<>();

  private final int[] fieldBounds;
  private Bytes row = Bytes.EMPTY;
  private boolean isFromSql;

  private CellCheck(Relation table) {
    this.table = table;
    fieldBounds = new int[2 * table.key().fields().size()];
    table
        .table()
        .allColumns()
        .filter(column -> !column.isKey())
        .forEach(
            column -> {
              byCell.put(column.cell(), column);
              byName.put(Mapping.normalize(column.name()), column);
            });
  }

  public static Optional<CellCheck> of(Optional<Relation> table) {
    return table.filter(relation -> !relation.table().isMapped()).map(CellCheck::new);
  }

  public void add(Cell cell) throws BadRecord {
    if (cell.type() != CellType.PUT) {
      return;
    }
    if (!cell.row().equals(row)) {
      checkKey(cell.row());
      row = cell.row();
    }
    IndexSchema.Column place = new IndexSchema.Column(cell.family(), cell.qualifier());
    ColumnDef column = byCell.get(place);
    isFromSql |= place.equals(table.table().marker());
    if (column != null) {
      check(column, cell.value(), cell.row());
    } else if (byName.containsKey(Mapping.normalize(cell.qualifier().toText()))
        || cell.qualifier()
            .asText()
            .filter(name -> name.chars().noneMatch(Character::isISOControl))
            .isEmpty()) {
      // The latter is how Phoenix numbers its columns.
      throw new BadRecord(
          "Cell %s of row '%s' is no column of the SQL table %s, so no query would show it.%s"
              .formatted(cell.column(), cell.row().brief(), table, REMEDY));
    }
  }

  private void checkKey(Bytes key) throws BadRecord {
    if (!table.key().split(key.array(), 0, key.length(), fieldBounds)
        || fieldBounds[fieldBounds.length - 1]
            < key.length() - (lastField().type().width() > 0 ? 0 : 1)) {
      throw new BadRecord(
          "'%s' is not a key of the SQL table %s.%s".formatted(key.brief(), table, REMEDY));
    }
    for (ColumnDef field : table.key().fields()) {
      Bytes stored = ((IndexSchema.KeyField) table.key().sourceOf(field)).valueIn(key);
      check(field, requireNonNullElse(stored, Bytes.EMPTY), key);
    }
  }

  private ColumnDef lastField() {
    return table.key().fields().get(table.key().fields().size() - 1);
  }

  private void check(ColumnDef column, Bytes stored, Bytes key) throws BadRecord {
    if (StoredValues.decode(stored.array(), 0, stored.length(), column.type(), new Value())
        == null) {
      throw new BadRecord(
          "Column %s of row '%s' holds '%s', which is not a stored %s.%s"
              .formatted(column.name(), key.brief(), stored.brief(), column.type(), REMEDY));
    }
    DataType.Family family = column.type().family();
    if (family != DataType.Family.TEXT
        && family != DataType.Family.BINARY
        && !stored.isEmpty()
        && looksLikeText.getOrDefault(column, true)) {
      looksLikeText.put(column, stored.toText().matches("[-+.\\d]+"));
    }
  }

  /** Call it after the last cell, and before any is written. */
  public void finish() {
    looksLikeText.forEach(
        (column, isText) -> {
          if (isText && !isFromSql) {
            throw ErrorCode.INVALID_ARGUMENT.exception(
                "Column %s is %s, but all its cells hold digits as text. Nothing was imported.%s",
                column.name(), column.type(), REMEDY);
          }
        });
  }

  /** Like {@link #add}, for an import that skips nothing. */
  public void require(Cell cell) {
    try {
      add(cell);
    } catch (BadRecord e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s Nothing was imported.", e.getMessage());
    }
  }
}
