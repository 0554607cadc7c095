package basalt.sql.sequence;

import basalt.api.TableName;
import basalt.sql.catalog.Names;
import basalt.sql.exec.Execution;
import basalt.sql.exec.ForwardingRows;
import basalt.sql.exec.Rows;
import basalt.sql.value.SqlError;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * The values that one statement takes from sequences: one from each for a row, when first asked.
 */
public final class StatementSequences {
  private final Sequences sequences;
  private final Set<TableName> advanced;
  private final Map<TableName, Long> current;
  private final Set<TableName> drawn = new HashSet<>();
  private final Set<TableName> drawnForRow = new HashSet<>();

  /**
   * Makes them known to an execution.
   *
   * @param advanced the sequences of which the statement takes a next value
   * @param current the last values that its session took
   */
  public static StatementSequences start(
      Execution execution,
      Sequences sequences,
      Set<TableName> advanced,
      Map<TableName, Long> current) {
    return execution.state(
        StatementSequences.class,
        StatementSequences.class,
        () -> new StatementSequences(sequences, advanced, current));
  }

  private StatementSequences(
      Sequences sequences, Set<TableName> advanced, Map<TableName, Long> current) {
    this.sequences = sequences;
    this.advanced = advanced;
    this.current = current;
  }

  /** Returns the rows, each with values of its own. */
  public Rows numbering(Rows rows) {
    return new ForwardingRows(rows) {
      @Override
      public boolean next() {
        drawnForRow.clear();
        return input.next();
      }
    };
  }

  long value(TableName name) {
    if (advanced.contains(name) && drawnForRow.add(name)) {
      current.put(name, sequences.next(name, drawn.add(name)));
    }
    Long value = current.get(name);
    if (drawn.add(name)) {
      sequences.get(name);
    }
    if (value == null) {
      throw SqlError.INVALID.exception(
          "Sequence %s has no current value until this connection has taken a next one.",
          Names.print(name));
    }
    return value;
  }
}
