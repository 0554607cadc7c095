package basalt.sql;

import basalt.sql.exec.Execution;
import basalt.sql.exec.Rows;
import basalt.sql.value.ResultColumn;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import java.util.List;
import java.util.function.Consumer;

/** The rows of a query, which it starts before. One thread at a time. */
public final class Cursor implements Outcome, AutoCloseable {
  private final List<ResultColumn> columns;
  private final Rows rows;
  private final Execution execution;
  private final Value[] values;
  private final Consumer<SqlFailure> onFailure;
  private boolean isClosed;

  Cursor(
      List<ResultColumn> columns, Rows rows, Execution execution, Consumer<SqlFailure> onFailure) {
    this.onFailure = onFailure;
    this.columns = columns;
    this.rows = rows;
    this.execution = execution;
    this.values = new Value[columns.size()];
  }

  public List<ResultColumn> columns() {
    return columns;
  }

  /** Moves on. At the end, or if that fails, it closes. */
  public boolean next() {
    boolean hasRow = false;
    try {
      if (!isClosed && rows.next()) {
        execution.tick();
        for (int i = 0; i < values.length; i++) {
          values[i] = rows.get(i);
        }
        hasRow = true;
      }
      return hasRow;
    } catch (RuntimeException | StackOverflowError e) {
      SqlFailure failure = SqlFailure.from(e);
      onFailure.accept(failure);
      throw failure;
    } finally {
      if (!hasRow) {
        close();
      }
    }
  }

  /** Returns a value, by its column's position from 0. It is valid until the next move. */
  public Value get(int column) {
    return values[column];
  }

  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      try (execution) {
        rows.close();
      }
    }
  }
}
