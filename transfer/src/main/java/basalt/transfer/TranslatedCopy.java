package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.Cell;
import basalt.api.Database;
import basalt.api.ErrorCode;
import basalt.api.Get;
import basalt.api.KeyRange;
import basalt.api.Mutation;
import basalt.api.Row;
import basalt.api.RowScanner;
import basalt.api.Scan;
import basalt.api.Selection;
import basalt.api.Table;
import basalt.api.TableName;
import basalt.api.Write;
import basalt.api.WriteBuffer;
import basalt.api.filter.KeyOnlyFilter;
import basalt.api.schema.FamilySchema;
import basalt.api.schema.TableSchema;
import basalt.runtime.Clock;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Copies a table whose rows are stored in another form than the copy's, and verifies the copy. It
 * goes on where it was interrupted. Only what a read shows is copied, so no delete markers are.
 */
public final class TranslatedCopy {
  public static final String VERIFIED = "rows verified";

  /** Phoenix may still show such a cell, such as an old version. The copy does not. */
  private static final String EXPIRED = "cells past their TTL";

  private static final int ROWS_PER_BATCH = 512;
  private static final long BYTES_PER_BATCH = 4 << 20;

  private final Database source;
  private final TableSchema sourceSchema;
  private final Database target;
  private final TableName targetName;
  private final UnaryOperator<Row> translation;
  private final Progress progress;
  private final Map<Bytes, Integer> versions;
  private final RowComparison comparison;

  /**
   * Takes two tables that exist.
   *
   * @param sourceSchema has only the families that are to be read
   * @param translation gives a row as the copy is to have it, with its cells in order, or an empty
   *     one. Many threads call it.
   */
  public TranslatedCopy(
      Database source,
      TableSchema sourceSchema,
      Database target,
      TableName targetName,
      UnaryOperator<Row> translation,
      Progress progress) {
    this.source = source;
    this.sourceSchema = sourceSchema;
    this.target = target;
    this.targetName = targetName;
    this.translation = translation;
    this.progress = progress;
    comparison =
        new RowComparison(
            source.table(sourceSchema.name()), sourceSchema, target.table(targetName));
    versions =
        sourceSchema.families().stream()
            .collect(Collectors.toMap(FamilySchema::name, FamilySchema::versions));
  }

  /** Throws CONSTRAINT_VIOLATED if the copy then differs. The counts are of this run alone. */
  public Counts run(String sourceId) {
    PlaceKeeper keeper = new PlaceKeeper(target.admin(), targetName, startOf(sourceId), progress);
    CopyPasses passes =
        new CopyPasses(keeper, source.admin().splitKeys(sourceSchema.name()), progress);
    Counts counts = new Counts().add(Importer.ROWS, 0).add(Importer.CELLS, 0).add(VERIFIED, 0);
    passes.run(CopyPlace.Pass.CELLS, Importer.ROWS, this::copy, counts);
    passes.run(CopyPlace.Pass.VERIFY, VERIFIED, this::verify, counts);
    keeper.forget();
    // The two may order their rows differently, so only a count finds those that the source lacks.
    long copied = countCopiedRows();
    if (copied > counts.get(VERIFIED)) {
      throw ErrorCode.CONSTRAINT_VIOLATED.exception(
          "The tables differ. The source has %d rows, and the copy has %d.",
          counts.get(VERIFIED), copied);
    }
    return counts;
  }

  private CopyPlace startOf(String sourceId) {
    String job = sourceId + "/" + sourceSchema.name();
    Optional<CopyPlace> earlier =
        PlaceKeeper.placeIn(target.admin().table(targetName).schema())
            .filter(place -> place.job().equals(job));
    if (earlier.isEmpty()) {
      return new CopyPlace(job, 0, CopyPlace.Pass.CELLS, List.of(KeyRange.ALL));
    }
    progress.note("Going on where an earlier run stopped.");
    // The count of verified rows must be of them all.
    return earlier.get().pass() == CopyPlace.Pass.VERIFY
        ? earlier.get().with(CopyPlace.Pass.VERIFY, List.of(KeyRange.ALL))
        : earlier.get();
  }

  private RowScanner read(KeyRange keys) {
    Selection.Builder all = Selection.builder().versions(Integer.MAX_VALUE).cacheBlocks(false);
    sourceSchema.families().forEach(family -> all.family(family.name()));
    return source.table(sourceSchema.name()).scan(Scan.of(keys).select(all.build()));
  }

  /** A coprocessor of the source, such as Phoenix's, may show more versions than a family keeps. */
  private Row translate(Row stored) {
    List<Cell> kept = new ArrayList<>(stored.cells().size());
    int room = 0;
    for (Cell cell : stored.cells()) {
      Cell last = kept.isEmpty() ? null : kept.get(kept.size() - 1);
      if (last == null
          || !last.qualifier().equals(cell.qualifier())
          || !last.family().equals(cell.family())) {
        room = versions.getOrDefault(cell.family(), 1);
      }
      if (room-- > 0) {
        kept.add(cell);
      }
    }
    return translation.apply(new Row(stored.key(), kept));
  }

  private Counts copy(KeyRange keys, RowListener listener) {
    Counts counts = new Counts();
    try (RowScanner rows = read(keys);
        WriteBuffer buffer = target.table(targetName).buffer()) {
      Runnable flush = buffer::flush;
      for (Row stored : rows) {
        listener.startsRow(stored.key(), flush);
        List<Cell> cells = translate(stored).cells();
        if (!cells.isEmpty()) {
          buffer.add(new Write(List.of(Mutation.of(Mutation.Kind.PUT, cells)), List.of()));
          counts.add(Importer.ROWS, 1).add(Importer.CELLS, cells.size());
        }
        long now = Clock.SYSTEM.millis();
        cells.stream()
            .filter(cell -> comparison.expiresBy(cell, now))
            .forEach(cell -> counts.add(EXPIRED, 1));
      }
    }
    return counts;
  }

  private Counts verify(KeyRange keys, RowListener listener) {
    long verified = 0;
    List<Row> batch = new ArrayList<>();
    long batchBytes = 0;
    try (RowScanner rows = read(keys)) {
      for (Row stored : rows) {
        listener.startsRow(stored.key(), () -> {});
        Row row = translate(stored);
        if (!row.isEmpty()) {
          verified++;
          batch.add(row);
          batchBytes += row.heapBytes();
        }
        if (batch.size() == ROWS_PER_BATCH || batchBytes >= BYTES_PER_BATCH) {
          requireInCopy(batch);
          batch.clear();
          batchBytes = 0;
        }
      }
    }
    requireInCopy(batch);
    return new Counts().add(VERIFIED, verified);
  }

  private void requireInCopy(List<Row> rows) {
    Table copy = target.table(targetName);
    List<CompletableFuture<Row>> found =
        copy.getAll(rows.stream().map(row -> new Get(row.key(), TableCopy.EVERY_VERSION)).toList());
    for (int i = 0; i < rows.size(); i++) {
      List<Cell> copied = BasaltException.await(found.get(i)).cells();
      if (!copied.equals(rows.get(i).cells())) {
        requireSameUnlessExpired(rows.get(i).cells(), copied);
      }
    }
  }

  /** A cell may expire between the reads of the two tables. */
  private void requireSameUnlessExpired(List<Cell> expected, List<Cell> copied) {
    long now = Clock.SYSTEM.millis();
    Predicate<Cell> lasts = cell -> !comparison.expiresBy(cell, now);
    Iterator<Cell> left = expected.stream().filter(lasts).iterator();
    Iterator<Cell> right = copied.stream().filter(lasts).iterator();
    while (left.hasNext() || right.hasNext()) {
      Cell ofSource = left.hasNext() ? left.next() : null;
      Cell ofCopy = right.hasNext() ? right.next() : null;
      if (!Objects.equals(ofSource, ofCopy)) {
        throw ErrorCode.CONSTRAINT_VIOLATED.exception(
            "The tables differ. The source has %s, and the copy has %s.",
            describe(ofSource), describe(ofCopy));
      }
    }
  }

  private static String describe(@Nullable Cell cell) {
    return cell == null ? "no more in that row" : RowComparison.describe(cell);
  }

  private long countCopiedRows() {
    Selection keys =
        Selection.builder().filter(new KeyOnlyFilter(false)).cacheBlocks(false).build();
    try (RowScanner rows = target.table(targetName).scan(Scan.ALL.select(keys))) {
      return rows.stream().count();
    }
  }
}
