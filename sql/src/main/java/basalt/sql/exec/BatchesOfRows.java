package basalt.sql.exec;

import basalt.sql.value.Value;
import basalt.sql.vector.Batch;
import basalt.sql.vector.VectorBuilder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Copies rows into batches. The first are small, since a LIMIT may need no more. */
public final class BatchesOfRows implements Batches {
  private static final int FIRST_ROWS = 64;
  private static final int MAX_BYTES = 128 << 10;

  private final Rows rows;
  private final int width;
  private int maxRows = FIRST_ROWS;
  private boolean hasEnded;

  public BatchesOfRows(Rows rows, int width) {
    this.rows = rows;
    this.width = width;
  }

  @Override
  public @Nullable Batch next() {
    VectorBuilder[] columns = new VectorBuilder[width];
    Arrays.setAll(columns, column -> new VectorBuilder());
    int count = 0;
    for (long bytes = 0; count < maxRows && bytes < MAX_BYTES && hasRow(); count++) {
      for (int column = 0; column < width; column++) {
        Value value = rows.get(column);
        columns[column].add(value);
        bytes += value.kind == Value.Kind.BYTES ? value.length : Long.BYTES;
      }
    }
    maxRows = Math.min(Batch.ROWS, 4 * maxRows);
    return count == 0 ? null : Batch.of(count, width, column -> columns[column].build());
  }

  private boolean hasRow() {
    hasEnded = hasEnded || !rows.next();
    return !hasEnded;
  }

  @Override
  public void close() {
    rows.close();
  }
}
