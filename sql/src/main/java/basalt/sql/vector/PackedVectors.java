package basalt.sql.vector;

import basalt.sql.value.Decimals;
import basalt.sql.value.Packer;
import basalt.sql.value.Unpacker;
import basalt.sql.value.Value;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Vectors as bytes, between a region and a statement. */
final class PackedVectors {
  private enum Tag {
    NUMBERS,
    STRINGS,
    PICKED,
    MIXED
  }

  private PackedVectors() {}

  static void pack(Vector vector, Packer out) {
    if (vector instanceof Numbers numbers) {
      out.choice(Tag.NUMBERS).choice(numbers.kind).count(numbers.scale).flag(numbers.nulls != null);
      for (long value : numbers.values) {
        out.fixed(value, Long.BYTES);
      }
      for (int i = 0; numbers.nulls != null && i < numbers.nulls.length; i++) {
        out.flag(numbers.nulls[i]);
      }
    } else if (vector instanceof Strings strings) {
      packStrings(strings, out.choice(Tag.STRINGS));
    } else if (vector instanceof Picked picked) {
      packStrings(picked.source, out.choice(Tag.PICKED).count(picked.source.size()));
      for (int row : picked.rows) {
        out.count(row);
      }
    } else {
      out.choice(Tag.MIXED);
      Value register = new Value();
      for (int row = 0; row < vector.size(); row++) {
        out.value(vector.get(row, register));
      }
    }
  }

  private static void packStrings(Strings strings, Packer out) {
    for (int row = 0; row < strings.size(); row++) {
      out.count(strings.bounds[row + 1] - strings.bounds[row]);
    }
    out.raw(strings.bytes, strings.bounds[0], strings.usedBytes());
  }

  /** Its strings share the bytes. */
  static Vector unpack(Unpacker in, int size) {
    if (size > in.remaining()) {
      throw Unpacker.malformed();
    }
    return switch (in.choice(Tag.class)) {
      case NUMBERS -> unpackNumbers(in, size);
      case STRINGS -> unpackStrings(in, size);
      case PICKED -> {
        Strings source = unpackStrings(in, in.below(in.remaining()));
        int[] rows = new int[size];
        Arrays.setAll(rows, row -> in.below(source.size()));
        yield new Picked(source, rows);
      }
      case MIXED -> {
        Value[] values = new Value[size];
        Arrays.setAll(values, row -> in.value().copy());
        yield new Mixed(values);
      }
    };
  }

  private static Numbers unpackNumbers(Unpacker in, int size) {
    Value.Kind kind = in.choice(Value.Kind.class);
    int scale = in.below(kind == Value.Kind.EXACT ? Decimals.LONG_DIGITS + 1 : 1);
    boolean[] nulls = in.flag() ? new boolean[size] : null;
    if (kind == Value.Kind.BIG || kind == Value.Kind.BYTES || size > in.remaining() / Long.BYTES) {
      throw Unpacker.malformed();
    }
    long[] values = new long[size];
    ByteBuffer.wrap(in.array(), in.skip(Long.BYTES * size), Long.BYTES * size)
        .asLongBuffer()
        .get(values);
    for (int i = 0; nulls != null && i < size; i++) {
      nulls[i] = in.flag();
    }
    return new Numbers(kind, scale, values, nulls);
  }

  private static Strings unpackStrings(Unpacker in, int size) {
    int[] bounds = new int[size + 1];
    for (int row = 0; row < size; row++) {
      bounds[row + 1] = bounds[row] + in.below(in.remaining() - bounds[row]);
    }
    int start = in.skip(bounds[size]);
    Arrays.setAll(bounds, row -> start + bounds[row]);
    return new Strings(in.array(), bounds);
  }
}
