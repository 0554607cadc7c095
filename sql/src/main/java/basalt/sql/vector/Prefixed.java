package basalt.sql.vector;

import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.util.Arrays;

/**
 * Sorted strings in little memory: each but the first of a block leaves out what it shares with the
 * last.
 */
final class Prefixed implements Vector {
  private static final int BLOCK_ROWS = 32;

  private final int size;
  private final byte[] bytes;
  private final int[] blockStarts;

  Prefixed(Vector strings) {
    size = strings.size();
    blockStarts = new int[(size + BLOCK_ROWS - 1) / BLOCK_ROWS];
    Packer out = new Packer();
    Value last = new Value();
    Value register = new Value();
    for (int row = 0; row < size; row++) {
      Value value = strings.get(row, register);
      int shared = 0;
      if (row % BLOCK_ROWS == 0) {
        blockStarts[row / BLOCK_ROWS] = out.size();
      } else {
        int most = Math.min(last.length, value.length);
        while (shared < most
            && last.bytes[last.offset + shared] == value.bytes[value.offset + shared]) {
          shared++;
        }
      }
      out.count(shared)
          .count(value.length - shared)
          .raw(value.bytes, value.offset + shared, value.length - shared);
      last.set(value);
    }
    bytes = out.toArray();
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Value get(int row, Value register) {
    int start = blockStarts[row / BLOCK_ROWS];
    Unpacker in = new Unpacker().pointAt(bytes, start, bytes.length - start);
    Packer string = new Packer();
    for (int i = 0; i <= row % BLOCK_ROWS; i++) {
      readNext(in, string);
    }
    return register.setBytes(string.array(), 0, string.size());
  }

  private void readNext(Unpacker in, Packer string) {
    string.cutTo(in.count());
    int length = in.count();
    string.raw(bytes, in.skip(length), length);
  }

  @Override
  public Vector expanded() {
    Unpacker in = new Unpacker(bytes);
    Packer string = new Packer();
    Packer all = new Packer(2 * bytes.length);
    int[] bounds = new int[size + 1];
    for (int row = 0; row < size; row++) {
      readNext(in, string);
      bounds[row + 1] = all.raw(string.array(), 0, string.size()).size();
    }
    return new Strings(all.array(), bounds);
  }

  @Override
  public Vector pick(int[] rows) {
    if (rows.length * BLOCK_ROWS / 2 > size) {
      return expanded().pick(rows);
    }
    VectorBuilder picked = new VectorBuilder();
    Arrays.stream(rows).forEach(row -> picked.add(get(row, new Value())));
    return picked.build();
  }

  @Override
  public long memoryBytes() {
    return bytes.length + (long) Integer.BYTES * blockStarts.length;
  }
}
