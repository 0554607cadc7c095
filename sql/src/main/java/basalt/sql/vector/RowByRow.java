package basalt.sql.vector;

import basalt.sql.expr.Environment;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import java.util.BitSet;
import java.util.List;

/** Computes an expression that has no loop of its own, with its {@link Evaluator}. */
final class RowByRow implements Computation {

  private final Evaluator evaluator;
  private final Environment environment;
  private final long maxBytes;
  private final BatchRow row = new BatchRow();

  /** The one column on which the value depends, or -1. */
  private final int onlyColumn;

  RowByRow(Expr expression, Environment environment, long maxBytes) {
    this.maxBytes = maxBytes;
    this.environment = environment;
    evaluator = expression.compile(environment);
    BitSet columns = Expr.columnsOf(List.of(expression));
    onlyColumn =
        columns.cardinality() == 1 && !expression.isVolatile() ? columns.nextSetBit(0) : -1;
  }

  @Override
  public Vector apply(Batch rows) {
    row.in(rows);
    VectorBuilder results = new VectorBuilder();
    if (onlyColumn >= 0 && rows.column(onlyColumn) instanceof Picked picked && picked.repeats()) {
      int[] countAfter = new int[picked.source.size()];
      int[] positions = new int[rows.size()];
      for (int i = 0; i < positions.length; i++) {
        int entry = picked.rows[i];
        if (countAfter[entry] == 0) {
          countAfter[entry] = add(i, results);
        }
        positions[i] = countAfter[entry] - 1;
      }
      return results.build().pick(positions);
    }
    for (int i = 0; i < rows.size(); i++) {
      add(i, results);
    }
    return results.build();
  }

  private int add(int position, VectorBuilder results) {
    if (results.variableBytes() > maxBytes) {
      throw new Projection.TooLarge();
    }
    environment.tick();
    return results.add(evaluator.evaluate(row.at(position))).size();
  }
}
