package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.CellType;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.Row;
import basalt.api.Selection;
import basalt.api.TableName;
import basalt.api.WriteBuffer;
import basalt.api.admin.TableStatus;
import basalt.api.schema.CoprocessorSpec;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import basalt.sql.catalog.Relation;
import basalt.storage.bulk.PackedRows;
import basalt.storage.io.Encoder;
import basalt.transfer.typed.CellCheck;
import basalt.transfer.typed.Mapping;
import basalt.transfer.typed.NamedTable;
import basalt.transfer.typed.Notation;
import basalt.transfer.typed.ValueReader;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Writes records to a table. It reads and sorts them all first, so a bad one stops the import
 * before anything is written, and those that share a key are merged and counted.
 */
public final class Importer implements Closeable {
  public static final String RECORDS = "records read";
  public static final String SKIPPED = "bad records skipped";
  public static final String SHARED_KEYS = "records merged into an earlier one with the same key";
  public static final String ORPHANS = "child records left out for want of a parent";
  public static final String ROWS = "rows written";
  public static final String CELLS = "cells written";

  /** The family of a new table when nothing names one. */
  private static final Bytes DEFAULT_FAMILY = Bytes.of("d");

  /** Below this, files of their own would cost later reads more than they save. */
  private static final long BULK_BYTES = 4 << 20;

  private static final int CHECKED_ROWS = 500;
  private static final int MAX_NOTED_SKIPS = 100;

  private final Database database;
  private final TableName name;
  private final boolean skipsBad;
  private final Progress progress;
  private final Optional<TableSchema> existing;
  private final Optional<Relation> definition;
  private final Optional<CellCheck> cellCheck;
  private final Notation notation;
  private final ImportSorter sorter = new ImportSorter();
  private final Map<Bytes, Options> newFamilyOptions = new HashMap<>();
  private final Set<Bytes> families = new HashSet<>();
  private final Encoder scratch = new Encoder();
  private @Nullable SqlImport sql;
  private int mostVersions = 1;
  private long records;
  private long skipped;

  /** The table is created, with the families that the records have, if it does not exist. */
  public Importer(
      Database database, NamedTable table, Notation notation, boolean skipsBad, Progress progress) {
    this.database = database;
    this.name = table.stored();
    this.definition = table.sql();
    this.cellCheck = CellCheck.of(definition);
    this.notation = notation;
    this.skipsBad = skipsBad;
    this.progress = progress;
    this.existing = database.admin().findTable(name).map(TableStatus::schema);
    if (definition.isEmpty() && !notation.equals(Notation.UNKNOWN)) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "--date-format and --decimal-mark are for SQL tables. %s is none, so values are stored as"
              + " written.",
          name);
    }
  }

  /**
   * Returns what takes the records if the table is one of SQL's. Call it once.
   *
   * @param suggestsCommas whether the input is of a kind that often has decimal commas
   * @param place says where the record of some number is
   */
  public Optional<SqlImport> sql(
      Mapping mapping, boolean suggestsCommas, LongFunction<String> place) {
    sql =
        definition
            .map(
                table ->
                    new SqlImport(
                        table,
                        database.admin(),
                        mapping,
                        this,
                        new ValueReader(notation, suggestsCommas),
                        place))
            .orElse(null);
    definition.ifPresent(table -> progress.note("Importing into the SQL table " + table + "."));
    return Optional.ofNullable(sql);
  }

  /** Sets the options that a family gets if the table is created. */
  public void suggest(FamilySchema family) {
    newFamilyOptions.put(family.name(), family.options());
  }

  /** Takes cells as a table has stored them. */
  public void addStored(List<Cell> cells) throws Mapping.BadRecord {
    if (cellCheck.isPresent()) {
      for (Cell cell : cells) {
        cellCheck.get().add(cell);
      }
    }
    add(cells);
  }

  public Progress progress() {
    return progress;
  }

  public void noteDefaultKey(String field) {
    progress.note(
        "The row key is the first field, '"
            + Bytes.of(field).brief()
            + "'. --key chooses another.");
  }

  /** Returns the family for columns that name none. */
  public Bytes defaultFamily() {
    List<FamilySchema> known = existing.map(TableSchema::families).orElse(List.of());
    if (known.size() > 1) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Table %s has the families %s. Choose one with --family.",
          name, known.stream().map(FamilySchema::name).toList());
    }
    return known.isEmpty() ? DEFAULT_FAMILY : known.get(0).name();
  }

  /** Takes a record's cells, of which there is at least one, and sorts the list. */
  public void add(List<Cell> cells) {
    add(cells, false);
  }

  /** Takes a record that is written only if an ordinary one has the same key. */
  public void addChild(List<Cell> cells) {
    add(cells, true);
  }

  private void add(List<Cell> cells, boolean isChild) {
    cells.sort(Cell.ORDER_IN_ROW);
    Cell previous = null;
    int versions = 0;
    for (Cell cell : cells) {
      boolean isSameFamily = previous != null && cell.family().equals(previous.family());
      if (!isSameFamily && families.add(cell.family())) {
        existing.ifPresent(schema -> schema.requireFamily(cell.family()));
      }
      versions =
          previous != null && isSameFamily && cell.qualifier().equals(previous.qualifier())
              ? versions + 1
              : 1;
      mostVersions = Math.max(mostVersions, versions);
      previous = cell;
    }
    scratch.truncate(0);
    PackedRows.write(scratch, cells.get(0).row(), cells);
    scratch.putBoolean(isChild);
    sorter.add(scratch);
    if (++records % 1024 == 0) {
      progress.count(records, RECORDS);
    }
  }

  /** Stops the import, unless bad records are to be skipped. */
  public void reject(String where, String problem) {
    if (!skipsBad) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "%s: %s Nothing was imported. Mend the record, or give --skip-bad.", where, problem);
    }
    if (++skipped <= MAX_NOTED_SKIPS) {
      progress.note(
          "Skipped "
              + where
              + ": "
              + problem
              + (skipped == MAX_NOTED_SKIPS ? " Any more are only counted." : ""));
    }
  }

  /** Writes what was added. */
  public Counts finish() throws IOException {
    if (sql != null) {
      sql.finish();
    }
    cellCheck.ifPresent(CellCheck::finish);
    if (existing.isPresent() || families.isEmpty()) {
      return writeAll();
    }
    createTable();
    try {
      progress.note("Created table " + name + ".");
      return writeAll();
    } catch (IOException | RuntimeException e) {
      try {
        dropIfEmpty();
      } catch (RuntimeException also) {
        e.addSuppressed(also);
      }
      throw e;
    }
  }

  private void createTable() {
    String versions = Integer.toString(mostVersions);
    database
        .admin()
        .createTable(
            new TableSchema(
                name,
                families.stream()
                    .map(
                        family ->
                            new FamilySchema(
                                family,
                                newFamilyOptions.getOrDefault(
                                    family,
                                    mostVersions == 1
                                        ? Options.NONE
                                        : Options.NONE.with("VERSIONS", versions))))
                    .toList(),
                Options.NONE),
            List.of());
  }

  /** The next try may need other families or versions, which only a missing table is given. */
  private void dropIfEmpty() {
    if (!TableCopy.hasRows(database.table(name))) {
      database.admin().disableTable(name);
      database.admin().deleteTable(name);
      progress.note("Dropped table " + name + " again, since no row was written.");
    }
  }

  private Counts writeAll() throws IOException {
    // Observers would not see a bulk load.
    if (sorter.totalBytes() >= BULK_BYTES
        && existing.map(CoprocessorSpec::allOf).orElse(List.of()).isEmpty()) {
      return BulkLoad.run(database, name, progress, load -> write(row -> row.sendTo(load)));
    }
    try (WriteBuffer buffer = database.table(name).buffer()) {
      return write(row -> buffer.add(row.toWrite()));
    }
  }

  private Counts write(Consumer<PackedRow> out) throws IOException {
    Set<Bytes> versioned =
        existing.stream()
            .flatMap(schema -> schema.families().stream())
            .filter(family -> family.versions() > 1)
            .map(FamilySchema::name)
            .filter(families::contains)
            .collect(Collectors.toSet());
    RecordMerge merge = new RecordMerge(sorter.sorted());
    long rows = 0;
    long cells = 0;
    for (List<PackedRow> batch = merge.next(CHECKED_ROWS);
        !batch.isEmpty();
        batch = merge.next(CHECKED_ROWS)) {
      for (PackedRow row : versioned.isEmpty() ? batch : withoutUnchanged(batch, versioned)) {
        out.accept(row);
        rows++;
        cells += row.cellCount();
      }
      progress.count(rows, ROWS);
    }
    Counts counts =
        new Counts()
            .add(RECORDS, records + skipped)
            .add(SKIPPED, skipped)
            .add(SHARED_KEYS, merge.shared());
    return (merge.orphans() > 0 ? counts.add(ORPHANS, merge.orphans()) : counts)
        .add(ROWS, rows)
        .add(CELLS, cells);
  }

  /**
   * Where versions are kept, writing a value again would push out an older one. So a second run
   * does not.
   */
  private List<PackedRow> withoutUnchanged(List<PackedRow> rows, Set<Bytes> versioned) {
    Selection.Builder selection = Selection.builder().cacheBlocks(false);
    versioned.forEach(selection::family);
    List<CompletableFuture<Row>> stored =
        database
            .table(name)
            .getAll(rows.stream().map(row -> new Get(row.key(), selection.build())).toList());
    List<PackedRow> changed = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Row old = BasaltException.await(stored.get(i));
      List<Cell> cells =
          rows.get(i).cells().stream()
              .filter(
                  cell ->
                      cell.timestamp() != Cell.LATEST
                          || cell.type() != CellType.PUT
                          || !old.value(cell.family(), cell.qualifier())
                              .equals(Optional.of(cell.value())))
              .toList();
      if (!cells.isEmpty()) {
        changed.add(PackedRow.of(cells));
      }
    }
    return changed;
  }

  @Override
  public void close() throws IOException {
    try (sorter) {
      if (sql != null) {
        sql.close();
      }
    }
  }
}
