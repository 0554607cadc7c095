package basalt.sql.sequence;

import basalt.api.TableName;
import basalt.sql.catalog.Names;
import basalt.sql.exec.Execution;
import basalt.sql.expr.Environment;
import basalt.sql.expr.Evaluator;
import basalt.sql.expr.Expr;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;

/** NEXT VALUE FOR or CURRENT VALUE FOR. In a statement that has both, they are the same. */
public record SequenceValue(TableName sequence, boolean isNext) implements Expr {
  @Override
  public SqlType type() {
    return SqlType.BIGINT;
  }

  @Override
  public boolean changesByItself() {
    return true;
  }

  @Override
  public Evaluator compile(Environment environment) {
    StatementSequences draws =
        ((Execution) environment)
            .state(
                StatementSequences.class,
                StatementSequences.class,
                () -> {
                  throw new IllegalStateException(
                      "The statement has not said that it uses sequences.");
                });
    Value result = new Value();
    return row -> result.setLong(draws.value(sequence));
  }

  @Override
  public String toString() {
    return (isNext ? "NEXT" : "CURRENT") + " VALUE FOR " + Names.print(sequence);
  }
}
