package basalt.sql.access;

import basalt.api.Cell;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.sql.exec.Execution;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * Gets rows by their keys, and drops those that do not exist. One that another client wrote may
 * have no selected cell, so empty ones are read again whole.
 */
final class PointPages implements FetchPlan.Pages {
  private final TableName name;
  private final Execution execution;
  private final RowScanner scanner;
  private final boolean isSingle;
  private Iterator<Row> page = Collections.emptyIterator();
  private Iterator<Row> readAgain = Collections.emptyIterator();

  PointPages(TableName name, List<KeyRange> points, Selection selection, Execution execution) {
    this.name = name;
    this.execution = execution;
    isSingle = points.size() == 1;
    List<Get> gets = new ArrayList<>(points.size());
    for (KeyRange point : points) {
      if (!point.start().isEmpty() && point.start().length() <= Cell.MAX_ROW_BYTES) {
        gets.add(new Get(point.start(), selection));
      }
    }
    scanner = table().getEach(gets);
  }

  private Table table() {
    return isSingle ? execution.view().tableForOneRow(name) : execution.view().table(name);
  }

  @Override
  public long likelyBytes() {
    return isSingle ? 0 : FetchPlan.PAGE_BYTES;
  }

  @Override
  public List<Row> next() {
    List<Row> rows = new ArrayList<>();
    long againBytes = 0;
    while (againBytes < FetchPlan.PAGE_BYTES && (page.hasNext() || (rows.isEmpty() && fetch()))) {
      Row row = page.next();
      if (row.isEmpty()) {
        row = readAgain.next();
        againBytes += row.isEmpty() ? 0 : row.heapBytes();
      }
      if (!row.isEmpty()) {
        rows.add(row);
      }
    }
    return rows;
  }

  private boolean fetch() {
    page = Collections.emptyIterator();
    List<Row> found = execution.await(scanner.nextPage());
    page = found.iterator();
    if (found.stream().anyMatch(Row::isEmpty)) {
      readAgain =
          table()
              .getEach(found.stream().filter(Row::isEmpty).map(row -> Get.of(row.key())).toList())
              .iterator();
    }
    return page.hasNext();
  }
}
