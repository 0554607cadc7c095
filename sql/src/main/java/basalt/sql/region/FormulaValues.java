package basalt.sql.region;

import basalt.api.Bytes;
import basalt.api.index.FormulaCompiler;
import basalt.sql.catalog.Formula;
import basalt.sql.catalog.KeyLayout;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Expr;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.BitSet;
import java.util.List;

/** Computes formulas for the nodes. A row on which one fails is indexed as if it gave NULL. */
public final class FormulaValues implements FormulaCompiler {
  @Override
  public Compiled compile(Bytes stored) {
    Formula formula = Formula.unpack(stored);
    KeyLayout key = new KeyLayout(formula.columns());
    BitSet needed = Expr.columnsOf(List.of(formula.value()));
    SqlType type = formula.asColumn("").type();
    return row -> {
      try {
        Value value =
            formula
                .value()
                .compile(Environment.NONE)
                .evaluate(new StoredRow(formula.columns(), key, needed).pointAt(row));
        return value.isNull() ? null : StoredValues.encode(value, type);
      } catch (SqlFailure e) {
        return null;
      }
    };
  }
}
