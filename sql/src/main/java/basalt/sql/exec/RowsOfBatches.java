package basalt.sql.exec;

import basalt.sql.value.Value;
import basalt.sql.vector.Batch;
import basalt.sql.vector.BatchRow;

/** The rows of batches, one at a time. */
public final class RowsOfBatches implements Rows {
  private final Batches batches;
  private final BatchRow row = new BatchRow();
  private int position;
  private int size;

  public RowsOfBatches(Batches batches) {
    this.batches = batches;
  }

  @Override
  public boolean next() {
    if (position == size) {
      // The wait for the next may be long, and this one is no longer counted.
      row.clear();
      Batch batch = batches.next();
      if (batch == null) {
        return false;
      }
      row.in(batch);
      position = 0;
      size = batch.size();
    }
    row.at(position++);
    return true;
  }

  @Override
  public Value get(int index) {
    return row.get(index);
  }

  @Override
  public void close() {
    batches.close();
  }
}
