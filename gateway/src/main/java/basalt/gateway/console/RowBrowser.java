package basalt.gateway.console;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.filter.FilterLanguage;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Json;
import basalt.gateway.http.UrlPath;
import basalt.gateway.rows.CallMemory;
import basalt.gateway.rows.Column;
import basalt.gateway.rows.RowCursor;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A page of a table's rows, with their versions. Of a wide row it shows the first cells. */
final class RowBrowser {
  private static final int ROWS = 25;
  private static final int CELLS_PER_FAMILY = 100;
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  private RowBrowser() {}

  static void send(GatewayRequest request, GatewayReply reply) throws IOException {
    UrlPath query = request.target();
    Selection selection =
        Selection.builder()
            .versions(query.count("versions").orElse(1))
            .familyLimit(CELLS_PER_FAMILY + 1)
            .cacheBlocks(false)
            .filter(
                query
                    .bytes("filter")
                    .filter(text -> !text.isEmpty())
                    .map(FilterLanguage::parse)
                    .orElse(null))
            .build();
    KeyRange range =
        new KeyRange(query.bytes("start").orElse(Bytes.EMPTY).unescaped(), Bytes.EMPTY);
    List<Json> rows = new ArrayList<>();
    try (RowCursor cursor =
        request
            .services()
            .scanners()
            .cursor(
                request.table().withTimeout(TIMEOUT),
                new Scan(range, false, selection, ROWS + 1))) {
      while (rows.size() < ROWS && cursor.hasNext()) {
        rows.add(row(cursor.next(Integer.MAX_VALUE), request.claim()));
      }
      reply.json(
          Json.object()
              .put("rows", Json.array(rows, row -> row))
              .put(
                  "next",
                  cursor.hasNext() ? Json.of(DisplayText.whole(cursor.next(1).key())) : Json.NULL));
    }
  }

  private static Json row(Row row, CallMemory.Claim claim) {
    Map<Bytes, Integer> counts = new HashMap<>();
    List<Json> cells = new ArrayList<>();
    for (Cell cell : row.cells()) {
      if (counts.merge(cell.family(), 1, Integer::sum) <= CELLS_PER_FAMILY) {
        String column = DisplayText.brief(Column.nameOf(cell));
        String value = DisplayText.brief(cell.value());
        claim.add(8L * CallMemory.OBJECT_BYTES + column.length() + value.length());
        // As text, since a script's numbers have only 53 bits.
        cells.add(
            Json.object()
                .put("column", column)
                .put("timestamp", Long.toString(cell.timestamp()))
                .put("value", value));
      }
    }
    return Json.object()
        .put("key", DisplayText.brief(row.key()))
        .put("cells", Json.array(cells, cell -> cell))
        .put("cut", cells.size() < row.cells().size());
  }
}
