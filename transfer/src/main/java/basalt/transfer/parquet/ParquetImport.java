package basalt.transfer.parquet;

import basalt.api.Bytes;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.value.SqlType;
import basalt.transfer.Counts;
import basalt.transfer.FieldLayout;
import basalt.transfer.Importer;
import basalt.transfer.Progress;
import basalt.transfer.SqlImport;
import basalt.transfer.Statements;
import basalt.transfer.typed.Mapping;
import basalt.transfer.typed.Mapping.BadRecord;
import basalt.transfer.typed.NamedTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports a Parquet file, or a folder of them. A missing table is created as one of SQL's. */
public final class ParquetImport {
  /** Takes a row's number in the whole import, and its values. */
  private interface RowReader {
    void read(long number, List<Datum> values) throws BadRecord;
  }

  private final List<InputFile> files;
  private Mapping mapping;

  /** Each file by the number of rows before it. */
  private final NavigableMap<Long, Path> starts = new TreeMap<>();

  private long rowsRead;

  public ParquetImport(Path path, Mapping mapping) throws IOException {
    this.files = InputFile.allIn(path);
    this.mapping = mapping;
  }

  /** Takes what opens an importer for the table, once that exists. */
  public Counts run(
      Database database, String table, Progress progress, Function<NamedTable, Importer> importers)
      throws IOException {
    NamedTable named = NamedTable.find(database.admin(), table);
    if (database.admin().findTable(named.stored()).isPresent()) {
      return importAll(importers.apply(named));
    }
    NewTable created;
    List<String> key;
    try (ParquetFile first = new ParquetFile(files.get(0).path())) {
      if (first.note(ParquetExport.CELLS_NOTE).isPresent()) {
        return importAll(importers.apply(named));
      }
      created = tableFor(first, table);
      key =
          mapping.keyFields().isEmpty()
              ? first.note(ParquetExport.KEY_NOTE).orElse("").lines().toList()
              : mapping.keyFields();
    }
    return importAsNew(database, created, key, progress, importers);
  }

  private NewTable tableFor(ParquetFile first, String table) {
    List<String> partitions = List.copyOf(files.get(0).partitionsBeside(first.fields()).keySet());
    return new NewTable(
        table,
        Stream.concat(first.fields().stream().map(FileField::name), partitions.stream()).toList(),
        Stream.concat(
                first.fields().stream().map(NewTable::typeOf),
                partitions.stream().map(any -> SqlType.VARCHAR))
            .toList(),
        mapping);
  }

  /** The table is dropped again if the import fails, so that the next try can define it anew. */
  private Counts importAsNew(
      Database database,
      NewTable table,
      List<String> key,
      Progress progress,
      Function<NamedTable, Importer> importers)
      throws IOException {
    String definition = table.definition(key.isEmpty() ? table.fields().subList(0, 1) : key);
    try (Statements statements = new Statements(database)) {
      statements.run("", definition);
      try {
        Counts counts = importAll(importers.apply(NamedTable.find(database.admin(), table.name())));
        if (key.isEmpty() && counts.get(Importer.SHARED_KEYS) > 0) {
          throw ErrorCode.INVALID_ARGUMENT.exception(
              "The first field, '%s', cannot be the primary key: %,d rows repeat a value of it."
                  + " Nothing was imported. Name the key's fields with --key.",
              table.fields().get(0), counts.get(Importer.SHARED_KEYS));
        }
        progress.note("Created the table as: " + definition);
        return counts;
      } catch (IOException | RuntimeException e) {
        try {
          statements.run("", "DROP TABLE " + table.name());
        } catch (RuntimeException also) {
          e.addSuppressed(also);
        }
        throw e;
      }
    }
  }

  private Counts importAll(Importer importer) throws IOException {
    try (importer) {
      Optional<SqlImport> sql = importer.sql(mapping, false, this::place);
      for (InputFile input : files) {
        try (ParquetFile file = new ParquetFile(input.path())) {
          starts.put(rowsRead, input.path());
          read(file, input.partitionsBeside(file.fields()), importer, sql);
        }
      }
      return importer.finish();
    }
  }

  private void read(
      ParquetFile file, Map<String, Datum> partitions, Importer importer, Optional<SqlImport> sql) {
    List<String> names =
        Stream.concat(file.fields().stream().map(FileField::name), partitions.keySet().stream())
            .toList();
    if (sql.isEmpty() && mapping.keyFields().isEmpty()) {
      // Later files may have their fields in another order.
      importer.noteDefaultKey(names.get(0));
      mapping = new Mapping(names.subList(0, 1), mapping.columns(), mapping.family());
    }
    List<FileField> wanted = file.fields().stream().filter(this::isWanted).toList();
    wanted.forEach(field -> requireReadable(file, field, field.name()));
    RowReader reader =
        sql.isPresent() ? sqlReader(names, sql.get(), file) : plainReader(names, importer);
    boolean[] isRead = new boolean[file.fields().size()];
    for (int i = 0; i < isRead.length; i++) {
      isRead[i] = isWanted(file.fields().get(i));
    }
    ParquetFile.Rows rows = file.rows(wanted);
    for (List<Datum> row = rows.next(); row != null; row = rows.next()) {
      List<Datum> values = new ArrayList<>(names.size());
      int taken = 0;
      for (boolean hasValue : isRead) {
        values.add(hasValue ? row.get(taken++) : Datum.NULL);
      }
      values.addAll(partitions.values());
      try {
        reader.read(++rowsRead, values);
      } catch (BadRecord e) {
        importer.reject(place(rowsRead), e.getMessage());
      }
    }
  }

  /** A field that is left out may still be a part of the key. */
  private boolean isWanted(FileField field) {
    return !mapping.given(field.name()).equals(Optional.of(Mapping.LEFT_OUT))
        || mapping.keyFields().stream().anyMatch(field.name()::equalsIgnoreCase);
  }

  private static void requireReadable(ParquetFile file, FileField field, String outermost) {
    field.children().forEach(child -> requireReadable(file, child, outermost));
    if (field.isLeaf() && LeafType.of(field.element()).kind() == LeafType.Kind.INTERVAL) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s: no column can hold the intervals of '%s'. Nothing was imported. Leave it out with"
              + " --column '%s=-'.",
          file.path(), outermost, outermost);
    }
  }

  private static RowReader sqlReader(List<String> names, SqlImport sql, ParquetFile file) {
    List<@Nullable ColumnDef> columns = sql.checkHeader(names, file.path().toString());
    return (number, values) -> {
      List<SqlImport.Field> fields = new ArrayList<>(names.size());
      for (int i = 0; i < names.size(); i++) {
        fields.add(DatumFit.field(names.get(i), values.get(i), columns.get(i)));
      }
      sql.add(number, fields, List.of());
    };
  }

  private RowReader plainReader(List<String> names, Importer importer) {
    FieldLayout layout = new FieldLayout(names, mapping, importer);
    return (number, values) -> {
      List<@Nullable Bytes> texts = new ArrayList<>(names.size());
      for (Datum value : values) {
        texts.add(DatumText.of(value));
      }
      importer.add(layout.cells(texts));
    };
  }

  private String place(long number) {
    Map.Entry<Long, Path> file = starts.lowerEntry(number);
    return file.getValue() + ", row " + (number - file.getKey());
  }
}
