package basalt.gateway.rest;

import basalt.api.Cell;
import basalt.api.Row;
import basalt.gateway.http.GatewayReply;
import basalt.gateway.http.GatewayRequest;
import basalt.gateway.http.Json;
import basalt.gateway.rows.Column;
import basalt.gateway.rows.RowCursor;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.util.List;

/** Rows as JSON. */
final class CellSets {
  private static final SerializedString KEY = new SerializedString("key");
  private static final SerializedString CELLS = new SerializedString("Cell");
  private static final SerializedString COLUMN = new SerializedString("column");
  private static final SerializedString TIMESTAMP = new SerializedString("timestamp");
  private static final SerializedString VALUE = new SerializedString("$");

  private CellSets() {}

  static Json of(List<Row> rows) {
    return Json.object().put("Row", Json.array(rows, CellSets::row));
  }

  /**
   * Reads as it writes: so many results of up to {@code batch} cells, and {@code maxCells} in all.
   */
  static Json of(RowCursor rows, long maxResults, int batch, long maxCells) {
    return Json.object()
        .put(
            "Row",
            out -> {
              out.writeStartArray();
              long cellsLeft = maxCells;
              for (long left = maxResults; left > 0 && cellsLeft > 0 && rows.hasNext(); left--) {
                Row row = rows.next((int) Math.min(batch, cellsLeft));
                cellsLeft -= row.cells().size();
                row(row).write(out);
              }
              out.writeEndArray();
            });
  }

  private static Json row(Row row) {
    return out -> {
      out.writeStartObject();
      out.writeFieldName(KEY);
      Json.write(row.key(), out);
      out.writeFieldName(CELLS);
      out.writeStartArray();
      for (Cell cell : row.cells()) {
        out.writeStartObject();
        out.writeFieldName(COLUMN);
        Json.write(Column.nameOf(cell), out);
        out.writeFieldName(TIMESTAMP);
        out.writeNumber(cell.timestamp());
        out.writeFieldName(VALUE);
        Json.write(cell.value(), out);
        out.writeEndObject();
      }
      out.writeEndArray();
      out.writeEndObject();
    };
  }

  static void sendValue(Cell cell, GatewayReply reply) throws IOException {
    reply
        .header("X-Timestamp", Long.toString(cell.timestamp()))
        .send(200, GatewayRequest.BINARY, out -> out.write(cell.value().array()));
  }
}
