package basalt.transfer;

import basalt.api.BasaltException;
import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.api.KeyRange;
import basalt.api.TableName;
import basalt.api.admin.Admin;
import basalt.api.schema.Options;
import basalt.api.schema.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;

/** Keeps a {@link CopyPlace} in an option of the table that is written. Safe for many threads. */
final class PlaceKeeper {
  private static final String OPTION = "IMPORTING_HBASE";

  // Each note changes the catalog, so they come at a tenth of the time run so far, within these.
  private static final long SHORTEST_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long LONGEST_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final Admin admin;
  private final TableName table;
  private final Progress progress;
  private final long startNanos = System.nanoTime();
  private long savedNanos = startNanos;
  private boolean mayAlter = true;
  private CopyPlace saved;
  private CopyPlace.Pass pass;

  /** What is left of each piece, by the key at which the piece began. */
  private final NavigableMap<Bytes, KeyRange> left = new TreeMap<>();

  PlaceKeeper(Admin admin, TableName table, CopyPlace start, Progress progress) {
    this.admin = admin;
    this.table = table;
    this.progress = progress;
    saved = start;
    pass = start.pass();
    start.left().forEach(range -> left.put(range.start(), range));
  }

  static Optional<CopyPlace> placeIn(TableSchema schema) {
    return schema.options().text(OPTION).flatMap(CopyPlace::parse);
  }

  static void note(Admin admin, TableName table, CopyPlace place) {
    changeOptions(admin, table, options -> options.with(OPTION, place.toText()));
  }

  static void removeFrom(Admin admin, TableName table) {
    if (admin.table(table).schema().options().text(OPTION).isPresent()) {
      changeOptions(admin, table, options -> options.without(OPTION));
    }
  }

  /** Returns what a pass has left to do, cut at these keys, which must be in order. */
  synchronized List<KeyRange> begin(CopyPlace.Pass next, List<Bytes> splitKeys) {
    int order = next.compareTo(pass);
    if (order < 0) {
      return List.of();
    }
    List<KeyRange> pieces = new ArrayList<>();
    for (KeyRange range : order == 0 ? left.values() : List.of(KeyRange.ALL)) {
      Bytes start = range.start();
      for (Bytes key : splitKeys) {
        if (key.compareTo(start) > 0 && range.endsAfter(key)) {
          pieces.add(new KeyRange(start, key));
          start = key;
        }
      }
      pieces.add(new KeyRange(start, range.end()));
    }
    pass = next;
    left.clear();
    pieces.forEach(piece -> left.put(piece.start(), piece));
    return pieces;
  }

  /** Whether a job that last told how far it is at this time should do so again. */
  boolean isDue(long lastNanos) {
    long now = System.nanoTime();
    return now - lastNanos
        >= Math.max(SHORTEST_NANOS, Math.min(LONGEST_NANOS, (now - startNanos) / 10));
  }

  /** Takes word that the piece's rows before this one are done for good. */
  synchronized void reached(KeyRange piece, Bytes row) {
    left.put(piece.start(), new KeyRange(row, piece.end()));
    saveIfDue();
  }

  synchronized void finished(KeyRange piece) {
    left.remove(piece.start());
    saveIfDue();
  }

  private void saveIfDue() {
    if (isDue(savedNanos)) {
      save();
    }
  }

  synchronized void save() {
    CopyPlace place = saved.with(pass, List.copyOf(left.values()));
    if (!place.equals(saved)) {
      change(options -> options.with(OPTION, place.toText()));
      saved = place;
      savedNanos = System.nanoTime();
    }
  }

  /** Has the next copy start from the first row. */
  synchronized void forget() {
    if (admin.table(table).schema().options().text(OPTION).isPresent()) {
      change(options -> options.without(OPTION));
    }
  }

  private void change(UnaryOperator<Options> change) {
    if (!mayAlter) {
      return;
    }
    try {
      changeOptions(admin, table, change);
    } catch (BasaltException e) {
      if (e.code() != ErrorCode.ACCESS_DENIED) {
        throw e;
      }
      mayAlter = false;
      progress.note("This copy cannot note how far it has got. " + e.getMessage());
    }
  }

  static void changeOptions(Admin admin, TableName table, UnaryOperator<Options> change) {
    admin.alterTable(
        table, schema -> new TableSchema(table, schema.families(), change.apply(schema.options())));
  }
}
