package basalt.sql.vector;

import basalt.sql.expr.Columns;
import basalt.sql.value.Value;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One row of a batch at a time, for work that goes by rows. */
public final class BatchRow implements Columns {
  private static final Batch NONE = Batch.of(0);

  private Batch batch = NONE;
  private @Nullable Value[] registers = new Value[0];
  private int row;

  public BatchRow in(Batch rows) {
    batch = rows;
    if (registers.length < rows.width()) {
      registers = new Value[rows.width()];
    }
    return this;
  }

  public BatchRow at(int position) {
    row = position;
    return this;
  }

  /** Lets go of the batch and its bytes. */
  public void clear() {
    batch = NONE;
    Arrays.fill(registers, null);
  }

  @Override
  public Value get(int index) {
    Value register = registers[index];
    if (register == null) {
      register = new Value();
      registers[index] = register;
    }
    return batch.column(index).get(row, register);
  }
}
