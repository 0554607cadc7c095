package basalt.gateway.rows;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ColumnName;
import basalt.api.CompareOperator;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.TimeRange;
import java.util.Arrays;
import java.util.Collection;
import java.util.Optional;

/** What a request does with a {@link ColumnName}. */
public record Column(Bytes family, Optional<Bytes> qualifier) {

  public static Column parse(Bytes text) {
    ColumnName name = ColumnName.parse(text);
    return new Column(name.family(), name.qualifier());
  }

  public static Bytes nameOf(Cell cell) {
    int colon = cell.family().length();
    byte[] name = Arrays.copyOf(cell.family().array(), colon + 1 + cell.qualifier().length());
    name[colon] = ':';
    System.arraycopy(cell.qualifier().array(), 0, name, colon + 1, cell.qualifier().length());
    return Bytes.wrap(name);
  }

  /** Starts a selection of these columns, or with none of all. */
  public static Selection.Builder select(Collection<Bytes> columns) {
    Selection.Builder selection = Selection.builder();
    for (Bytes text : columns) {
      Column column = parse(text);
      column.qualifier.ifPresentOrElse(
          name -> selection.column(column.family, name), () -> selection.family(column.family));
    }
    return selection;
  }

  public Mutation.Builder addValue(Mutation.Builder mutation, Bytes value) {
    return mutation.value(family, requireQualifier(), value);
  }

  /** Deletes all versions of the column or family, up to the mutation's timestamp. */
  public Mutation.Builder addMarker(Mutation.Builder delete) {
    return delete.marker(
        qualifier.isPresent() ? CellType.DELETE_COLUMN : CellType.DELETE_FAMILY,
        family,
        qualifier.orElse(Bytes.EMPTY));
  }

  /** An empty value asks whether the column is absent. */
  public Condition holds(Bytes row, Bytes value) {
    return new Condition.Value(
        row, family, requireQualifier(), CompareOperator.EQUAL, value, TimeRange.ALL);
  }

  public Bytes requireQualifier() {
    return qualifier.orElseThrow(
        () ->
            ErrorCode.INVALID_ARGUMENT.exception(
                "'%s' is not a column. Write family:qualifier.", family.brief()));
  }
}
