package basalt.sql.range;

import basalt.api.Bytes;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.expr.Comparing;
import basalt.sql.range.Intervals.Edge;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.SqlType;
import basalt.sql.value.StoredValues;
import basalt.sql.value.Value;
import java.util.Arrays;
import java.util.List;

/** The stored values of a column that can satisfy a comparison. A set may have too many. */
public final class Bounds {
  private static final Edge LOWEST = Edge.after(Bytes.EMPTY);

  private Bounds() {}

  public static Intervals of(ColumnDef column, Comparing comparing, Value value) {
    if (value.isNull()) {
      return Intervals.NONE;
    }
    if (value.kind == Value.Kind.BYTES) {
      return ofString(column, comparing, value);
    }
    SqlType type = SqlType.of(column.type().base());
    Value nearest;
    try {
      nearest = Casts.cast(value, SqlType.NULL, type, new Value());
    } catch (SqlFailure outOfRange) {
      return (value.toDouble() < 0 ? comparing.ifGreater : comparing.ifLess)
          ? Intervals.NOT_NULL
          : Intervals.NONE;
    }
    // The type has no value between the two, so only the nearest itself is in doubt.
    return around(
        StoredValues.encode(nearest, type), comparing, comparing.holds(nearest.compareTo(value)));
  }

  private static Intervals around(Bytes stored, Comparing comparing, boolean includesIt) {
    if (!comparing.ifLess && !comparing.ifGreater) {
      return includesIt ? Intervals.point(stored) : Intervals.NONE;
    }
    return Intervals.union(
        List.of(
            comparing.ifLess ? Intervals.between(LOWEST, Edge.before(stored)) : Intervals.NONE,
            includesIt ? Intervals.point(stored) : Intervals.NONE,
            comparing.ifGreater
                ? Intervals.between(Edge.after(stored), Edge.TOP)
                : Intervals.NONE));
  }

  private static Intervals ofString(ColumnDef column, Comparing comparing, Value value) {
    int width = column.type().width();
    Bytes bytes = Bytes.wrap(value.toBytes());
    boolean isPlain = plainPart(column, bytes).length() == bytes.length();
    if (width == 0 ? isPlain : comparing == Comparing.EQUAL) {
      return width > 0 && bytes.length() > width
          ? Intervals.NONE
          : around(StoredValues.encode(value, column.type()), comparing, comparing.ifEqual);
    }
    Intervals.Interval near = withPrefix(column, bytes).list().get(0);
    return Intervals.between(
        comparing.ifLess ? LOWEST : near.from(), comparing.ifGreater ? Edge.TOP : near.to());
  }

  static Intervals withPrefix(ColumnDef column, Bytes prefix) {
    Bytes plain = plainPart(column, prefix);
    int width = column.type().width();
    if (plain.isEmpty()) {
      return Intervals.NOT_NULL;
    }
    if (width == 0) {
      Bytes end = plain.prefixEnd();
      return Intervals.between(Edge.before(plain), end.isEmpty() ? Edge.TOP : Edge.before(end));
    }
    byte[] highest = Arrays.copyOf(plain.array(), width);
    Arrays.fill(highest, Math.min(width, plain.length()), width, (byte) 0xFF);
    return Intervals.between(
        Edge.before(Bytes.wrap(Arrays.copyOf(plain.array(), width))),
        Edge.after(Bytes.wrap(highest)));
  }

  /** Cuts text before any byte that would sort as the column's terminator or padding does. */
  private static Bytes plainPart(ColumnDef column, Bytes text) {
    if (column.type().family() != DataType.Family.TEXT) {
      return text;
    }
    int special = column.type().width() > 0 ? ' ' : 0;
    int length = 0;
    while (length < text.length() && (text.array()[length] & 0xFF) > special) {
      length++;
    }
    return Bytes.copyOf(text.array(), 0, length);
  }
}
