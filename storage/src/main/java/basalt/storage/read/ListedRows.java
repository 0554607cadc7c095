package basalt.storage.read;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellView;
import basalt.api.Row;
import basalt.api.Selection;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.storage.cell.Family;
import basalt.storage.cell.ReadContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that exist only in memory, such as those of {@code hbase:meta}, read like stored ones. */
public final class ListedRows implements RowSource {
  private final Iterator<Row> rows;
  private final List<FamilySource> families = new ArrayList<>();
  private final CellView key = new CellView();

  private ListedRows(Iterator<Row> rows) {
    this.rows = rows;
  }

  /** Reads the rows in the order given, which need not be that of their bytes. */
  public static RowReader read(
      Iterator<Row> rows,
      TableSchema schema,
      Selection selection,
      boolean reversed,
      long nowMillis) {
    ListedRows source = new ListedRows(rows);
    for (Bytes name : selection.columns().keySet()) {
      if (schema.family(name).isEmpty()) {
        throw Family.notFound(name, schema.name());
      }
    }
    for (FamilySchema family : schema.families()) {
      if (selection.columns().isEmpty() || selection.columns().containsKey(family.name())) {
        source.families.add(
            new FamilySource(
                Family.of(0, family), Arrays.asList(new ListCursor(List.of())), false));
      }
    }
    return new RowReader(
        source,
        source.families,
        selection,
        reversed,
        new ReadContext(true, false),
        nowMillis,
        Long.MAX_VALUE);
  }

  @Override
  public @Nullable CellView nextRow() {
    while (rows.hasNext()) {
      Row row = rows.next();
      for (FamilySource source : families) {
        source
            .cursors()
            .set(
                0,
                new ListCursor(
                    row.cells().stream()
                        .filter(cell -> cell.family().equals(source.family().name()))
                        .sorted(Cell.ORDER_IN_ROW)
                        .toList()));
      }
      if (families.stream().anyMatch(source -> source.cursors().get(0).onRow)) {
        key.setRow(row.key().array(), 0, row.key().length());
        return key;
      }
    }
    return null;
  }

  // Seeking is only a short cut, and these rows may be in another order than the filter assumes.
  @Override
  public void skipTo(Bytes target) {}
}
