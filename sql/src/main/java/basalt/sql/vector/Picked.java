package basalt.sql.vector;

import basalt.sql.value.Value;
import java.util.Arrays;

/** Strings by their positions in a list, so that a filter or a join copies none of their bytes. */
final class Picked implements Vector {
  final Strings source;
  final int[] rows;

  Picked(Strings source, int[] rows) {
    this.source = source;
    this.rows = rows;
  }

  @Override
  public int size() {
    return rows.length;
  }

  @Override
  public Value get(int row, Value register) {
    return source.get(rows[row], register);
  }

  @Override
  public Vector pick(int[] positions) {
    return new Picked(source, Positions.pick(rows, positions));
  }

  /** Whether its strings repeat so often that work is better done once for each of the source's. */
  boolean repeats() {
    return source.size() <= rows.length / 2;
  }

  @Override
  public Vector compact() {
    if (source.size() < rows.length) {
      return new Picked((Strings) source.compact(), rows);
    }
    // Only those that are used are copied, and each just once, since they may be large.
    if (Positions.ascend(rows)) {
      return source.copy(rows);
    }
    int[] numbers =
        new KeyTable(1).addCodes(new long[][] {Arrays.stream(rows).asLongStream().toArray()});
    return new Picked(source.copy(Positions.pick(rows, Positions.ofFirsts(numbers, 0))), numbers);
  }

  @Override
  public long memoryBytes() {
    return source.memoryBytes() + (long) Integer.BYTES * rows.length;
  }
}
