package basalt.gateway.rows;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.CompareOperator;
import basalt.api.Condition;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Selection;
import basalt.api.TimeRange;
import java.util.Collection;
import java.util.Optional;

/** A column written {@code family:qualifier}, or with no colon a whole family. */
public record Column(Bytes family, Optional<Bytes> qualifier) {
  private static final Bytes COLON = Bytes.of(":");

  public static Column parse(Bytes text) {
    byte[] bytes = text.array();
    for (int i = 0; i < bytes.length; i++) {
      if (bytes[i] == ':') {
        return new Column(
            Bytes.copyOf(bytes, 0, i),
            Optional.of(Bytes.copyOf(bytes, i + 1, bytes.length - i - 1)));
      }
    }
    return new Column(text, Optional.empty());
  }

  public static Bytes nameOf(Cell cell) {
    return cell.family().concat(COLON).concat(cell.qualifier());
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

  private Bytes requireQualifier() {
    return qualifier.orElseThrow(
        () ->
            ErrorCode.INVALID_ARGUMENT.exception(
                "'%s' is not a column. Write family:qualifier.", family.brief()));
  }
}
