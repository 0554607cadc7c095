package basalt.transfer.parquet;

import basalt.api.ErrorCode;
import basalt.sql.value.ArrayValues;
import basalt.sql.value.DataType;
import basalt.sql.value.Moments;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/**
 * How a column is written. Some of SQL's types hold more than Parquet's of that name: a DATE has a
 * time of day, and a bare DECIMAL any places. So a column starts with the usual type, and widens
 * when it meets a value that needs it.
 */
final class ExportColumn {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();
  private static final int USUAL_DIGITS = 38;
  private static final int INT_DIGITS = 9;
  private static final int LONG_DIGITS = 18;

  private enum TimeForm {
    DAY,
    TIME_OF_DAY,
    MICROS,
    NANOS
  }

  private final String name;
  private final SqlType type;
  private final SqlType element;
  private TimeForm timeForm;
  private int precision;
  private int scale;
  private int wholeDigits;

  ExportColumn(String name, SqlType type) {
    this.name = name;
    this.type = type;
    element = type.element();
    timeForm =
        switch (element.base().signed()) {
          case DATE -> TimeForm.DAY;
          case TIME -> TimeForm.TIME_OF_DAY;
          default -> TimeForm.MICROS;
        };
    precision = element.precision() == 0 ? USUAL_DIGITS : element.precision();
    scale = element.scale();
  }

  /** Makes room for a value. Returns whether that has changed the column's type. */
  boolean widenFor(Value value) {
    boolean isTime = element.family() == DataType.Family.MOMENT;
    if (!isTime && element.family() != DataType.Family.DECIMAL) {
      return false;
    }
    boolean hasChanged = false;
    for (Value one : type.isArray() ? ArrayValues.elements(value, type) : List.of(value)) {
      hasChanged |= !one.isNull() && (isTime ? widenTime(one) : widenDecimal(one.toDecimal()));
    }
    return hasChanged;
  }

  private boolean widenTime(Value time) {
    TimeForm before = timeForm;
    if (time.scale % 1000 != 0) {
      timeForm = TimeForm.NANOS;
    } else if ((timeForm == TimeForm.DAY && time.number % DAY_MILLIS != 0)
        || (timeForm == TimeForm.TIME_OF_DAY && Math.floorDiv(time.number, DAY_MILLIS) != 0)) {
      timeForm = TimeForm.MICROS;
    }
    return timeForm != before;
  }

  /** Other clients may also have stored more digits than a column declares. */
  private boolean widenDecimal(BigDecimal number) {
    int places = number.scale() > scale ? number.stripTrailingZeros().scale() : scale;
    wholeDigits =
        Math.max(wholeDigits, number.signum() == 0 ? 0 : number.precision() - number.scale());
    if (places <= scale && wholeDigits + scale <= precision) {
      return false;
    }
    scale = Math.max(scale, places);
    precision = Math.max(precision, wholeDigits + scale);
    return true;
  }

  /** Returns its part of the footer's schema. */
  List<SchemaElement> schema() {
    if (!type.isArray()) {
      return List.of(leaf(name));
    }
    return List.of(
        field(name, FieldRepetitionType.OPTIONAL)
            .setNum_children(1)
            .setConverted_type(ConvertedType.LIST)
            .setLogicalType(LogicalType.LIST(new ListType())),
        field("list", FieldRepetitionType.REPEATED).setNum_children(1),
        leaf("element"));
  }

  private static SchemaElement field(String name, FieldRepetitionType repetition) {
    return new SchemaElement(name).setRepetition_type(repetition);
  }

  private SchemaElement leaf(String called) {
    SchemaElement leaf = field(called, FieldRepetitionType.OPTIONAL);
    return switch (element.base().signed()) {
      case BOOLEAN -> leaf.setType(Type.BOOLEAN);
      case TINYINT -> small(leaf, ConvertedType.INT_8, Byte.SIZE);
      case SMALLINT -> small(leaf, ConvertedType.INT_16, Short.SIZE);
      case INTEGER -> leaf.setType(Type.INT32);
      case BIGINT -> leaf.setType(Type.INT64);
      case FLOAT -> leaf.setType(Type.FLOAT);
      case DOUBLE -> leaf.setType(Type.DOUBLE);
      case DECIMAL -> decimal(leaf);
      case DATE, TIME, TIMESTAMP -> time(leaf);
      case BINARY -> leaf.setType(Type.FIXED_LEN_BYTE_ARRAY).setType_length(element.width());
      case VARBINARY -> leaf.setType(Type.BYTE_ARRAY);
      case JSON ->
          meaning(leaf, Type.BYTE_ARRAY, ConvertedType.JSON, LogicalType.JSON(new JsonType()));
      default ->
          meaning(leaf, Type.BYTE_ARRAY, ConvertedType.UTF8, LogicalType.STRING(new StringType()));
    };
  }

  private static SchemaElement meaning(
      SchemaElement leaf, Type stored, ConvertedType forOlderReaders, LogicalType logical) {
    return leaf.setType(stored).setConverted_type(forOlderReaders).setLogicalType(logical);
  }

  private static SchemaElement small(SchemaElement leaf, ConvertedType converted, int bits) {
    return meaning(
        leaf, Type.INT32, converted, LogicalType.INTEGER(new IntType((byte) bits, true)));
  }

  private SchemaElement decimal(SchemaElement leaf) {
    Type stored = precision <= INT_DIGITS ? Type.INT32 : Type.INT64;
    if (precision > LONG_DIGITS) {
      stored = Type.FIXED_LEN_BYTE_ARRAY;
      leaf.setType_length(decimalBytes());
    }
    return meaning(
            leaf,
            stored,
            ConvertedType.DECIMAL,
            LogicalType.DECIMAL(new DecimalType(scale, precision)))
        .setPrecision(precision)
        .setScale(scale);
  }

  /** The digits, and a bit for the sign. */
  private int decimalBytes() {
    return (int) Math.ceil((precision * Math.log(10) / Math.log(2) + 1) / Byte.SIZE);
  }

  /** Times have no zone, so that readers show what Basalt's SQL shows. */
  private SchemaElement time(SchemaElement leaf) {
    TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
    return switch (timeForm) {
      case DAY -> meaning(leaf, Type.INT32, ConvertedType.DATE, LogicalType.DATE(new DateType()));
      case TIME_OF_DAY ->
          meaning(
              leaf,
              Type.INT64,
              ConvertedType.TIME_MICROS,
              LogicalType.TIME(new TimeType(false, micros)));
      case MICROS ->
          meaning(
              leaf,
              Type.INT64,
              ConvertedType.TIMESTAMP_MICROS,
              LogicalType.TIMESTAMP(new TimestampType(false, micros)));
      case NANOS ->
          leaf.setType(Type.INT64)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(false, TimeUnit.NANOS(new NanoSeconds()))));
    };
  }

  /**
   * Writes a row's value. Its definition level counts the optional and repeated fields that are
   * there: the column, and for an array then an entry and its element.
   */
  void write(Value value, ColumnWriter out) {
    if (value.isNull()) {
      out.writeNull(0, 0);
    } else if (!type.isArray()) {
      write(value, out, 0, 1);
    } else {
      int repetition = 0;
      for (Value one : ArrayValues.elements(value, type)) {
        if (one.isNull()) {
          out.writeNull(repetition, 2);
        } else {
          write(one, out, repetition, 3);
        }
        repetition = 1;
      }
    }
  }

  private void write(Value value, ColumnWriter out, int repetition, int definition) {
    switch (element.base().signed()) {
      case BOOLEAN -> out.write(value.isTrue(), repetition, definition);
      case TINYINT, SMALLINT, INTEGER -> out.write((int) value.number, repetition, definition);
      case BIGINT -> out.write(value.number, repetition, definition);
      case FLOAT -> out.write((float) value.real, repetition, definition);
      case DOUBLE -> out.write(value.real, repetition, definition);
      case DECIMAL -> {
        BigDecimal unscaled = value.toDecimal().movePointRight(scale);
        if (precision <= INT_DIGITS) {
          out.write(unscaled.intValueExact(), repetition, definition);
        } else if (precision <= LONG_DIGITS) {
          out.write(unscaled.longValueExact(), repetition, definition);
        } else {
          out.write(padded(unscaled.toBigIntegerExact()), repetition, definition);
        }
      }
      case DATE, TIME, TIMESTAMP -> {
        if (timeForm == TimeForm.DAY) {
          out.write((int) ticks(value), repetition, definition);
        } else {
          out.write(ticks(value), repetition, definition);
        }
      }
      default -> out.write(Binary.fromConstantByteArray(value.toBytes()), repetition, definition);
    }
  }

  private Binary padded(BigInteger number) {
    byte[] least = number.toByteArray();
    byte[] all = new byte[decimalBytes()];
    Arrays.fill(all, (byte) (number.signum() < 0 ? -1 : 0));
    System.arraycopy(least, 0, all, all.length - least.length, least.length);
    return Binary.fromConstantByteArray(all);
  }

  /** Parquet's calendar is Gregorian throughout, so an early day keeps its name. */
  private long ticks(Value time) {
    Instant iso = Moments.fieldsOf(time.toInstant()).toInstant(ZoneOffset.UTC);
    try {
      return switch (timeForm) {
        case DAY -> Math.toIntExact(iso.toEpochMilli() / DAY_MILLIS);
        case TIME_OF_DAY, MICROS ->
            Math.addExact(
                Math.multiplyExact(iso.getEpochSecond(), 1_000_000), iso.getNano() / 1000);
        case NANOS -> Duration.between(Instant.EPOCH, iso).toNanos();
      };
    } catch (ArithmeticException e) {
      throw ErrorCode.INVALID_ARGUMENT.exception(
          "Column %s has the time %s, which Parquet cannot hold%s. Export the table as JSON Lines.",
          name, time, timeForm == TimeForm.NANOS ? " in a column with nanoseconds" : "");
    }
  }
}
