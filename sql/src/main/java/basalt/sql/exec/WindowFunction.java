package basalt.sql.exec;

import basalt.sql.expr.Accumulator;
import basalt.sql.expr.Arithmetic;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.expr.Ordering;
import basalt.sql.expr.Typing;
import basalt.sql.spill.Records;
import basalt.sql.value.Packer;
import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Computes one window function for each row of a partition in turn. A frame only moves forward, so
 * an aggregate of it is that of two parts: a front, for which every suffix has been worked out, and
 * a back, which grows. That takes constant time a row, however wide the frame.
 */
final class WindowFunction {
  private final WindowCall over;
  private final WindowPartition partition;
  private final Execution execution;
  private final Evaluator[] arguments;
  private final PackedColumns other;
  private final Edge startEdge;
  private final Edge endEdge;
  private final Value result = new Value();
  private final Value back = new Value();
  private final Value scratch = new Value();
  private final Packer packed = new Packer();
  private final Unpacker reader = new Unpacker();

  /** The aggregates of the front's last row, its last two rows, and so on. */
  private Records suffixes;

  private int backStart;
  private int backEnd;

  WindowFunction(WindowCall over, WindowPartition partition, Execution execution) {
    this.over = over;
    this.partition = partition;
    this.execution = execution;
    this.arguments = Evaluator.compile(over.arguments(), execution);
    this.other = partition.newRegisters();
    this.suffixes = new Records(execution.workspace());
    this.startEdge = new Edge(over.frame().start(), false);
    this.endEdge = new Edge(over.frame().end(), true);
  }

  void reset() {
    suffixes.close();
    over.accumulator().reset(back);
    backStart = 0;
    backEnd = 0;
    startEdge.position = 0;
    endEdge.position = 0;
  }

  Value compute() {
    int size = partition.size();
    int start = startEdge.advance();
    int end = Math.max(start, endEdge.advance());
    return switch (over.kind()) {
      case ROW_NUMBER -> result.setLong(partition.position + 1L);
      case RANK -> result.setLong(partition.peersStart + 1L);
      case DENSE_RANK -> result.setLong(partition.peerGroups);
      case PERCENT_RANK -> result.setReal(partition.peersStart / Math.max(1.0, size - 1));
      case CUME_DIST -> result.setReal(partition.peersEnd / (double) size);
      case NTILE -> tile(count(0, 1));
      case LAG -> neighbour(partition.position - count(1, 0));
      case LEAD -> neighbour(partition.position + count(1, 0));
      case FIRST_VALUE -> start < end ? valueAt(start) : Value.NULL;
      case LAST_VALUE -> start < end ? valueAt(end - 1) : Value.NULL;
      case NTH_VALUE ->
          count(1, 1) <= end - start ? valueAt(start + (int) count(1, 1) - 1) : Value.NULL;
      case AGGREGATE -> aggregate(start, end);
    };
  }

  private long count(int argument, int least) {
    Value count = arguments[argument].evaluate(partition.row());
    if (count.isNull() || count.number < least) {
      throw SqlError.BAD_VALUE.exception(
          "%s takes a number of %d or more, not %s.", over.kind(), least, count);
    }
    return Math.min(count.number, Integer.MAX_VALUE);
  }

  /** The first tiles are the larger ones. */
  private Value tile(long tiles) {
    long small = partition.size() / tiles;
    long largeTiles = partition.size() % tiles;
    long past = partition.position - largeTiles * (small + 1);
    return result.setLong(
        1 + (past < 0 ? partition.position / (small + 1) : largeTiles + past / small));
  }

  private Value neighbour(long index) {
    return index >= 0 && index < partition.size()
        ? valueAt((int) index)
        : arguments[2].evaluate(partition.row());
  }

  private Value valueAt(int index) {
    return arguments[0].evaluate(partition.read(index, other));
  }

  private Value aggregate(int start, int end) {
    Accumulator accumulator = over.accumulator();
    if (start > backStart) {
      suffixes.close();
      suffixes = new Records(execution.workspace());
      accumulator.reset(scratch);
      for (int index = end - 1; index >= start; index--) {
        accumulator.add(scratch, valueAt(index));
        suffixes.add(packed.clear().value(scratch));
      }
      backStart = end;
      backEnd = end;
      accumulator.reset(back);
    }
    for (; backEnd < end; backEnd++) {
      accumulator.add(back, valueAt(backEnd));
    }
    result.set(back);
    if (start < backStart) {
      accumulator
          .combiner()
          .add(result, suffixes.get(backStart - 1 - start, reader).value(scratch));
    }
    return result;
  }

  /** The first row of the frame, or the first after it. */
  private final class Edge {
    private final Value distance;
    private final boolean isEnd;
    private final @Nullable BiConsumer<Columns, Packer> target;
    int position;

    Edge(Value distance, boolean isEnd) {
      this.distance = distance;
      this.isEnd = isEnd;
      if (over.frame().countsRows() || distance.isNull() || distance.toDouble() == 0) {
        target = null;
      } else {
        Ordering term = over.window().order().get(0);
        Expr moved =
            Typing.compute(
                term.descending() ? Arithmetic.SUBTRACT : Arithmetic.ADD,
                term.key(),
                new Expr.Constant(distance, SqlType.DECIMAL));
        target = Ordering.compile(Ordering.map(List.of(term), key -> moved), execution);
      }
    }

    int advance() {
      if (distance.isNull()) {
        return isEnd ? partition.size() : 0;
      }
      if (over.frame().countsRows()) {
        long index = partition.position + distance.number + (isEnd ? 1 : 0);
        return (int) Math.max(0, Math.min(partition.size(), index));
      }
      if (target == null) {
        return isEnd ? partition.peersEnd : partition.peersStart;
      }
      target.accept(partition.row(), packed.clear());
      position = partition.firstFrom(position, packed, isEnd);
      return position;
    }
  }
}
