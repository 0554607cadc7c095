package basalt.sql.vector;

import basalt.sql.value.Decimals;
import basalt.sql.value.Packer;
import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies values into the simplest vector that holds them all. */
public final class VectorBuilder {
  private static final long[] NO_NUMBERS = new long[0];

  private Value.Kind kind = Value.Kind.NULL;
  private int scale;
  private int size;
  private long[] numbers = NO_NUMBERS;
  private boolean @Nullable [] nulls;
  private int[] bounds = Positions.NONE;
  private Packer strings = new Packer(0);
  private @Nullable List<Value> mixed;
  private long mixedBytes;

  public int size() {
    return size;
  }

  /** Returns about what its values take, apart from those of a fixed size. */
  public long variableBytes() {
    return strings.size() + mixedBytes;
  }

  public VectorBuilder add(Value value) {
    if (value.kind == kind && kind == Value.Kind.BYTES) {
      addString(value);
    } else if (value.kind == kind
        && value.scale == scale
        && (kind == Value.Kind.EXACT || kind == Value.Kind.MOMENT)) {
      addNumber(value.number);
    } else if (mixed != null || !addUnlike(value)) {
      addMixed(value);
    }
    return this;
  }

  private void addString(Value value) {
    if (size + 2 > bounds.length) {
      bounds = Arrays.copyOf(bounds, 2 * size + 16);
    }
    bounds[++size] = strings.raw(value.bytes, value.offset, value.length).size();
  }

  private void addNumber(long number) {
    if (size == numbers.length) {
      numbers = Arrays.copyOf(numbers, Math.max(16, 2 * size));
      nulls = nulls == null ? null : Arrays.copyOf(nulls, numbers.length);
    }
    numbers[size++] = number;
  }

  /** Returns false if the value has no form in common with the others. */
  private boolean addUnlike(Value value) {
    if (value.isNull()) {
      addNull();
      return true;
    }
    if ((kind != Value.Kind.NULL && kind != value.kind)
        || value.kind == Value.Kind.BIG
        || (value.kind == Value.Kind.MOMENT && value.scale != 0)) {
      return false;
    }
    kind = value.kind;
    switch (kind) {
      case BYTES -> addString(value);
      case REAL -> addNumber(Double.doubleToLongBits(value.real));
      case EXACT -> {
        return addExact(value);
      }
      default -> addNumber(value.number);
    }
    return true;
  }

  private void addNull() {
    if (kind == Value.Kind.BYTES) {
      addString(Value.NULL);
      return;
    }
    addNumber(0);
    nulls = nulls == null ? new boolean[numbers.length] : nulls;
    nulls[size - 1] = true;
  }

  private boolean addExact(Value value) {
    if (value.scale > scale) {
      Numbers scaled = new Numbers(kind, scale, numbers, null).withScale(value.scale);
      if (scaled == null) {
        return false;
      }
      numbers = scaled.values;
      scale = value.scale;
    }
    long factor = Decimals.powerOfTen(scale - value.scale);
    boolean fits = factor == 1 || Numbers.productFits(Numbers.magnitude(value.number), factor);
    if (fits) {
      addNumber(value.number * factor);
    }
    return fits;
  }

  private void addMixed(Value value) {
    if (mixed == null) {
      Vector earlier = build();
      mixed = new ArrayList<>();
      for (int row = 0; row < size; row++) {
        mixed.add(earlier.get(row, new Value()));
      }
      kind = Value.Kind.BIG;
    }
    mixed.add(value.copy());
    mixedBytes += Mixed.VALUE_BYTES + (value.kind == Value.Kind.BYTES ? value.length : 0);
    size++;
  }

  /** Nothing may be added afterwards. */
  public Vector build() {
    if (mixed != null) {
      return new Mixed(mixed.toArray(Value[]::new));
    }
    if (kind == Value.Kind.BYTES) {
      return new Strings(strings.array(), Arrays.copyOf(bounds, size + 1));
    }
    return new Numbers(
        kind,
        scale,
        size == numbers.length ? numbers : Arrays.copyOf(numbers, size),
        nulls == null ? null : Arrays.copyOf(nulls, size));
  }
}
