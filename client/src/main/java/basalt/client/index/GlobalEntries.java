package basalt.client.index;

import basalt.api.Bytes;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** The entries of a global index: a scan of its table. */
final class GlobalEntries implements EntrySource {
  private final Table table;
  private Scan scan;
  private volatile RowScanner scanner;
  private Iterator<Row> rows;
  private int received;
  private boolean hasEnded;

  /** The limit is how many entries are likely to be needed. */
  GlobalEntries(Table table, KeyRange keys, boolean reversed, int limit) {
    this.table = table;
    scan = new Scan(keys, reversed, Selection.ALL, limit);
    scanner = table.scan(scan);
    rows = scanner.iterator();
  }

  @Override
  public List<Map.Entry<Bytes, Bytes>> next(int count) {
    if (received == scan.limit()) {
      // Some of the entries were stale, or their rows were filtered out.
      scan = scan.withLimit((int) Math.min(Integer.MAX_VALUE, 4L * received));
      scanner.close();
      scanner = table.scan(scan);
      rows = scanner.iterator();
      received = 0;
    }
    List<Map.Entry<Bytes, Bytes>> entries = new ArrayList<>();
    while (entries.size() < count && received < scan.limit() && !hasEnded) {
      if (!rows.hasNext()) {
        hasEnded = true;
        break;
      }
      Row row = rows.next();
      entries.add(Map.entry(row.key(), row.cells().get(0).value()));
      if (++received == scan.limit()) {
        scan = scan.withRange(EntrySource.beyond(row.key(), scan.range(), scan.reversed()));
      }
    }
    return entries;
  }

  @Override
  public boolean hasEnded() {
    return hasEnded;
  }

  @Override
  public void close() {
    scanner.close();
  }
}
