package basalt.acceptance.differential;

import static org.apache.hadoop.hbase.util.Bytes.toBytes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.CompareOperator;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Row;
import org.apache.hadoop.hbase.client.RowMutations;
import org.apache.hadoop.hbase.filter.BinaryComparator;
import org.apache.hadoop.hbase.filter.ValueFilter;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Draws writes, and applies them to the model. None has a result that a compaction could change.
 */
record Writes(Dice dice, Model model) {
  private static final byte[] COUNT = toBytes("count");
  private static final byte[] TEXT = toBytes("text");

  /** An action that the model has taken, and its result. */
  private record Action(Row request, Result expected) {}

  Step single() {
    Action action = action(dice.row());
    Row request = action.request;
    Step.Call call =
        table -> {
          if (request instanceof Put put) {
            table.put(put);
          } else if (request instanceof Delete delete) {
            table.delete(delete);
          } else if (request instanceof RowMutations mutations) {
            table.mutateRow(mutations);
          } else {
            return request instanceof Append append
                ? table.append(append)
                : table.increment((Increment) request);
          }
          return Result.EMPTY_RESULT;
        };
    return new Step(describe(request), call, action.expected, false);
  }

  /** HBase promises no order within a batch, so each action has its own row. */
  Step batch() {
    Set<byte[]> rows = new TreeSet<>(Bytes.BYTES_COMPARATOR);
    rows.addAll(dice.several(8, dice::row));
    List<Action> actions =
        rows.stream()
            .map(
                row ->
                    dice.oneIn(5)
                        ? new Action(new Get(row), model.get(new Get(row), cell -> true))
                        : action(row))
            .toList();
    List<Row> requests = actions.stream().map(Action::request).toList();
    Step.Call call =
        table -> {
          Object[] results = new Object[requests.size()];
          table.batch(requests, results);
          return List.of(results);
        };
    return new Step(
        "batch " + requests.stream().map(Writes::describe).toList(),
        call,
        actions.stream().map(Action::expected).toList(),
        false);
  }

  Step conditional() {
    byte[] row = dice.row();
    byte[] family = dice.family();
    byte[] qualifier = dice.qualifier();
    byte[] operand = dice.value();
    byte[] stored = model.newest(row, family, qualifier).map(CellUtil::cloneValue).orElse(null);
    CompareOperator operator = operand.length == 0 ? CompareOperator.EQUAL : dice.operator();
    CheckAndMutate.Builder condition = CheckAndMutate.newBuilder(row);
    boolean holds;
    if (dice.oneIn(3)) {
      condition.ifMatches(new ValueFilter(operator, new BinaryComparator(operand)));
      holds =
          !model
              .get(
                  new Get(row),
                  cell ->
                      Filters.holds(operator, Bytes.compareTo(CellUtil.cloneValue(cell), operand)))
              .isEmpty();
    } else {
      condition.ifMatches(family, qualifier, operator, operand);
      holds =
          stored == null
              ? operand.length == 0
              : Filters.holds(operator, Bytes.compareTo(operand, stored));
    }
    Mutation mutation = dice.oneIn(4) ? delete(row) : put(row);
    CheckAndMutate request =
        mutation instanceof Put put ? condition.build(put) : condition.build((Delete) mutation);
    if (holds) {
      model.apply(mutation);
    }
    String description =
        "if %s %s:%s %s '%s' then %s"
            .formatted(
                request.getFilter(),
                Bytes.toString(family),
                Bytes.toString(qualifier),
                operator,
                Bytes.toString(operand),
                describe(mutation));
    return new Step(description, table -> table.checkAndMutate(request).isSuccess(), holds, false);
  }

  private Action action(byte[] row) {
    switch (dice.below(12)) {
      case 0 -> {
        long amount = dice.below(9) - 3;
        return stamped(
            new Increment(row).addColumn(Model.STAMPED, COUNT, amount),
            COUNT,
            old -> toBytes(amount + (old.length == 0 ? 0 : Bytes.toLong(old))));
      }
      case 1 -> {
        byte[] suffix = toBytes(dice.letter());
        return stamped(
            new Append(row).addColumn(Model.STAMPED, TEXT, suffix),
            TEXT,
            old -> Bytes.add(old, suffix));
      }
      case 2 -> {
        List<Mutation> both =
            List.of(
                put(row),
                new Delete(row).addColumns(dice.family(), dice.qualifier(), dice.timestamp()));
        both.forEach(model::apply);
        try {
          return new Action(RowMutations.of(both), Result.EMPTY_RESULT);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      default -> {
        Mutation mutation = dice.oneIn(3) ? delete(row) : put(row);
        model.apply(mutation);
        return new Action(mutation, Result.EMPTY_RESULT);
      }
    }
  }

  private Action stamped(Mutation request, byte[] qualifier, UnaryOperator<byte[]> change) {
    byte[] old =
        model
            .newest(request.getRow(), Model.STAMPED, qualifier)
            .map(CellUtil::cloneValue)
            .orElse(new byte[0]);
    Cell cell =
        new KeyValue(request.getRow(), Model.STAMPED, qualifier, Model.NOW, change.apply(old));
    model.put(cell);
    return new Action(request, Result.create(List.of(cell)));
  }

  private Put put(byte[] row) {
    Put put = new Put(row);
    for (int wanted = 1 + dice.below(5); put.size() < wanted; ) {
      byte[] family = dice.family();
      byte[] qualifier = dice.qualifier();
      long timestamp = dice.timestamp();
      if (!put.has(family, qualifier)
          && !model.isMasked(new KeyValue(row, family, qualifier, timestamp, KeyValue.Type.Put))) {
        put.addColumn(family, qualifier, timestamp, dice.value());
      }
    }
    return put;
  }

  /** Single versions go only where no surplus version could take their place. */
  private Delete delete(byte[] row) {
    long timestamp = dice.timestamp();
    return switch (dice.below(10)) {
      case 0 -> new Delete(row, timestamp);
      case 1 -> new Delete(row).addFamily(dice.family(), timestamp);
      case 2, 3 -> new Delete(row).addFamilyVersion(Model.HISTORY, timestamp);
      case 4, 5 -> new Delete(row).addColumn(Model.HISTORY, dice.qualifier(), timestamp);
      case 6, 7 -> new Delete(row).addColumn(Model.HISTORY, dice.qualifier());
      default -> new Delete(row).addColumns(dice.family(), dice.qualifier(), timestamp);
    };
  }

  private static String describe(Row request) {
    String what = request.getClass().getSimpleName() + " " + Bytes.toStringBinary(request.getRow());
    return request instanceof Mutation mutation
        ? what + mutation.getFamilyCellMap().values()
        : what;
  }
}
