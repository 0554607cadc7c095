package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.KeyRange;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.TimeRange;
import basalt.api.admin.Admin;
import basalt.api.schema.SqlOption;
import basalt.api.schema.TableSchema;
import basalt.sql.catalog.Relation;
import basalt.sql.catalog.SqlCatalog;
import basalt.transfer.typed.CellCheck;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

/**
 * Copies a table from a live HBase, or another Basalt: its schema, and the versions and delete
 * markers of a time range. Each keeps its timestamp and TTL, so a copy can be repeated, and a later
 * range catches up. It works on several of the source's regions at once, and goes on where the same
 * copy was interrupted.
 */
public final class TableCopy {
  public static final String MARKERS = "delete markers written";
  public static final String VERIFIED = "cells verified";

  static final Selection EVERY_VERSION =
      Selection.builder().versions(Integer.MAX_VALUE).cacheBlocks(false).build();

  /** Covers writes in flight and clocks that differ. Copying a cell again does no harm. */
  private static final Duration OVERLAP = Duration.ofMinutes(5);

  private final Database source;
  private final TableName sourceName;
  private final Database target;
  private final TableName targetName;
  private final Progress progress;

  public TableCopy(
      Database source,
      TableName sourceName,
      Database target,
      TableName targetName,
      Progress progress) {
    this.source = source;
    this.sourceName = sourceName;
    this.target = target;
    this.targetName = targetName;
    this.progress = progress;
  }

  /**
   * Copies, tells from which time to catch up, and if asked then verifies. The counts are of this
   * run alone.
   *
   * @param sourceId tells the source from others that have a table of this name
   */
  public Counts run(String sourceId, TimeRange range, boolean verifies) {
    TableSchema schema = source.admin().table(sourceName).schema();
    List<Bytes> splitKeys = source.admin().splitKeys(sourceName);
    createUnlessThere(target.admin(), targetName, schema, splitKeys, progress);
    CopyPlace start = startOf(sourceId, schema, range);
    PlaceKeeper keeper = new PlaceKeeper(target.admin(), targetName, start, progress);
    CopyPasses passes = new CopyPasses(keeper, splitKeys, progress);
    RowCopy copy = new RowCopy(source.table(sourceName), schema, target.table(targetName));
    Counts counts = new Counts().add(Importer.ROWS, 0).add(Importer.CELLS, 0).add(MARKERS, 0);
    passes.run(
        CopyPlace.Pass.CELLS,
        Importer.ROWS,
        (keys, listener) -> copy.copyCells(keys, range, listener),
        counts);
    if (range.from() > 0) {
      passes.run(
          CopyPlace.Pass.OLD_DELETES,
          "rows searched for deletes",
          (keys, listener) -> copy.copyDeletesBefore(keys, range.from(), listener),
          counts);
    }
    progress.note(
        "To catch up with later writes, run this again with --since "
            + start.catchUpMillis()
            + ".");
    if (verifies) {
      passes.run(
          CopyPlace.Pass.VERIFY,
          "rows verified",
          new RowComparison(source.table(sourceName), schema, target.table(targetName))::verify,
          counts.add(VERIFIED, 0));
    }
    keeper.forget();
    return counts;
  }

  /** Copies all, and leaves its place in the table, so that the same copy is not made again. */
  Counts copyOnce(String sourceId) {
    TableSchema schema = source.admin().table(sourceName).schema();
    List<Bytes> splitKeys = source.admin().splitKeys(sourceName);
    createUnlessThere(target.admin(), targetName, schema, splitKeys, progress);
    CopyPlace start = startOf(sourceId, schema, TimeRange.ALL);
    PlaceKeeper.note(target.admin(), targetName, start);
    RowCopy copy = new RowCopy(source.table(sourceName), schema, target.table(targetName));
    return runOnce(
        start,
        CopyPlace.Pass.CELLS,
        Importer.ROWS,
        (keys, listener) -> copy.copyCells(keys, TimeRange.ALL, listener));
  }

  /** The same for a comparison, which throws CONSTRAINT_VIOLATED to have the next start over. */
  Counts verifyOnce(String sourceId, BiFunction<KeyRange, RowListener, Counts> verify) {
    String job = jobOf(sourceId, TimeRange.ALL);
    return runOnce(
        placeOf(job).orElse(new CopyPlace(job, 0, CopyPlace.Pass.CELLS, List.of())),
        CopyPlace.Pass.VERIFY,
        "rows verified",
        verify);
  }

  private Counts runOnce(
      CopyPlace start,
      CopyPlace.Pass pass,
      String rowsLabel,
      BiFunction<KeyRange, RowListener, Counts> work) {
    PlaceKeeper keeper = new PlaceKeeper(target.admin(), targetName, start, progress);
    Counts counts = new Counts();
    new CopyPasses(keeper, source.admin().splitKeys(sourceName), progress)
        .run(pass, rowsLabel, work, counts);
    keeper.save();
    return counts;
  }

  /** Whether the copy has the place that {@link #copyOnce} leaves. */
  boolean isFrom(String sourceId) {
    return placeOf(jobOf(sourceId, TimeRange.ALL)).isPresent();
  }

  private String jobOf(String sourceId, TimeRange range) {
    return sourceId + "/" + sourceName + "/" + range.from() + "/" + range.to();
  }

  private Optional<CopyPlace> placeOf(String job) {
    return PlaceKeeper.placeIn(target.admin().table(targetName).schema())
        .filter(place -> place.job().equals(job));
  }

  private CopyPlace startOf(String sourceId, TableSchema schema, TimeRange range) {
    String job = jobOf(sourceId, range);
    // Truncating a table leaves its options.
    Optional<CopyPlace> earlier = placeOf(job).filter(place -> targetHasRows());
    if (earlier.isPresent()) {
      progress.note(
          "Going on where an earlier run stopped. The rows that it copied are not read again.");
      return earlier.get();
    }
    checkFitsSql(schema, range);
    long catchUpMillis =
        Math.max(0, Math.min(range.to(), System.currentTimeMillis() - OVERLAP.toMillis()));
    return new CopyPlace(job, catchUpMillis, CopyPlace.Pass.CELLS, List.of(KeyRange.ALL));
  }

  boolean targetHasRows() {
    return hasRows(target.table(targetName));
  }

  static boolean hasRows(Table table) {
    try (RowScanner parts = table.scanInParts(Scan.ALL.withLimit(1))) {
      return parts.iterator().hasNext();
    }
  }

  /** Reads the source once before anything is written, if the copy has types that it lacks. */
  private void checkFitsSql(TableSchema schema, TimeRange range) {
    Optional<Relation> table =
        new SqlCatalog(target.admin())
            .find(targetName)
            .filter(relation -> !SqlOption.of(relation.schema()).equals(SqlOption.of(schema)));
    Optional<CellCheck> check = CellCheck.of(table);
    if (check.isPresent()) {
      Selection newest = Selection.builder().timeRange(range).cacheBlocks(false).build();
      try (RowScanner parts = source.table(sourceName).scanInParts(Scan.ALL.select(newest))) {
        cells(parts).forEachRemaining(check.get()::require);
      }
      check.get().finish();
    }
  }

  /** Creates the copy of a table. */
  static void createUnlessThere(
      Admin admin,
      TableName targetName,
      TableSchema schema,
      List<Bytes> splitKeys,
      Progress progress) {
    if (admin.findTable(targetName).isPresent()) {
      return;
    }
    admin.ensureNamespace(targetName.namespace());
    try {
      admin.createTable(
          new TableSchema(targetName, schema.families(), schema.options()), splitKeys);
    } catch (BasaltException e) {
      throw new BasaltException(
          e.code(),
          e.getMessage()
              + " Create "
              + targetName
              + " with the options you want, then run this again.",
          e);
    }
    progress.note("Created table " + targetName + ".");
  }

  static Iterator<Cell> cells(RowScanner rows) {
    return rows.stream().flatMap(row -> row.cells().stream()).iterator();
  }
}
