package basalt.sql;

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
  private final boolean hasEffects;
  private final Runnable onRow;
  private final Runnable onClose;
  private final Value[] values;
  private final Consumer<SqlFailure> onFailure;
  private boolean isClosed;

  Cursor(
      List<ResultColumn> columns,
      Rows rows,
      boolean hasEffects,
      Runnable onRow,
      Runnable onClose,
      Consumer<SqlFailure> onFailure) {
    this.onFailure = onFailure;
    this.columns = columns;
    this.rows = rows;
    this.hasEffects = hasEffects;
    this.onRow = onRow;
    this.onClose = onClose;
    this.values = new Value[columns.size()];
  }

  public List<ResultColumn> columns() {
    return columns;
  }

  /**
   * Whether each of its many rows uses up values of a sequence, so that reading far ahead wastes
   * them.
   */
  public boolean hasEffects() {
    return hasEffects;
  }

  /** Moves on. At the end, or if that fails, it closes. */
  public boolean next() {
    boolean hasRow = false;
    try {
      if (!isClosed && rows.next()) {
        onRow.run();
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

  /** Returns a cursor of up to so many of its next rows. Closing that leaves this one open. */
  Cursor part(long count) {
    Rows part =
        new Rows() {
          private long left = count;

          @Override
          public boolean next() {
            return left-- > 0 && Cursor.this.next();
          }

          @Override
          public Value get(int column) {
            return values[column];
          }

          @Override
          public void close() {}
        };
    return new Cursor(columns, part, false, () -> {}, () -> {}, failure -> {});
  }

  /** Returns a value, by its column's position from 0. It is valid until the next move. */
  public Value get(int column) {
    return values[column];
  }

  @Override
  public void close() {
    if (!isClosed) {
      isClosed = true;
      try {
        rows.close();
      } finally {
        onClose.run();
      }
    }
  }
}
