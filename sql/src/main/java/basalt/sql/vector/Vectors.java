package basalt.sql.vector;

import basalt.sql.value.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes vectors of others. */
public final class Vectors {
  private Vectors() {}

  /** Returns the values of each in turn. It copies all the strings that the parts keep alive. */
  public static Vector concat(List<Vector> all) {
    List<Vector> parts =
        all.stream().filter(part -> part.size() > 0).map(Vector::expanded).toList();
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Vector whole =
        parts.stream().allMatch(Numbers.class::isInstance)
            ? concatNumbers(parts.stream().map(Numbers.class::cast).toList())
            : concatStrings(parts);
    if (whole != null) {
      return whole;
    }
    VectorBuilder builder = new VectorBuilder();
    Value register = new Value();
    for (Vector part : parts) {
      for (int row = 0; row < part.size(); row++) {
        builder.add(part.get(row, register));
      }
    }
    return builder.build();
  }

  private static @Nullable Vector concatNumbers(List<Numbers> parts) {
    int scale = parts.stream().mapToInt(part -> part.scale).max().orElse(0);
    long[] values = new long[parts.stream().mapToInt(Vector::size).sum()];
    boolean[] nulls = null;
    Value.Kind kind = Value.Kind.NULL;
    int row = 0;
    for (Numbers part : parts) {
      Numbers scaled = part.withScale(scale);
      kind = kind == Value.Kind.NULL ? part.kind : kind;
      if (scaled == null || (part.kind != kind && part.kind != Value.Kind.NULL)) {
        return null;
      }
      System.arraycopy(scaled.values, 0, values, row, part.size());
      if (part.nulls != null) {
        nulls = nulls == null ? new boolean[values.length] : nulls;
        System.arraycopy(part.nulls, 0, nulls, row, part.size());
      }
      row += part.size();
    }
    return new Numbers(kind, scale, values, nulls);
  }

  private static @Nullable Vector concatStrings(List<Vector> parts) {
    if (parts.stream().allMatch(Strings.class::isInstance)) {
      return Strings.concat(parts.stream().map(Strings.class::cast).toList());
    }
    List<Strings> sources = new ArrayList<>();
    int[] rows = new int[parts.stream().mapToInt(Vector::size).sum()];
    int row = 0;
    int earlier = 0;
    for (Vector part : parts) {
      Picked picked = asPicked(part);
      if (picked == null) {
        return null;
      }
      for (int position : picked.rows) {
        rows[row++] = earlier + position;
      }
      sources.add(picked.source);
      earlier += picked.source.size();
    }
    return new Picked(Strings.concat(sources), rows);
  }

  private static @Nullable Picked asPicked(Vector part) {
    if (part instanceof Numbers numbers && numbers.kind == Value.Kind.NULL) {
      return new Picked(new Strings(new byte[0], new int[2]), new int[part.size()]);
    }
    return part instanceof Strings strings
        ? new Picked(strings, Positions.range(0, part.size()))
        : part instanceof Picked picked ? picked : null;
  }

  /** Returns the same values in a form that takes little memory, to be kept for long. */
  public static Vector shrink(Vector vector) {
    if (vector instanceof Numbers numbers) {
      return Narrow.of(numbers);
    }
    return vector instanceof Strings || vector instanceof Picked ? Coded.of(vector) : vector;
  }

  /** The same for strings that are in order, none of them NULL. */
  public static Vector shrinkSorted(Vector strings) {
    return new Prefixed(strings);
  }
}
