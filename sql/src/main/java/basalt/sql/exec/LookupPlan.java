package basalt.sql.exec;

import basalt.sql.expr.Columns;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.spill.KeyedRecords;
import basalt.sql.value.Packer;
import basalt.sql.value.Value;
import java.util.List;
import java.util.function.Consumer;

/**
 * The rows whose keys equal values of an enclosing query. The input is read once for the whole
 * statement, so that a correlated subquery costs what a join would.
 */
public record LookupPlan(Plan input, List<Expr> keys, List<Expr> sought) implements Plan {
  @Override
  public int width() {
    return input.width();
  }

  static KeyedRecords collect(
      Plan input, List<Expr> keys, Execution execution, Consumer<Columns> withNullKey) {
    KeyedRecords records = new KeyedRecords(execution.workspace());
    Evaluator[] evaluators = Evaluator.compile(keys, execution);
    Packer key = new Packer();
    Packer payload = new Packer();
    try (Rows rows = input.open(execution)) {
      while (rows.next()) {
        execution.tick();
        if (Evaluator.appendKey(evaluators, rows, key.clear())) {
          records.add(key, PackedColumns.pack(rows, input.width(), payload.clear()));
        } else {
          withNullKey.accept(rows);
        }
      }
    }
    records.seal();
    return records;
  }

  @Override
  public Rows open(Execution execution) {
    KeyedRecords records =
        execution.state(this, KeyedRecords.class, () -> collect(input, keys, execution, row -> {}));
    Packer key = new Packer();
    Evaluator.appendKey(Evaluator.compile(sought, execution), Columns.NONE, key);
    PackedColumns row = new PackedColumns(width());
    return new Rows() {
      private int position = records.find(key);

      @Override
      public boolean next() {
        if (position < 0) {
          return false;
        }
        row.read(records.payload(position));
        position = records.findAfter(position, key);
        return true;
      }

      @Override
      public Value get(int index) {
        return row.get(index);
      }

      @Override
      public void close() {}
    };
  }

  @Override
  public void explain(Explanation explanation) {
    explanation.add(
        "READ ONCE" + (keys.isEmpty() ? "" : ", AND LOOK UP BY " + Expr.list(keys)), keys, input);
  }
}
