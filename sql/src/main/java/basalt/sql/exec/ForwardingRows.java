package basalt.sql.exec;

import basalt.sql.value.Value;

/** Rows that are some of those of an input, unless a subclass says otherwise. */
public abstract class ForwardingRows implements Rows {
  protected final Rows input;

  protected ForwardingRows(Rows input) {
    this.input = input;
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
