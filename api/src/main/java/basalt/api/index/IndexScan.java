package basalt.api.index;

import basalt.api.Bytes;
import basalt.api.Selection;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A read of a table's rows in the order of an index.
 *
 * @param equal the values of the index's first parts, where null is a missing value
 * @param lower bounds the value of the next part from below, whichever way that part sorts
 * @param upper bounds it from above; with either bound, rows that lack the value do not match
 * @param selection the cells to return of each row; a row with none of them is left out
 */
public record IndexScan(
    String index,
    List<@Nullable Bytes> equal,
    @Nullable Bound lower,
    @Nullable Bound upper,
    boolean reversed,
    Selection selection,
    int limit) {
  /** Asks for the whole rows whose first parts have these values, where null is a missing one. */
  public static IndexScan of(String index, @Nullable Bytes... equal) {
    return new IndexScan(
        index,
        Arrays.<@Nullable Bytes>asList(equal.clone()),
        null,
        null,
        false,
        Selection.ALL,
        Integer.MAX_VALUE);
  }

  public IndexScan between(@Nullable Bound lower, @Nullable Bound upper) {
    return new IndexScan(index, equal, lower, upper, reversed, selection, limit);
  }

  public IndexScan reverse() {
    return new IndexScan(index, equal, lower, upper, !reversed, selection, limit);
  }

  public IndexScan select(Selection selection) {
    return new IndexScan(index, equal, lower, upper, reversed, selection, limit);
  }

  public IndexScan withLimit(int limit) {
    return new IndexScan(index, equal, lower, upper, reversed, selection, limit);
  }

  /** One end of a range of values. */
  public record Bound(Bytes value, boolean inclusive) {}
}
