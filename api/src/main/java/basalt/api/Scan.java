package basalt.api;

/**
 * A read of the rows in a range, in key order or against it.
 *
 * @param range the same keys in either direction: a reversed scan begins just below its end
 * @param limit the most rows to return
 */
public record Scan(KeyRange range, boolean reversed, Selection selection, int limit) {
  public static final Scan ALL = of(KeyRange.ALL);

  public static Scan of(KeyRange range) {
    return new Scan(range, false, Selection.ALL, Integer.MAX_VALUE);
  }

  public Scan withRange(KeyRange range) {
    return new Scan(range, reversed, selection, limit);
  }

  public Scan reverse() {
    return new Scan(range, !reversed, selection, limit);
  }

  public Scan select(Selection selection) {
    return new Scan(range, reversed, selection, limit);
  }

  public Scan withLimit(int limit) {
    return new Scan(range, reversed, selection, limit);
  }
}
