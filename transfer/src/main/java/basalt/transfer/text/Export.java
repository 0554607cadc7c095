package basalt.transfer.text;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Spreadsheet;
import basalt.api.Table;
import basalt.api.filter.KeyOnlyFilter;
import basalt.transfer.Counts;
import basalt.transfer.Mapping;
import basalt.transfer.Progress;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Writes a range of a table as JSON Lines or CSV. */
public final class Export {
  public static final String ROWS = "rows exported";
  public static final String CELLS = "cells exported";

  /** Ends the name of a field whose bytes are not UTF-8. */
  static final String BASE64 = "_base64";

  /** As many as a spreadsheet has, less one for the key. */
  private static final int MAX_CSV_COLUMNS = 16_383;

  private final Table table;
  private final Scan scan;
  private final Progress progress;
  private long rows;
  private long cells;

  public Export(Table table, KeyRange range, Progress progress) {
    this.table = table;
    this.scan = Scan.of(range);
    this.progress = progress;
  }

  /** Writes every version of every cell, a line to a row. A very large row takes several lines. */
  public Counts toJsonLines(Writer out) throws IOException {
    try (JsonGenerator json =
            new JsonFactory()
                .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
                .setRootValueSeparator(null)
                .createGenerator(out);
        RowScanner parts =
            table.scanInParts(
                scan.select(
                    Selection.builder().versions(Integer.MAX_VALUE).cacheBlocks(false).build()))) {
      Bytes previous = Bytes.EMPTY;
      for (Row part : parts) {
        json.writeStartObject();
        writeBytes(json, "row", part.key());
        json.writeArrayFieldStart("cells");
        for (Cell cell : part.cells()) {
          json.writeStartObject();
          writeBytes(json, "family", cell.family());
          writeBytes(json, "qualifier", cell.qualifier());
          json.writeNumberField("timestamp", cell.timestamp());
          writeBytes(json, "value", cell.value());
          json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
        json.writeRaw('\n');
        count(part, !part.key().equals(previous));
        previous = part.key();
      }
    }
    return counts();
  }

  /** Writes the newest version of each column. It reads the range twice: first for the header. */
  public Counts toCsv(Writer out) throws IOException {
    Map<Mapping.Column, Integer> columns = findColumns();
    // Without the mark, Excel does not take the file for UTF-8.
    out.write('\uFEFF');
    CsvWriter csv = CsvWriter.builder().quoteStrategy(QuoteStrategies.NON_EMPTY).build(out);
    csv.writeRecord(
        Stream.concat(
                Stream.of("row"),
                columns.keySet().stream()
                    .map(
                        column ->
                            Spreadsheet.field(
                                column.family().concat(Bytes.of(":")).concat(column.qualifier()))))
            .toList());
    try (RowScanner all = table.scan(scan.select(Selection.builder().cacheBlocks(false).build()))) {
      for (Row row : all) {
        List<String> fields = new ArrayList<>(Collections.nCopies(columns.size() + 1, ""));
        fields.set(0, Spreadsheet.field(row.key()));
        for (Cell cell : row.cells()) {
          Integer index = columns.get(new Mapping.Column(cell.family(), cell.qualifier()));
          if (index == null) {
            throw ErrorCode.INVALID_ARGUMENT.exception(
                "The column %s was first written during the export. Run it again, or export a clone"
                    + " of a snapshot.",
                cell.column());
          }
          fields.set(index, Spreadsheet.field(cell.value()));
        }
        csv.writeRecord(fields);
        count(row, true);
      }
    }
    csv.flush();
    return counts();
  }

  private Map<Mapping.Column, Integer> findColumns() {
    Set<Mapping.Column> found = new TreeSet<>(Mapping.Column.ORDER);
    long seen = 0;
    try (RowScanner parts =
        table.scanInParts(
            scan.select(
                Selection.builder().filter(new KeyOnlyFilter(false)).cacheBlocks(false).build()))) {
      for (Row part : parts) {
        part.cells()
            .forEach(cell -> found.add(new Mapping.Column(cell.family(), cell.qualifier())));
        if (found.size() > MAX_CSV_COLUMNS) {
          throw ErrorCode.INVALID_ARGUMENT.exception(
              "Table %s has over %d different columns, too many for a spreadsheet. Export it as"
                  + " JSON Lines.",
              table.name(), MAX_CSV_COLUMNS);
        }
        progress.count(++seen, "rows searched for columns");
      }
    }
    Map<Mapping.Column, Integer> positions = new LinkedHashMap<>();
    found.forEach(column -> positions.put(column, positions.size() + 1));
    return positions;
  }

  private static void writeBytes(JsonGenerator json, String name, Bytes bytes) throws IOException {
    Optional<String> text = bytes.asText();
    json.writeStringField(
        text.isPresent() ? name : name + BASE64,
        text.orElseGet(() -> Base64.getEncoder().encodeToString(bytes.array())));
  }

  private void count(Row part, boolean startsRow) {
    rows += startsRow ? 1 : 0;
    cells += part.cells().size();
    progress.count(rows, ROWS);
  }

  private Counts counts() {
    return new Counts().add(ROWS, rows).add(CELLS, cells);
  }
}
