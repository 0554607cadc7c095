package basalt.sql.sequence;

import basalt.api.TableName;
import basalt.sql.exec.Execution;
import basalt.sql.exec.ForwardingRows;
import basalt.sql.exec.Rows;
import basalt.sql.expr.Columns;
import basalt.sql.expr.Expr;
import basalt.sql.value.DataType;
import basalt.sql.value.Refusal;
import basalt.sql.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The values that one statement takes from sequences: from each once for a row, when first asked.
 */
public final class StatementSequences {
  private final Sequences sequences;
  private final String tenant;
  private final Map<TableName, Long> counts = new HashMap<>();
  private final Map<TableName, Long> current;
  private final Map<TableName, SequenceName> checked = new HashMap<>();
  private final Map<TableName, Long> ofRow = new HashMap<>();

  /**
   * Makes them known to an execution.
   *
   * @param advanced the sequences of which the statement takes next values, and how many it asks
   *     for
   * @param current the last values that its session took
   */
  public static StatementSequences start(
      Execution execution,
      Sequences sequences,
      String tenant,
      Map<TableName, List<Expr>> advanced,
      Map<TableName, Long> current) {
    StatementSequences started =
        execution.state(
            StatementSequences.class,
            StatementSequences.class,
            () -> new StatementSequences(sequences, tenant, current));
    advanced.forEach(
        (name, asked) ->
            asked.forEach(
                count -> started.counts.merge(name, countOf(count, execution), Math::max)));
    return started;
  }

  private static long countOf(Expr count, Execution execution) {
    Value value = count.compile(execution).evaluate(Columns.NONE);
    if (count.type().family() != DataType.Family.INTEGER || value.isNull() || value.number < 1) {
      throw Refusal.BAD_VALUE_COUNT.exception(
          "NEXT n VALUES takes a whole number from 1 on, not %s.", value);
    }
    return value.number;
  }

  private StatementSequences(Sequences sequences, String tenant, Map<TableName, Long> current) {
    this.sequences = sequences;
    this.tenant = tenant;
    this.current = current;
  }

  /** Returns the rows, each with values of its own. */
  public Rows numbering(Rows rows) {
    return new ForwardingRows(rows) {
      @Override
      public boolean next() {
        ofRow.clear();
        return input.next();
      }
    };
  }

  long value(TableName name) {
    return ofRow.computeIfAbsent(name, this::take);
  }

  private long take(TableName name) {
    boolean isFirst = !checked.containsKey(name);
    SequenceName sequence = checked.computeIfAbsent(name, any -> sequences.resolve(name, tenant));
    Long count = counts.get(name);
    if (count != null) {
      Sequences.Taken taken = sequences.next(sequence, count, isFirst);
      current.put(name, taken.last());
      return taken.first();
    }
    if (isFirst) {
      sequences.get(sequence);
    }
    Long value = current.get(name);
    if (value == null) {
      throw Refusal.NO_CURRENT_VALUE.exception(
          "Sequence %s has no current value until this connection has taken a next one.", sequence);
    }
    return value;
  }
}
