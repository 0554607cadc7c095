package basalt.transfer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.ErrorCode;
import basalt.api.Row;
import basalt.api.admin.Admin;
import basalt.api.index.EntryFormat;
import basalt.api.index.EntryKeys;
import basalt.api.index.IndexDefinition;
import basalt.sql.access.Hints;
import basalt.sql.bind.Compilation;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.sql.catalog.TableDef;
import basalt.sql.spill.SortEntry;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import basalt.sql.write.RowChange;
import basalt.sql.write.Upsert;
import basalt.storage.bulk.PackedRows;
import basalt.storage.io.Decoder;
import basalt.storage.io.Encoder;
import basalt.transfer.typed.Mapping;
import basalt.transfer.typed.Mapping.BadRecord;
import basalt.transfer.typed.ValueReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns records into the cells that an UPSERT of their values would write. From the first record
 * with an ambiguous value on, records wait in a file until the whole input has shown what it means.
 */
public final class SqlImport implements Closeable {
  /** One field of a record. */
  public record Field(String name, @Nullable Bytes value, Form form) {
    /** How the bytes are to be read. */
    public enum Form {
      TEXT,
      /** See {@link ValueReader#read}. */
      EXACT,
      /** As the field's column stores them. */
      STORED
    }

    public Field(String name, @Nullable Bytes value, boolean isExact) {
      this(name, value, isExact ? Form.EXACT : Form.TEXT);
    }
  }

  /** A record's values by column, null where it gives none, and its cells outside the columns. */
  private record Values(List<@Nullable Value> ofColumns, List<Cell> others) {}

  private final Relation table;
  private final Mapping mapping;
  private final Importer importer;
  private final ValueReader reader;
  private final LongFunction<String> place;
  private final Map<ColumnDef, Value> constants;
  private final int[] keyPositions;
  private final List<EntryFormat> indexes;
  private final Encoder scratch = new Encoder();
  private @Nullable SqlLayout layout;
  private @Nullable ImportSorter waiting;

  /** Takes what says where the record of some number is. */
  SqlImport(
      Relation table,
      Admin admin,
      Mapping mapping,
      Importer importer,
      ValueReader reader,
      LongFunction<String> place) {
    this.table = table;
    this.mapping = mapping;
    this.importer = importer;
    this.reader = reader;
    this.place = place;
    keyPositions = table.key().fields().stream().mapToInt(table.columns()::indexOf).toArray();
    indexes =
        IndexDefinition.of(table.schema()).stream()
            .map(index -> new EntryFormat(index.schema()))
            .toList();
    try {
      constants =
          table.views().isEmpty()
              ? Map.of()
              : Upsert.constants(
                  table, new Compilation(new SqlCatalog(admin), List.of(), Hints.NONE));
    } catch (SqlFailure e) {
      throw ErrorCode.INVALID_ARGUMENT.exception("%s Nothing was imported.", e.getMessage());
    }
  }

  /** Refuses a header that does not fit the table. Returns each field's column, if it has one. */
  public List<@Nullable ColumnDef> checkHeader(List<String> names, String where) {
    List<@Nullable ColumnDef> columns = new ArrayList<>();
    layout = new SqlLayout(table, mapping, importer, names);
    Stream.concat(mapping.keyFields().stream(), mapping.columns().keySet().stream())
        .forEach(name -> Mapping.indexOf(names, name));
    try {
      Set<SqlLayout.Target> used = new HashSet<>();
      for (String name : names) {
        SqlLayout.Target target = layout.targetOf(name);
        if (!used.add(target) && !(target instanceof SqlLayout.LeftOut)) {
          throw twice(name);
        }
        columns.add(
            target instanceof SqlLayout.ToColumn to ? table.columns().get(to.position()) : null);
      }
      for (int i = 0; i < table.columns().size(); i++) {
        ColumnDef column = table.columns().get(i);
        if ((column.isKey() ? layout.joinedParts() == 0 : !column.nullable())
            && column.fallback().isEmpty()
            && !constants.containsKey(column)
            && !used.contains(new SqlLayout.ToColumn(i))) {
          throw new BadRecord(
              "No field is for column %s of %s, which is %s. Name one with --column FIELD=%1$s."
                  .formatted(
                      column.name(), table, column.isKey() ? "in the primary key" : "NOT NULL"));
        }
      }
    } catch (BadRecord e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s: %s Nothing was imported.", where, e.getMessage());
    }
    return columns;
  }

  private static BadRecord twice(String field) {
    return new BadRecord("Two fields go to the column of '" + Bytes.of(field).brief() + "'.");
  }

  /** Whether a field of this name is a column. */
  public boolean hasColumn(String name) {
    return table.columns().stream().anyMatch(column -> column.name().equalsIgnoreCase(name));
  }

  /**
   * Takes a record.
   *
   * @param stored cells of any row key that an export gave with it, or none
   */
  public void add(long number, List<Field> fields, List<Cell> stored) throws BadRecord {
    Values values = read(fields);
    if (values != null && waiting == null) {
      importer.add(cells(values, stored));
      return;
    }
    scratch.truncate(0);
    scratch.putBytes(Bytes.of(number));
    scratch.putList(
        fields,
        field -> {
          scratch.putText(field.name());
          scratch.putList(Stream.ofNullable(field.value()).toList(), scratch::putBytes);
          scratch.putText(field.form().name());
        });
    PackedRows.write(scratch, Bytes.EMPTY, stored);
    waiting = waiting == null ? new ImportSorter() : waiting;
    waiting.add(scratch);
  }

  /** Takes up the records that wait. */
  void finish() throws IOException {
    if (waiting == null) {
      return;
    }
    reader.decide();
    ImportSorter.Cursor records = waiting.sorted();
    for (SortEntry record = records.next(); record != null; record = records.next()) {
      Decoder in = new Decoder(record.page(), record.start(), record.end());
      long number = in.getBytes().toLong();
      List<Field> fields =
          in.getList(
              () ->
                  new Field(
                      in.getText(),
                      in.getList(in::getBytes).stream().findFirst().orElse(null),
                      Field.Form.valueOf(in.getText())));
      try {
        importer.add(cells(requireNonNull(read(fields)), new PackedRows(in).toList()));
      } catch (BadRecord e) {
        importer.reject(place.apply(number), e.getMessage());
      }
    }
  }

  /** Returns null if a value cannot be decided yet. */
  private @Nullable Values read(List<Field> fields) throws BadRecord {
    if (layout == null) {
      layout = new SqlLayout(table, mapping, importer, fields.stream().map(Field::name).toList());
    }
    List<@Nullable Value> values =
        new ArrayList<>(Collections.nCopies(table.columns().size(), null));
    List<Cell> others = new ArrayList<>(0);
    List<Bytes> keyParts = new ArrayList<>(Collections.nCopies(layout.joinedParts(), Bytes.EMPTY));
    boolean isDecided = true;
    for (Field field : fields) {
      SqlLayout.Target target = layout.targetOf(field.name());
      Bytes given = requireNonNullElse(field.value(), Bytes.EMPTY);
      if (target instanceof SqlLayout.ToColumn to) {
        Value value = valueOf(table.columns().get(to.position()), given, field.form());
        isDecided &= value != null;
        if (values.set(to.position(), requireNonNullElse(value, Value.NULL)) != null) {
          throw twice(field.name());
        }
      } else if (target instanceof SqlLayout.ToKeyPart to) {
        keyParts.set(to.part(), given);
      } else if (target instanceof SqlLayout.ToCell to && field.value() != null) {
        others.add(to.column().cell(Bytes.EMPTY, given));
      }
    }
    if (!keyParts.isEmpty()) {
      values.set(
          keyPositions[0], reader.read(table.key().fields().get(0), Mapping.key(keyParts), true));
    }
    return isDecided ? new Values(values, others) : null;
  }

  private @Nullable Value valueOf(ColumnDef column, Bytes given, Field.Form form) throws BadRecord {
    return form == Field.Form.STORED
        ? requireNonNull(
            StoredValues.decode(given.array(), 0, given.length(), column.type(), new Value()))
        : reader.read(column, given, form == Field.Form.EXACT);
  }

  /** Returns the row key of a parent, given as a child table names it. */
  Bytes key(List<Bytes> parts) throws BadRecord {
    List<ColumnDef> fields = table.key().fields();
    List<Bytes> given = fields.size() == 1 ? List.of(Mapping.key(parts)) : parts;
    if (given.size() != fields.size()) {
      throw new BadRecord(
          "It names its parent by %d columns, and the key of %s has %d."
              .formatted(given.size(), table, fields.size()));
    }
    List<Value> values = new ArrayList<>();
    for (ColumnDef field : fields) {
      values.add(reader.readAlone(field, given.get(values.size()), true));
    }
    return encode(values::get);
  }

  private Bytes encode(IntFunction<Value> ofField) throws BadRecord {
    try {
      return table.key().encode(ofField);
    } catch (SqlFailure e) {
      throw new BadRecord(
          e.getMessage()
              + " Its columns are "
              + table.key().fields().stream().map(ColumnDef::name).toList()
              + ".");
    }
  }

  private List<Cell> cells(Values record, List<Cell> stored) throws BadRecord {
    List<@Nullable Value> values = record.ofColumns();
    for (int i = 0; i < values.size(); i++) {
      values.set(i, complete(table.columns().get(i), values.get(i)));
    }
    Bytes key = encode(field -> requireNonNull(values.get(keyPositions[field])));
    Row exported = putsOf(key, stored);
    List<ColumnDef> columns = new ArrayList<>(values.size());
    List<Bytes> encoded = new ArrayList<>(values.size());
    for (int i = 0; i < values.size(); i++) {
      ColumnDef column = table.columns().get(i);
      Value value = values.get(i);
      if (value != null && !column.isKey()) {
        Bytes bytes = StoredValues.encode(value, column.type());
        if (stored.isEmpty() || !bytes.equals(valueIn(exported, column))) {
          columns.add(column);
          encoded.add(bytes);
        }
      }
    }
    List<Cell> cells = new ArrayList<>();
    RowChange.setting(table, key, columns, encoded::get, false)
        .mutations()
        .forEach(part -> cells.addAll(part.cells()));
    // A new marker would keep alive a row that was to expire, and a view writes none.
    if (table.table().origin() == TableDef.Origin.MAPPED_VIEW
        ? cells.size() + record.others().size() > 1
        : !stored.isEmpty() && encoded.stream().allMatch(Bytes::isEmpty)) {
      cells.removeIf(cell -> cell.qualifier().equals(TableDef.MARKER));
    }
    for (List<Cell> more : List.of(record.others(), stored)) {
      more.forEach(
          cell ->
              cells.add(
                  new Cell(
                      key,
                      cell.family(),
                      cell.qualifier(),
                      cell.timestamp(),
                      cell.type(),
                      cell.value(),
                      cell.ttlMillis())));
    }
    checkIndexes(key, cells);
    return cells;
  }

  private static Row putsOf(Bytes key, List<Cell> cells) {
    return new Row(
        key,
        cells.stream()
            .filter(cell -> cell.type() == CellType.PUT)
            .sorted(Cell.ORDER_IN_ROW)
            .toList());
  }

  private static Bytes valueIn(Row row, ColumnDef column) {
    Bytes cell = row.value(column.family(), column.qualifier()).orElse(column.fallback());
    return requireNonNullElse(column.indexForm().of(cell), Bytes.EMPTY);
  }

  /** Fills in what a view or a default gives. Null leaves the column as it is. */
  private @Nullable Value complete(ColumnDef column, @Nullable Value given) throws BadRecord {
    Value constant = constants.isEmpty() ? null : constants.get(column);
    if (constant != null && given != null && Upsert.differ(constant, given)) {
      throw new BadRecord(
          "In view %s, column %s is %s and cannot be %s."
              .formatted(table, column.name(), constant, given));
    }
    Value value = constant != null ? constant : given;
    if (value == null
        ? column.isKey() || !column.nullable()
        : value.isNull() && !column.nullable()) {
      value = column.defaultValue();
      if (value.isNull() && !column.nullable()) {
        throw new BadRecord(
            "Column %s cannot be NULL, and has no value here.".formatted(column.name()));
      }
    }
    return value;
  }

  /** The region would refuse such a row only once others had been written. */
  private void checkIndexes(Bytes key, List<Cell> cells) throws BadRecord {
    long bytes = key.length();
    for (Cell cell : cells) {
      bytes += cell.value().length();
    }
    if (bytes < EntryKeys.MAX_BYTES / 8) {
      return;
    }
    Row row = putsOf(key, cells);
    for (EntryFormat index : indexes) {
      List<@Nullable Cell> newest = new ArrayList<>();
      index
          .columns()
          .forEach(column -> newest.add(row.newest(column.family(), column.qualifier())));
      Bytes entry = index.key(key, newest);
      if (entry != null && entry.length() > EntryKeys.MAX_BYTES) {
        throw new BadRecord(
            "Its values of %s are too long for index %s, whose keys have at most %,d bytes."
                .formatted(
                    index
                        .schema()
                        .indexedColumns()
                        .map(table::columnOf)
                        .filter(i -> i >= 0)
                        .map(i -> table.columns().get(i).name())
                        .toList(),
                    index.schema().name(),
                    EntryKeys.MAX_BYTES));
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (waiting != null) {
      waiting.close();
    }
  }
}
