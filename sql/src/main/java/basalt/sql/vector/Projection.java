package basalt.sql.vector;

import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import java.util.ArrayList;
import java.util.List;

/** Makes a batch of expressions of another's rows. One thread at a time. */
public final class Projection {
  /** Says that so many results take too much memory, and fewer rows must be given at once. */
  public static final class TooLarge extends RuntimeException {

    TooLarge() {
      super(null, null, false, false);
    }
  }

  /** About the most that a batch of results may take. */
  private static final int MAX_BYTES = 4 << 20;

  private final List<Computation> computed = new ArrayList<>();

  /** Of each output among what is computed, and after those the input's columns. */
  private final int[] positions;

  public Projection(List<Expr> outputs, Environment environment) {

    int count = (int) outputs.stream().filter(output -> !(output instanceof Expr.Column)).count();
    Computations computations = new Computations(environment, MAX_BYTES / Math.max(2, count));
    positions = new int[outputs.size()];
    for (int i = 0; i < positions.length; i++) {
      if (outputs.get(i) instanceof Expr.Column column) {
        positions[i] = count + column.index();
      } else {
        positions[i] = computed.size();
        computed.add(computations.of(outputs.get(i)));
      }
    }
  }

  /** Returns how many rows it should be given at most, if no input has more bytes in a row. */
  public int maxRows(long valueBytes) {
    return (int)
        Math.max(1, MAX_BYTES / Math.max(Long.BYTES, valueBytes) / Math.max(1, positions.length));
  }

  /** Takes one row or more. For more, it may throw {@link TooLarge}. */
  public Batch apply(Batch rows) {
    return Batch.of(rows.size(), computed.size(), i -> computed.get(i).apply(rows))
        .beside(rows)
        .columns(positions);
  }

  /** Returns how many rows to try after so many were too large. */
  public static int fewerThan(int rows) {
    return Math.max(1, rows / 4);
  }
}
