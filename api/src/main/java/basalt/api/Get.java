package basalt.api;

/** A read of one row. */
public record Get(Bytes row, Selection selection) {
  public Get {
    Cell.checkRow(row);
  }

  public static Get of(Bytes row) {
    return new Get(row, Selection.ALL);
  }
}
