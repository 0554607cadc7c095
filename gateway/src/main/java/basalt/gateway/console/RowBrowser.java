package basalt.gateway.console;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.TimeRange;
import basalt.api.filter.Filter;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.HttpFailure;
import basalt.gateway.http.Json;
import basalt.gateway.http.UrlPath;
import basalt.gateway.rows.CallMemory;
import basalt.gateway.rows.Column;
import basalt.gateway.rows.RowCursor;
import basalt.gateway.rows.TableViews;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A page of a table's rows, with their versions. Of a wide row it shows some cells of each family,
 * and of a long value the start. In keys and filters, {@code \xNN} is a byte.
 */
final class RowBrowser {
  private static final int ROWS = 25;
  private static final int CELLS_PER_FAMILY = 100;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  /** What the start key means. */
  enum Match {
    FROM,
    EXACT,
    PREFIX
  }

  private final GatewayRequest request;
  private final UrlPath query;
  private final KeyRange range;
  private final Selection selection;

  private RowBrowser(GatewayRequest request) {
    this.request = request;
    query = request.target();
    Bytes start = key("start");
    range =
        switch (query.choice("match", Match.class).orElse(Match.FROM)) {
          case FROM -> new KeyRange(start, key("end"));
          case EXACT -> start.isEmpty() ? KeyRange.ALL : KeyRange.ofRow(start);
          case PREFIX -> KeyRange.prefix(start);
        };
    selection =
        Selection.builder()
            .versions(query.count("versions").orElse(1))
            .familyOffset(query.number("skip", 0, Integer.MAX_VALUE).orElse(0L).intValue())
            .familyLimit(CELLS_PER_FAMILY + 1)
            .cacheBlocks(false)
            .filter(filter())
            .build();
  }

  private Bytes key(String name) {
    return query.bytes(name).orElse(Bytes.EMPTY).unescaped();
  }

  private @Nullable Filter filter() {
    // An escaped quote must not end its string.
    String text = query.text("filter").orElse("").replace("\\x27", "''");
    return text.isBlank()
        ? null
        : TableViews.parseFilter(Bytes.of(text).unescaped(), request.claim());
  }

  /** The page starts at the key {@code at}, or ends before the key {@code before}. */
  static void send(GatewayRequest request, GatewayReply reply) throws IOException {
    reply.json(new RowBrowser(request).page());
  }

  private Json page() {
    Bytes first = key("before").isEmpty() ? key("at") : startOfPageBefore(key("before"));
    List<Json> rows = new ArrayList<>();
    Json next = Json.NULL;
    boolean hasStart = false;
    try (RowCursor cursor = open(new KeyRange(first, Bytes.EMPTY), false)) {
      while (rows.size() < ROWS && cursor.hasNext()) {
        Row row = cursor.next(Integer.MAX_VALUE);
        hasStart |= row.key().equals(range.start());
        rows.add(row(row));
      }
      if (cursor.hasNext()) {
        next = Json.of(DisplayText.whole(cursor.next(1).key()));
      }
    }
    return Json.object()
        .put("rows", Json.array(rows, row -> row))
        .put("hasStart", hasStart)
        .put("cellsPerFamily", CELLS_PER_FAMILY)
        .put("previous", first.isEmpty() ? Json.NULL : Json.of(DisplayText.whole(first)))
        .put("next", next);
  }

  /** Returns nothing for the first page, which is then a full one. */
  private Bytes startOfPageBefore(Bytes end) {
    try (RowCursor cursor = open(new KeyRange(Bytes.EMPTY, end), true)) {
      Bytes start = Bytes.EMPTY;
      for (int row = 0; row < ROWS && cursor.hasNext(); row++) {
        start = cursor.next(Integer.MAX_VALUE).key();
      }
      return cursor.hasNext() ? start : Bytes.EMPTY;
    }
  }

  private RowCursor open(KeyRange part, boolean isReversed) {
    return request
        .services()
        .scanners()
        .cursor(
            request.table().withTimeout(TIMEOUT),
            new Scan(range.intersect(part), isReversed, selection, ROWS + 1));
  }

  private Json row(Row row) {
    Map<Bytes, Integer> counts = new HashMap<>();
    List<Json> cells = new ArrayList<>();
    for (Cell cell : row.cells()) {
      if (counts.merge(cell.family(), 1, Integer::sum) <= CELLS_PER_FAMILY) {
        cells.add(cell(cell));
      }
    }
    return Json.object()
        .put("key", DisplayText.whole(row.key()))
        .put("cells", Json.array(cells, cell -> cell))
        .put("cut", cells.size() < row.cells().size());
  }

  private Json cell(Cell cell) {
    String column = DisplayText.whole(Column.nameOf(cell));
    DisplayText.Preview value = DisplayText.preview(cell.value());
    request.claim().add(12L * CallMemory.OBJECT_BYTES + column.length() + value.text().length());
    return Json.object()
        .put("column", column)
        // As text, since a script's numbers have only 53 bits.
        .put("timestamp", Long.toString(cell.timestamp()))
        .put("value", value.text())
        .put("size", cell.value().length())
        .put("binary", value.isBinary())
        .put("cut", value.isCut());
  }

  /** Sends the bytes of one version of a cell. */
  static void sendValue(GatewayRequest request, GatewayReply reply) throws IOException {
    RowBrowser asked = new RowBrowser(request);
    Selection version =
        Column.select(List.of(asked.key("column")))
            .timeRange(
                asked
                    .query
                    .number("timestamp", 0, Long.MAX_VALUE - 1)
                    .map(TimeRange::at)
                    .orElse(TimeRange.ALL))
            .familyLimit(1)
            .cacheBlocks(false)
            .build();
    Optional<Row> found =
        TableViews.getAll(
                request.table().withTimeout(TIMEOUT),
                List.of(new Get(asked.key("row"), version)),
                request.claim())
            .stream()
            .findFirst();
    Bytes value =
        found
            .orElseThrow(() -> new HttpFailure(404, "This value has been replaced or deleted."))
            .cells()
            .get(0)
            .value();
    reply.send(200, GatewayRequest.BINARY, out -> out.write(value.array()));
  }
}
