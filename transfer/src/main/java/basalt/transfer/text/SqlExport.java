package basalt.transfer.text;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.Spreadsheet;
import basalt.api.index.IndexSchema;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.catalog.Relation;
import basalt.sql.region.StoredRow;
import basalt.sql.value.DataType;
import basalt.sql.value.JsonValues;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Texts;
import basalt.sql.value.Value;
import basalt.transfer.DeletedCells;
import basalt.transfer.typed.ColumnNames;
import basalt.transfer.typed.Mapping;
import basalt.transfer.typed.Notation;
import basalt.transfer.typed.ValueReader;
import basalt.transfer.typed.ValueSink;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the rows of a SQL table as their values. */
final class SqlExport {
  /** The field that has a row's cells, where its values are not all there is to it. */
  static final String CELLS = "$cells";

  private final Relation table;
  private final List<String> names;
  private final StoredRow values;

  /** The cells that the values stand for, and that last until they are next written. */
  private final Set<IndexSchema.Column> lasting = new HashSet<>();

  SqlExport(Relation table) {
    this.table = table;
    names = ColumnNames.of(table);
    BitSet all = new BitSet();
    all.set(0, names.size());
    values = new StoredRow(table.columns(), table.key(), all);
    Stream.concat(Stream.of(table.table().marker()), table.columns().stream().map(ColumnDef::cell))
        .filter(
            cell ->
                table
                    .schema()
                    .family(cell.family())
                    .filter(family -> family.ttlMillis() == Mutation.FOREVER)
                    .isPresent())
        .forEach(lasting::add);
  }

  /** Returns the first key whose first field has this value, or no bytes for no text. */
  Bytes keyOf(String text) {
    ColumnDef field = table.key().fields().get(0);
    try {
      ValueReader reader = new ValueReader(Notation.UNKNOWN, false);
      reader.decide();
      Bytes stored =
          StoredValues.encode(reader.readAlone(field, Bytes.of(text), false), field.type());
      return table.key().extend(KeyLayout.Prefix.NONE, stored).least();
    } catch (Mapping.BadRecord e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "--start and --stop take values of the key's first column. %s", e.getMessage());
    }
  }

  /** Whether an import of the row's values alone would give the same row. */
  boolean isOnlyValues(Row row) {
    Set<IndexSchema.Column> seen = new HashSet<>();
    for (Cell cell : row.cells()) {
      IndexSchema.Column column = new IndexSchema.Column(cell.family(), cell.qualifier());
      if (cell.type() != CellType.PUT
          || cell.ttlMillis() != Mutation.FOREVER
          || !lasting.contains(column)
          || !seen.add(column)) {
        return false;
      }
    }
    return true;
  }

  /** A row that is deleted, or that holds what is not of its types, is written cell for cell. */
  void writeLine(JsonGenerator json, Row row) throws IOException {
    DeletedCells deleted = new DeletedCells();
    Row visible =
        new Row(
            row.key(), row.cells().stream().filter(cell -> deleted.take(cell).isEmpty()).toList());
    if (visible.isEmpty() || problemOf(visible).isPresent()) {
      CellJson.writeRow(json, row, List.of());
      return;
    }
    json.writeStartObject();
    for (int i = 0; i < names.size(); i++) {
      json.writeFieldName(names.get(i));
      JsonValues.write(values.get(i), table.columns().get(i).type(), json);
    }
    if (!isOnlyValues(row)) {
      CellJson.writeCells(json, CELLS, row.cells());
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  List<String> header() {
    return names.stream().map(Spreadsheet::guarded).toList();
  }

  void start(ValueSink sink) throws IOException {
    sink.start(
        names,
        table.columns().stream().map(ColumnDef::type).toList(),
        table.key().fields().stream().map(key -> names.get(table.columns().indexOf(key))).toList());
  }

  /** The next row overwrites them. */
  List<Value> values(Row row) {
    problemOf(row)
        .ifPresent(
            problem -> {
              throw ErrorCode.INVALID_ARGUMENT.exception(
                  "%s Export the table as JSON Lines, or give --cells.", problem);
            });
    return IntStream.range(0, names.size()).mapToObj(values::get).toList();
  }

  List<String> fields(Row row) {
    List<Value> all = values(row);
    return IntStream.range(0, names.size())
        .mapToObj(
            i ->
                all.get(i).isNull()
                    ? ""
                    : Spreadsheet.guarded(Texts.display(all.get(i), table.columns().get(i).type())))
        .toList();
  }

  /** Decodes a row, and returns why its values would not give its key and cells back. */
  private Optional<String> problemOf(Row row) {
    values.pointAt(row);
    try {
      List<Value> key =
          new ArrayList<>(Collections.nCopies(table.key().fields().size(), Value.NULL));
      for (int i = 0; i < names.size(); i++) {
        ColumnDef column = table.columns().get(i);
        Value value = values.get(i);
        if (column.isKey()) {
          key.set(column.keyPosition(), value);
        }
        if (column.type().family() == DataType.Family.TEXT
            && !value.isNull()
            && Bytes.wrap(value.toBytes()).asText().isEmpty()) {
          return Optional.of(
              "Column %s of row '%s' is not UTF-8 text."
                  .formatted(column.name(), row.key().brief()));
        }
      }
      return table.key().encode(key::get).equals(row.key())
          ? Optional.empty()
          : Optional.of(
              "The row key '%s' has more than its primary key.".formatted(row.key().brief()));
    } catch (SqlFailure e) {
      return Optional.of(e.getMessage());
    }
  }
}
