package basalt.sql.vector;

import basalt.sql.value.KeyIndex;
import basalt.sql.value.Packer;
import basalt.sql.value.Value;

/** Strings of which few are different, in little memory: a byte says which each row has. */
final class Coded implements Vector {
  private static final int MAX_DISTINCT = 256;

  private final Strings distinct;
  private final byte[] codes;

  private Coded(Strings distinct, byte[] codes) {
    this.distinct = distinct;
    this.codes = codes;
  }

  /** Returns plain strings if too many are different. */
  static Vector of(Vector strings) {
    KeyIndex known = new KeyIndex();
    VectorBuilder distinct = new VectorBuilder();
    Packer key = new Packer();
    Value register = new Value();
    byte[] codes = new byte[strings.size()];
    for (int row = 0; row < codes.length; row++) {
      Value value = strings.get(row, register);
      int code = known.add(key.clear().raw(value.bytes, value.offset, value.length));
      if (code == MAX_DISTINCT) {
        return strings.compact();
      }
      if (code == distinct.size()) {
        distinct.add(value);
      }
      codes[row] = (byte) code;
    }
    return distinct.build().compact() instanceof Strings list
        ? new Coded(list, codes)
        : strings.compact();
  }

  @Override
  public int size() {
    return codes.length;
  }

  @Override
  public Value get(int row, Value register) {
    return distinct.get(codes[row] & 0xFF, register);
  }

  @Override
  public Vector expanded() {
    int[] positions = new int[codes.length];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = codes[i] & 0xFF;
    }
    return new Picked(distinct, positions);
  }

  @Override
  public Vector pick(int[] rows) {
    int[] positions = new int[rows.length];
    for (int i = 0; i < positions.length; i++) {
      positions[i] = codes[rows[i]] & 0xFF;
    }
    return new Picked(distinct, positions);
  }

  @Override
  public long memoryBytes() {
    return distinct.memoryBytes() + codes.length;
  }
}
