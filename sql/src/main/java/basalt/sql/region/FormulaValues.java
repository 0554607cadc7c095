package basalt.sql.region;

import basalt.api.Bytes;
import basalt.api.index.FormulaCompiler;
import basalt.sql.catalog.Formula;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Computes formulas for the nodes. A row on which one fails is indexed as if it gave NULL. */
public final class FormulaValues implements FormulaCompiler {
  @Override
  public Compiled compile(Bytes stored) {
    Formula formula = Formula.unpack(stored);
    // An evaluator serves one thread. Under a region's lock, one is nearly always enough.
    AtomicReference<@Nullable Compiled> spare = new AtomicReference<>();
    return row -> {
      Compiled taken = spare.getAndSet(null);
      Compiled own = taken == null ? forOneThread(formula) : taken;
      Bytes value = own.valueIn(row);
      spare.set(own);
      return value;
    };
  }

  private static Compiled forOneThread(Formula formula) {
    StoredRow columns =
        new StoredRow(
            formula.columns(),
            new KeyLayout(formula.columns()),
            Expr.columnsOf(List.of(formula.value())));
    Evaluator evaluator = formula.value().compile(Environment.NONE);
    SqlType type = formula.asColumn("").type();
    return row -> {
      try {
        Value value = evaluator.evaluate(columns.pointAt(row));
        return value.isNull() ? null : StoredValues.encode(value, type);
      } catch (SqlFailure e) {
        return null;
      }
    };
  }
}
