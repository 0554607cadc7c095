package basalt.bench.tpc;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of a result, in types that do not depend on the driver. */
public record Answer(List<Row> rows) {
  /** Basalt cuts an average after four places. */
  private static final double ABSOLUTE_TOLERANCE = 1e-4;

  /** A sum of doubles depends on its order. */
  private static final double RELATIVE_TOLERANCE = 1e-9;

  /** Exact numbers are BigDecimals, others Doubles, and days and times LocalDateTimes. */
  public record Row(List<@Nullable Object> values) {
    /** Whether the two are equal but for rounding. */
    boolean matches(Row other) {
      return values.size() == other.values.size()
          && IntStream.range(0, values.size())
              .allMatch(i -> isClose(values.get(i), other.values.get(i)));
    }

    @Override
    public String toString() {
      return values.toString();
    }
  }

  public static Answer of(ResultSet result) throws SQLException {
    ResultSetMetaData columns = result.getMetaData();
    int[] types = new int[columns.getColumnCount()];
    for (int i = 0; i < types.length; i++) {
      types[i] = columns.getColumnType(i + 1);
    }
    List<Row> rows = new ArrayList<>();
    while (result.next()) {
      List<@Nullable Object> values = new ArrayList<>(types.length);
      for (int i = 0; i < types.length; i++) {
        values.add(value(result, i + 1, types[i]));
      }
      rows.add(new Row(values));
    }
    return new Answer(rows);
  }

  private static @Nullable Object value(ResultSet result, int column, int type)
      throws SQLException {
    Object value = result.getObject(column);
    if (value == null) {
      return null;
    }
    if (value instanceof Double || value instanceof Float) {
      return ((Number) value).doubleValue();
    }
    if (value instanceof Number) {
      return value instanceof BigDecimal ? value : new BigDecimal(value.toString());
    }
    return switch (type) {
      case Types.DATE -> result.getObject(column, LocalDate.class).atStartOfDay();
      case Types.TIMESTAMP -> result.getObject(column, LocalDateTime.class);
      default -> value;
    };
  }

  /** Whether it has no rows, or only the NULLs and zeros that aggregates give for none. */
  boolean isBlank() {
    return rows.stream()
        .flatMap(row -> row.values.stream())
        .allMatch(
            value -> value == null || (value instanceof BigDecimal number && number.signum() == 0));
  }

  private static boolean isClose(@Nullable Object one, @Nullable Object other) {
    if (one instanceof BigDecimal first && other instanceof BigDecimal second) {
      return first.subtract(second).abs().doubleValue() <= ABSOLUTE_TOLERANCE;
    }
    if (one instanceof Number first && other instanceof Number second) {
      return Math.abs(first.doubleValue() - second.doubleValue())
          <= ABSOLUTE_TOLERANCE + RELATIVE_TOLERANCE * Math.abs(second.doubleValue());
    }
    return Objects.equals(one, other);
  }
}
