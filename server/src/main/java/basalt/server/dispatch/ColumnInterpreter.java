package basalt.server.dispatch;

import basalt.api.Bytes;
import basalt.api.ErrorCode;
import basalt.wire.request.Aggregation;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/**
 * One of HBase's column interpreters: how {@link AggregateHandler} reads values as numbers.
 *
 * @param parse returns nothing for a value of the wrong width, which is then left out
 */
record ColumnInterpreter<T extends Number & Comparable<T>>(
    Function<Bytes, Optional<T>> parse, T zero, BinaryOperator<T> add, BinaryOperator<T> multiply) {
  private static final int DECIMAL_PLACES = 2;

  /**
   * Rescaling takes time in the scale, so a value that is not really a decimal must not get there.
   */
  private static final int MAX_SCALE = 1000;

  static ColumnInterpreter<?> of(Aggregation.NumberType type) {
    return switch (type) {
      case LONG ->
          new ColumnInterpreter<>(
              ColumnInterpreter::toLong, 0L, Math::addExact, Math::multiplyExact);
      case DOUBLE ->
          new ColumnInterpreter<>(
              value -> toLong(value).map(Double::longBitsToDouble),
              0.0,
              Double::sum,
              (left, right) -> left * right);
      case BIG_DECIMAL ->
          new ColumnInterpreter<>(
              ColumnInterpreter::toDecimal,
              round(BigDecimal.ZERO),
              BigDecimal::add,
              (left, right) -> round(left.multiply(right)));
    };
  }

  private static Optional<Long> toLong(Bytes value) {
    return value.length() == Long.BYTES ? Optional.of(value.toLong()) : Optional.empty();
  }

  private static Optional<BigDecimal> toDecimal(Bytes value) {
    if (value.length() <= Integer.BYTES) {
      return Optional.empty();
    }
    int scale = ByteBuffer.wrap(value.array()).getInt();
    if (Math.abs((long) scale) > MAX_SCALE) {
      throw ErrorCode.INVALID_ARGUMENT.exception("The value '%s' is not a decimal.", value.brief());
    }
    return Optional.of(
        round(
            new BigDecimal(
                new BigInteger(value.array(), Integer.BYTES, value.length() - Integer.BYTES),
                scale)));
  }

  private static BigDecimal round(BigDecimal value) {
    return value.setScale(DECIMAL_PLACES, RoundingMode.HALF_EVEN);
  }
}
