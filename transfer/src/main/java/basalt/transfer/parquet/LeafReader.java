package basalt.transfer.parquet;

import basalt.api.Bytes;
import basalt.sql.value.DataType;
import basalt.sql.value.Moments;
import basalt.sql.value.SqlFailure;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;

/** Turns the stored values of one field into data. */
final class LeafReader extends PrimitiveConverter {
  private static final int JULIAN_DAY_OF_1970 = 2_440_588;
  private static final long NANOS_PER_SECOND = 1_000_000_000;

  private final LeafType type;
  private final boolean isJulian;
  private final Consumer<Datum> out;
  private final long ticksPerSecond;

  /** Takes whether the writer counted days before 1582 as SQL does, and not as Parquet says. */
  LeafReader(LeafType type, boolean isJulian, Consumer<Datum> out) {
    this.type = type;
    this.isJulian = isJulian;
    this.out = out;
    ticksPerSecond = (long) Math.pow(10, type.scale());
  }

  @Override
  public void addBoolean(boolean value) {
    add(Value.of(value));
  }

  @Override
  public void addFloat(float value) {
    addDouble(value);
  }

  @Override
  public void addDouble(double value) {
    add(new Value().setReal(value));
  }

  @Override
  public void addInt(int value) {
    addLong(type.kind() == LeafType.Kind.UNSIGNED ? Integer.toUnsignedLong(value) : value);
  }

  @Override
  public void addLong(long value) {
    switch (type.kind()) {
      case DECIMAL -> add(BigDecimal.valueOf(value, type.scale()));
      case UNSIGNED -> add(new BigDecimal(Long.toUnsignedString(value)));
      case DAYS -> add(Instant.EPOCH.plus(value, ChronoUnit.DAYS));
      case TICKS ->
          add(
              Instant.ofEpochSecond(
                  value / ticksPerSecond,
                  value % ticksPerSecond * (NANOS_PER_SECOND / ticksPerSecond)));
      default -> add(Value.of(value));
    }
  }

  @Override
  public void addBinary(Binary value) {
    switch (type.kind()) {
      case TEXT -> out.accept(new Datum.Text(Bytes.wrap(value.getBytes())));
      case UUID -> out.accept(new Datum.Uuid(Bytes.wrap(value.getBytes())));
      case DECIMAL -> add(new BigDecimal(new BigInteger(value.getBytes()), type.scale()));
      case HALF_FLOAT -> addFloat(half(value.get2BytesLittleEndian()));
      case INT96 -> {
        ByteBuffer fields = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        Instant time = Instant.EPOCH.plusNanos(fields.getLong());
        add(time.plus((long) fields.getInt() - JULIAN_DAY_OF_1970, ChronoUnit.DAYS));
      }
      default -> out.accept(new Datum.Blob(Bytes.wrap(value.getBytes())));
    }
  }

  /** A sign, 5 bits of exponent and 10 of fraction. */
  private static float half(short bits) {
    int exponent = (bits >> 10) & 31;
    int fraction = bits & 1023;
    float size =
        switch (exponent) {
          case 0 -> Math.scalb((float) fraction, -24);
          case 31 -> fraction == 0 ? Float.POSITIVE_INFINITY : Float.NaN;
          default -> Math.scalb(1024f + fraction, exponent - 25);
        };
    return bits < 0 ? -size : size;
  }

  private void add(BigDecimal number) {
    try {
      add(new Value().setDecimal(number));
    } catch (SqlFailure e) {
      out.accept(new Datum.Unfit(String.valueOf(e.getMessage())));
    }
  }

  private void add(Instant time) {
    boolean isKept = isJulian || type.sql().base() == DataType.TIME;
    add(new Value().setInstant(isKept ? time : Moments.ofIso(time)));
  }

  private void add(Value value) {
    out.accept(new Datum.Scalar(value, type.sql()));
  }
}
