package basalt.sql.exec;

import basalt.sql.expr.Columns;

/** A cursor that starts before the first row. One thread at a time. */
public interface Rows extends Columns, AutoCloseable {
  /** Moves on. Once it has returned false, it is not called again. */
  boolean next();

  /** Gives back memory early. Whatever is left goes when the {@link Execution} closes. */
  @Override
  void close();
}
