package example.coprocessors;

import static java.util.Objects.requireNonNull;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Mutation;
import basalt.api.RowKey;
import basalt.api.extension.ObservedRegion;
import basalt.api.extension.Observer;
import java.util.List;
import java.util.Map;

/**
 * Keeps a table from the values of one column to the rows that have had them. Its arguments are
 * {@code table=NAME,family=FAMILY,qualifier=QUALIFIER}, and that table has the family {@code i}.
 *
 * <p>The entry is written before the row, so a crash between the two leaves a spare entry and never
 * a missing one. Old entries stay too, so a reader must check the row. Basalt's built-in indexes do
 * all that by themselves.
 */
public final class IndexObserver implements Observer {
  private String indexTable = "";
  private Bytes family = Bytes.EMPTY;
  private Bytes qualifier = Bytes.EMPTY;

  @Override
  public void start(Map<String, String> arguments) {
    indexTable = requireNonNull(arguments.get("table"), "table= is missing");
    family = Bytes.of(requireNonNull(arguments.get("family"), "family= is missing"));
    qualifier = Bytes.of(requireNonNull(arguments.get("qualifier"), "qualifier= is missing"));
  }

  @Override
  public List<Mutation> prePut(ObservedRegion region, Mutation put) {
    for (Cell cell : put.cells()) {
      if (cell.family().equals(family) && cell.qualifier().equals(qualifier)) {
        Bytes entry = RowKey.builder().bytes(cell.value()).bytes(put.row()).build();
        region.database().table(indexTable).write(Mutation.put(entry).value("i", "row", put.row()));
      }
    }
    return List.of(put);
  }
}
