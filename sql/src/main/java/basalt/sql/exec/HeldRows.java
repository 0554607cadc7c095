package basalt.sql.exec;

import basalt.sql.expr.Columns;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.spill.KeyedRecords;
import basalt.sql.value.Packer;
import basalt.sql.value.SortKeys;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Rows that can be found in some {@link Way ways}, in memory or on the disk. They are sorted if a
 * way has a range, or they have spilled.
 */
final class HeldRows implements AutoCloseable {
  /**
   * No sort key starts with it, so a key with this after it is above that key and below the next.
   */
  private static final int PAST = 0xFF;

  /** The sort key of NULL is below it, and no other is. */
  private static final int NOT_NULL = 1;

  private final List<Way> ways;
  private final int width;
  private final Execution execution;
  private final boolean isSorted;

  /** Each payload is the number of a way, that of the row, and the row. */
  private final KeyedRecords records;

  private int size;

  /**
   * Reads all rows, and closes them. Those that no way can find are left out unless it keeps all.
   */
  HeldRows(Rows rows, int width, List<Way> ways, boolean keepsAll, Execution execution) {
    this.ways = ways;
    this.width = width;
    this.execution = execution;
    isSorted = ways.stream().anyMatch(Way::hasRange);
    records =
        isSorted
            ? KeyedRecords.sorted(execution.workspace())
            : new KeyedRecords(execution.workspace());
    List<Evaluator[]> keys =
        ways.stream().map(way -> Evaluator.compile(way.held(), execution)).toList();
    Evaluator[] ranged = Evaluator.compile(ways.stream().map(Way::ranged).toList(), execution);
    Packer key = new Packer();
    Packer payload = new Packer();
    try (rows) {
      for (; rows.next(); size++) {
        execution.tick();
        for (int way = 0; way < ranged.length; way++) {
          if (Evaluator.appendKey(keys.get(way), rows, key.clear().count(way))
              || (keepsAll && way == 0)) {
            if (ways.get(way).hasRange()) {
              SortKeys.append(ranged[way].evaluate(rows), key);
            }
            records.add(
                key, PackedColumns.pack(rows, width, payload.clear().count(way).count(size)));
          }
        }
      }
    }
    records.seal();
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** Whether it reads the disk in turn only if searches come in the order of {@link Way#order}. */
  boolean wantsOrder() {
    return records.hasSpilled() && ways.size() == 1;
  }

  @Override
  public void close() {
    records.close();
  }

  /** Walks the rows that any way finds for another row, each once. It is the one that it is at. */
  final class Search implements Columns {
    private final List<Evaluator[]> sought =
        ways.stream().map(way -> Evaluator.compile(way.sought(), execution)).toList();
    private final Evaluator[] lower = compileBounds(Way::lower);
    private final Evaluator[] upper = compileBounds(Way::upper);
    private final PackedColumns row = new PackedColumns(width);
    private final Packer key = new Packer();
    private final Packer end = new Packer();
    private final FoundRows found = new FoundRows();
    private Columns other = Columns.NONE;
    private int way;
    private int position = -1;
    private int number;

    private Evaluator[] compileBounds(Function<Way, Optional<Way.Bound>> bound) {
      return Evaluator.compile(
          ways.stream()
              .map(each -> bound.apply(each).map(Way.Bound::value).orElse(Expr.Constant.TRUE))
              .toList(),
          execution);
    }

    /** The other row must stay as it is while the search lasts. */
    void start(Columns otherRow) {
      other = otherRow;
      way = -1;
      position = -1;
      found.clear();
    }

    boolean next() {
      while (position >= 0 || way + 1 < ways.size()) {
        execution.tick();
        if (position < 0) {
          position = first(++way);
        } else {
          read(position);
          position = isSorted ? within(position + 1) : records.findAfter(position, key);
          if (ways.size() == 1 || found.add(number)) {
            return true;
          }
        }
      }
      return false;
    }

    private int first(int index) {
      if (!Evaluator.appendKey(sought.get(index), other, key.clear().count(index))) {
        return -1;
      }
      if (!isSorted) {
        return records.find(key);
      }
      Way current = ways.get(index);
      Value least = lower[index].evaluate(other);
      Value greatest = upper[index].evaluate(other);
      if (least.isNull() || greatest.isNull()) {
        return -1;
      }
      end.clear().raw(key.array(), 0, key.size());
      current.lower().ifPresent(any -> SortKeys.append(least, key));
      current.upper().ifPresent(any -> SortKeys.append(greatest, end));
      if (current.hasRange() && !current.lower().map(Way.Bound::isIncluded).orElse(false)) {
        key.octet(current.lower().isPresent() ? PAST : NOT_NULL);
      }
      if (current.upper().map(Way.Bound::isIncluded).orElse(true)) {
        end.octet(PAST);
      }
      return within(records.firstFrom(key));
    }

    private int within(int candidate) {
      return records.isBelow(candidate, end) ? candidate : -1;
    }

    /** Returns the way under which the row is stored there. */
    private int read(int at) {
      Unpacker payload = records.payload(at);
      int storedWay = payload.count();
      number = payload.count();
      row.read(payload);
      return storedWay;
    }

    /** After the last search, moves to the next of all the rows that it keeps. */
    boolean nextOfAll() {
      while (++position < records.size()) {
        execution.tick();
        if (read(position) == 0) {
          return true;
        }
      }
      return false;
    }

    void startAll() {
      position = -1;
    }

    /** Returns how many rows came before this one. */
    int number() {
      return number;
    }

    @Override
    public Value get(int index) {
      return row.get(index);
    }
  }
}
