package basalt.transfer.text;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Spreadsheet;
import basalt.api.Table;
import basalt.api.filter.KeyOnlyFilter;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import basalt.transfer.Counts;
import basalt.transfer.Progress;
import basalt.transfer.typed.Mapping;
import basalt.transfer.typed.NamedTable;
import basalt.transfer.typed.ValueSink;
import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.QuoteStrategies;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a range of a table as JSON Lines or CSV, or hands on its values. */
public final class Export {
  public static final String ROWS = "rows exported";
  public static final String CELLS = "cells exported";

  private static final String ONLY_IN_JSON = "rows with expiry or cells that only JSON Lines keeps";
  private static final long LINE_BYTES = 2 << 20;

  /** As many as a spreadsheet has, less one for the key. */
  private static final int MAX_CSV_COLUMNS = 16_383;

  private final Table table;
  private final TableSchema schema;
  private final @Nullable SqlExport sql;
  private final Scan scan;
  private final Progress progress;
  private Bytes lastRow = Bytes.EMPTY;
  private long rows;
  private long cells;

  /**
   * Takes the first row and the first to leave out, each of which may be empty.
   *
   * @param wantsCells whether a table of SQL's is written like any other, and not as its values
   */
  public Export(
      Database database,
      NamedTable named,
      boolean wantsCells,
      String start,
      String stop,
      Progress progress) {
    if (named.sql().filter(relation -> !relation.views().isEmpty()).isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s is a view. Export its table %s, or select its rows with 'basalt sql --format csv'.",
          named.sql().get(), named.stored());
    }
    this.table = database.table(named.stored());
    this.schema = database.admin().table(named.stored()).schema();
    // A view of another client's table may show only some of it.
    this.sql =
        named
            .sql()
            .filter(relation -> !wantsCells && !relation.isView())
            .map(SqlExport::new)
            .orElse(null);
    Function<String, Bytes> key = sql == null ? Bytes::of : sql::keyOf;
    this.scan = Scan.of(new KeyRange(key.apply(start), key.apply(stop)));
    this.progress = progress;
  }

  /** Writes all that the table keeps, a line to a row. A very large row takes several lines. */
  public Counts toJsonLines(Writer out) throws IOException {
    // Without their options, a table that an import creates would keep too much or too little.
    List<FamilySchema> special =
        schema.families().stream()
            .filter(
                family ->
                    family.ttlMillis() != Mutation.FOREVER
                        || family.keepDeleted() != FamilySchema.KeepDeleted.FALSE)
            .toList();
    try (JsonGenerator json = CellJson.linesTo(out)) {
      new StoredRows(table, schema, scan.range())
          .sendTo(
              part -> {
                if (sql == null) {
                  CellJson.writeRow(json, part, rows == 0 ? special : List.of());
                } else {
                  sql.writeLine(json, part);
                }
                count(part);
              },
              sql == null ? LINE_BYTES : Long.MAX_VALUE);
    }
    return counts();
  }

  /** Writes the newest version of each column. Unless SQL names those, a first pass finds them. */
  public Counts toCsv(Writer out) throws IOException {
    Map<Mapping.Column, Integer> columns = sql == null ? findColumns() : Map.of();
    // Without the mark, Excel does not take the file for UTF-8.
    out.write('\uFEFF');
    CsvWriter csv = CsvWriter.builder().quoteStrategy(QuoteStrategies.NON_EMPTY).build(out);
    csv.writeRecord(sql == null ? header(columns) : sql.header());
    Counts counts =
        sendNewest(
            row ->
                csv.writeRecord(
                    sql == null
                        ? inColumns(row, columns, Spreadsheet::field, "")
                        : sql.fields(row)));
    csv.flush();
    return counts;
  }

  /** Likewise, with types. Plain cells are binary. It may be called again for another pass. */
  public Counts toValues(ValueSink sink) throws IOException {
    if (sql != null) {
      sql.start(sink);
      return sendNewest(row -> sink.add(sql.values(row)));
    }
    Map<Mapping.Column, Integer> columns = findColumns();
    List<String> names = new ArrayList<>(List.of("row"));
    for (Mapping.Column column : columns.keySet()) {
      Bytes name = nameOf(column);
      names.add(
          name.asText()
              .orElseThrow(
                  () ->
                      ErrorCode.INVALID_ARGUMENT.exception(
                          "The column name %s is not text. Export the table as JSON Lines.",
                          name.brief())));
    }
    sink.start(names, Collections.nCopies(names.size(), SqlType.VARBINARY), List.of());
    return sendNewest(row -> sink.add(inColumns(row, columns, Export::binary, Value.NULL)));
  }

  /** An empty cell is there, although to SQL no bytes are NULL. */
  private static Value binary(Bytes bytes) {
    Value value = new Value().setBytes(bytes.array(), 0, bytes.length());
    value.kind = Value.Kind.BYTES;
    return value;
  }

  private Counts sendNewest(StoredRows.Sink sink) throws IOException {
    rows = 0;
    cells = 0;
    lastRow = Bytes.EMPTY;
    long partial = 0;
    try (RowScanner all = table.scan(scan.select(Selection.builder().cacheBlocks(false).build()))) {
      for (Row row : all) {
        sink.add(row);
        boolean isWhole =
            sql == null
                ? row.cells().stream().allMatch(cell -> cell.ttlMillis() == Mutation.FOREVER)
                : sql.isOnlyValues(row);
        partial += isWhole ? 0 : 1;
        count(row);
      }
    }
    return partial == 0 ? counts() : counts().add(ONLY_IN_JSON, partial);
  }

  private static Bytes nameOf(Mapping.Column column) {
    return column.family().concat(Bytes.of(":")).concat(column.qualifier());
  }

  private static List<String> header(Map<Mapping.Column, Integer> columns) {
    return Stream.concat(
            Stream.of("row"),
            columns.keySet().stream().map(column -> Spreadsheet.field(nameOf(column))))
        .toList();
  }

  private static <T> List<T> inColumns(
      Row row, Map<Mapping.Column, Integer> columns, Function<Bytes, T> field, T absent) {
    List<T> fields = new ArrayList<>(Collections.nCopies(columns.size() + 1, absent));
    fields.set(0, field.apply(row.key()));
    for (Cell cell : row.cells()) {
      Integer index = columns.get(new Mapping.Column(cell.family(), cell.qualifier()));
      if (index == null) {
        throw ErrorCode.INVALID_ARGUMENT.exception(
            "The column %s was first written during the export. Run it again, or export a clone"
                + " of a snapshot.",
            cell.column());
      }
      fields.set(index, field.apply(cell.value()));
    }
    return fields;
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

  private void count(Row part) {
    rows += part.key().equals(lastRow) ? 0 : 1;
    lastRow = part.key();
    cells += part.cells().size();
    progress.count(rows, ROWS);
  }

  private Counts counts() {
    return new Counts().add(ROWS, rows).add(CELLS, cells);
  }
}
