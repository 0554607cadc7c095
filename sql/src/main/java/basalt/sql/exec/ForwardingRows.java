package basalt.sql.exec;

import basalt.sql.value.Value;

/** Rows that are some of those of an input, unless a subclass says otherwise. */
public abstract class ForwardingRows implements Rows {
  protected final Rows input;

  protected ForwardingRows(Rows input) {
    this.input = input;
  }

  /** Looks for the first row at once, so that whatever is wrong with the way to it shows now. */
  public static Rows started(Rows rows) {
    boolean hasFirst;
    try {
      hasFirst = rows.next();
    } catch (RuntimeException | StackOverflowError e) {
      rows.close();
      throw e;
    }
    return new ForwardingRows(rows) {
      private boolean isAtFirst = true;

      @Override
      public boolean next() {
        boolean hasRow = isAtFirst ? hasFirst : input.next();
        isAtFirst = false;
        return hasRow;
      }
    };
  }

  @Override
  public Value get(int index) {
    return input.get(index);
  }

  @Override
  public void close() {
    input.close();
  }
}
