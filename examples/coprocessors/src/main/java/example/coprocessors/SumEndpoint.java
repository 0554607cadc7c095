package example.coprocessors;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.CellView;
import basalt.api.KeyRange;
import basalt.api.RowKey;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.extension.CellReader;
import basalt.api.extension.Endpoint;
import basalt.api.extension.RegionAccess;

/** Sums a column of eight-byte numbers. Each region sums its rows, and the client adds those up. */
public final class SumEndpoint implements Endpoint {
  private static final String NAME = "Sum";

  /** The client's side. */
  public static long sum(Table table, KeyRange rows, String family, String qualifier) {
    Bytes request = RowKey.builder().text(family).text(qualifier).build();
    return BasaltException.await(table.invokeAll(rows, NAME, "column", request)).stream()
        .mapToLong(answer -> answer.response().toLong())
        .reduce(0, Math::addExact);
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Bytes call(RegionAccess region, String method, Bytes request) {
    RowKey.Reader column = RowKey.read(request);
    Selection selection = Selection.builder().column(column.bytes(), column.bytes()).build();
    long sum = 0;
    try (CellReader cells = region.read(Scan.ALL.select(selection))) {
      // A null ends each row, and a second one the scan.
      for (CellView first = cells.next(); first != null; first = cells.next()) {
        for (CellView cell = first; cell != null; cell = cells.next()) {
          sum = Math.addExact(sum, cell.copyValue().toLong());
        }
      }
    }
    return Bytes.of(sum);
  }
}
