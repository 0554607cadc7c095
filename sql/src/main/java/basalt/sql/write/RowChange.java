package basalt.sql.write;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Mutation;
import basalt.api.Table;
import basalt.api.Write;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.TableDef;
import basalt.sql.exec.Execution;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What a statement does to one row.
 *
 * @param write what it writes, which with a merge is only for a row that is new
 * @param merge what it does instead to a row that exists, if that matters
 */
public record RowChange(Relation relation, Bytes key, Write write, Merge.@Nullable Run merge) {
  /** NULL is no cell; but where that would mean the default, it is an empty one. */
  public static Write setting(
      Relation relation,
      Bytes key,
      List<ColumnDef> cells,
      IntFunction<Bytes> stored,
      boolean exists) {
    Mutation.Builder put = Mutation.put(key);
    Mutation.Builder delete = null;
    for (int i = 0; i < cells.size(); i++) {
      ColumnDef column = cells.get(i);
      Bytes value = stored.apply(i);
      if (value.isEmpty() && column.fallback().isEmpty()) {
        delete =
            (delete == null ? Mutation.delete(key) : delete)
                .marker(CellType.DELETE_COLUMN, column.family(), column.qualifier());
      } else {
        put.value(column.family(), column.qualifier(), value);
      }
    }
    // A row that another client wrote has no marker, and must not go with its last cell.
    if (!exists || delete != null) {
      put.value(relation.table().defaultFamily(), TableDef.MARKER, TableDef.MARKER_VALUE);
    }
    return delete == null ? Write.of(put.build()) : Write.of(put.build(), delete.build());
  }

  /** Returns it with the timestamp in all that it writes. */
  RowChange at(long timestamp) {
    if (timestamp == Cell.LATEST) {
      return this;
    }
    return new RowChange(
        relation,
        key,
        Write.of(
            write.mutations().stream()
                .map(mutation -> stamped(mutation, timestamp))
                .toArray(Mutation[]::new)),
        merge);
  }

  private static Mutation stamped(Mutation mutation, long timestamp) {
    boolean isPut = mutation.kind() == Mutation.Kind.PUT;
    Mutation.Builder stamped =
        (isPut ? Mutation.put(mutation.row()) : Mutation.delete(mutation.row())).at(timestamp);
    for (Cell cell : mutation.cells()) {
      if (isPut) {
        stamped.value(cell.family(), cell.qualifier(), cell.value());
      } else {
        stamped.marker(cell.type(), cell.family(), cell.qualifier());
      }
    }
    return stamped.build();
  }

  /** Writes it outside any transaction, as one atomic write. */
  void writeAlone(Table table, Execution.Watch watch) {
    if (merge == null) {
      table.write(write);
    } else {
      merge.writeAlone(table, key, write, watch);
    }
  }
}
