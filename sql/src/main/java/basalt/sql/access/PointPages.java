package basalt.sql.access;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.Row;
import java.util.List;
import java.util.function.Function;

/** Gets rows by their keys, as many at a time as the sizes of those before suggest will fit. */
final class PointPages implements FetchPlan.Pages {
  static final long PAGE_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int MAX_GETS = 512;

  /** What a row is taken to need until one has been seen. */
  private static final long GUESSED_ROW_BYTES = 1 << 20;

  private final List<KeyRange> points;
  private final Function<List<Bytes>, List<Row>> get;
  private final long pageBytes;
  private int position;
  private long largestRowBytes;

  PointPages(List<KeyRange> points, Function<List<Bytes>, List<Row>> get, long pageBytes) {
    this.points = points;
    this.get = get;
    this.pageBytes = pageBytes;
  }

  @Override
  public List<Row> next() {
    List<Row> rows = List.of();
    while (rows.isEmpty() && position < points.size()) {
      long fitting = pageBytes / (largestRowBytes == 0 ? GUESSED_ROW_BYTES : largestRowBytes);
      int start = position;
      position = Math.min(points.size(), start + (int) Math.max(1, Math.min(MAX_GETS, fitting)));
      rows = get.apply(points.subList(start, position).stream().map(KeyRange::start).toList());
    }
    if (position < points.size()) {
      rows.forEach(this::measure);
    }
    return rows;
  }

  private void measure(Row row) {
    long bytes = row.key().length();
    for (Cell cell : row.cells()) {
      bytes += cell.value().length();
    }
    largestRowBytes = Math.max(largestRowBytes, bytes);
  }
}
