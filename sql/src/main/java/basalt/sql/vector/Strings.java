package basalt.sql.vector;

import basalt.sql.value.Value;
import java.util.List;

/** Byte strings that lie end to end. An empty one is NULL. */
public final class Strings implements Vector {
  final byte[] bytes;

  /** Where each starts, and then where the last ends. */
  final int[] bounds;

  Strings(byte[] bytes, int[] bounds) {
    this.bytes = bytes;
    this.bounds = bounds;
  }

  @Override
  public int size() {
    return bounds.length - 1;
  }

  @Override
  public Value get(int row, Value register) {
    return register.setBytes(bytes, bounds[row], bounds[row + 1] - bounds[row]);
  }

  int usedBytes() {
    return bounds[size()] - bounds[0];
  }

  @Override
  public Vector pick(int[] rows) {
    return new Picked(this, rows);
  }

  /** Copies the strings at these positions. */
  Strings copy(int[] rows) {
    int[] starts = new int[rows.length + 1];
    for (int i = 0; i < rows.length; i++) {
      starts[i + 1] = Math.addExact(starts[i], bounds[rows[i] + 1] - bounds[rows[i]]);
    }
    byte[] copied = new byte[starts[rows.length]];
    for (int i = 0; i < rows.length; i++) {
      System.arraycopy(bytes, bounds[rows[i]], copied, starts[i], starts[i + 1] - starts[i]);
    }
    return new Strings(copied, starts);
  }

  static Strings concat(List<Strings> parts) {
    byte[] bytes = new byte[parts.stream().mapToInt(Strings::usedBytes).reduce(0, Math::addExact)];
    int[] bounds = new int[parts.stream().mapToInt(Strings::size).sum() + 1];
    int row = 0;
    for (Strings part : parts) {
      int shift = bounds[row] - part.bounds[0];
      System.arraycopy(part.bytes, part.bounds[0], bytes, bounds[row], part.usedBytes());
      for (int i = 1; i < part.bounds.length; i++) {
        bounds[++row] = part.bounds[i] + shift;
      }
    }
    return new Strings(bytes, bounds);
  }

  @Override
  public Vector compact() {
    return usedBytes() == bytes.length ? this : concat(List.of(this));
  }

  @Override
  public long memoryBytes() {
    return bytes.length + (long) Integer.BYTES * bounds.length;
  }
}
