package basalt.sql.expr;

import static basalt.sql.expr.ScalarFunction.stateful;
import static basalt.sql.expr.ScalarFunction.stateless;

import basalt.runtime.Randomness;
import basalt.sql.value.Casts;
import basalt.sql.value.DataType;
import basalt.sql.value.Decimals;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.ParsePosition;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Pattern;

/** Functions of numbers. Formats are those of {@link DecimalFormat}, in no country's style. */
final class NumberFunctions {
  private static final Pattern PLUS = Pattern.compile("(?<=^|E)\\+(?=[\\d.])");

  private NumberFunctions() {}

  static List<ScalarFunction> all() {
    return List.of(
        stateless(
            "ABS", "I", SqlType.BIGINT, (in, out) -> out.setLong(Math.absExact(in[0].number))),
        stateless("ABS", "N", SqlType.DECIMAL, NumberFunctions::abs).keepingType(),
        stateless(
            "SIGN",
            "N",
            SqlType.INTEGER,
            (in, out) -> out.setLong((long) Math.signum(in[0].toDouble()))),
        rounding("ROUND", RoundingMode.HALF_UP),
        rounding("FLOOR", RoundingMode.FLOOR),
        rounding("TRUNC", RoundingMode.FLOOR),
        rounding("CEIL", RoundingMode.CEILING),
        rounding("CEILING", RoundingMode.CEILING),
        onDouble("SQRT", Math::sqrt),
        onDouble("CBRT", StrictMath::cbrt),
        stateless(
            "EXP", "N", SqlType.DOUBLE, (in, out) -> finite(StrictMath.exp(in[0].toDouble()), out)),
        onDouble("LN", StrictMath::log),
        onDouble("SIN", StrictMath::sin),
        onDouble("COS", StrictMath::cos),
        onDouble("TAN", StrictMath::tan),
        stateless("LOG", "Nn", SqlType.DOUBLE, NumberFunctions::logarithm),
        stateless("POWER", "NN", SqlType.DOUBLE, NumberFunctions::power),
        stateless("PI", "", SqlType.DOUBLE, (in, out) -> out.setReal(Math.PI)),
        stateless(
            "RAND", "", SqlType.DOUBLE, (in, out) -> out.setReal(Randomness.SYSTEM.nextDouble())),
        stateful(
            "RAND",
            "I",
            SqlType.DOUBLE,
            call -> {
              LastResult<DoubleSupplier> sources =
                  new LastResult<>(in -> Randomness.seededFractions(in[0].number));
              return (in, out) -> out.setReal(sources.of(in, 0).getAsDouble());
            }),
        stateful("TO_CHAR", "Nt", SqlType.VARCHAR, call -> formatting()),
        stateful("TO_NUMBER", "Tt", SqlType.DECIMAL, call -> parsing()),
        stateless("TO_NUMBER", "Mt", SqlType.DECIMAL, (in, out) -> out.setLong(in[0].number)),
        stateless("$AVG", "NII", SqlType.DECIMAL, NumberFunctions::average),
        stateless("$VARIANCE", "NNII", SqlType.DOUBLE, NumberFunctions::variance));
  }

  private static ScalarFunction onDouble(String name, DoubleUnaryOperator function) {
    return stateless(
        name,
        "N",
        SqlType.DOUBLE,
        (in, out) -> out.setReal(function.applyAsDouble(in[0].toDouble())));
  }

  private static Value finite(double result, Value out) {
    if (!Double.isFinite(result)) {
      throw new ArithmeticException("the result is not a finite number");
    }
    return out.setReal(result);
  }

  private static Value abs(Value[] in, Value out) {
    if (in[0].kind == Value.Kind.REAL) {
      return out.setReal(Math.abs(in[0].real));
    }
    return in[0].toDouble() < 0 ? Decimals.negate(in[0], out) : in[0];
  }

  private static Value logarithm(Value[] in, Value out) {
    double log = StrictMath.log10(in[0].toDouble());
    return out.setReal(in.length > 1 ? log / StrictMath.log10(in[1].toDouble()) : log);
  }

  /** Only overflow is an error. As in Phoenix, what has no real value is NaN or infinite. */
  private static Value power(Value[] in, Value out) {
    double power = StrictMath.pow(in[0].toDouble(), in[1].toDouble());
    return Double.isNaN(power) || in[0].toDouble() == 0 ? out.setReal(power) : finite(power, out);
  }

  private static ScalarFunction rounding(String name, RoundingMode mode) {
    return new ScalarFunction(
        name,
        "Ni",
        types ->
            types.get(0).family() == DataType.Family.INTEGER
                ? SqlType.BIGINT
                : types.get(0).widened(),
        call ->
            (in, out) -> {
              int most = 4 * Decimals.MAX_EXPONENT;
              int places = in.length > 1 ? (int) Math.max(-most, Math.min(most, in[1].number)) : 0;
              BigDecimal number = in[0].toDecimal();
              BigDecimal rounded = number.setScale(Math.min(places, number.scale()), mode);
              return in[0].kind == Value.Kind.REAL
                  ? Casts.cast(finite(rounded.doubleValue(), out), SqlType.DOUBLE, call.type(), out)
                  : Casts.cast(out.setDecimal(rounded), SqlType.DECIMAL, call.type(), out);
            },
        false);
  }

  private static LastResult<DecimalFormat> formats() {
    return new LastResult<>(
        pattern -> {
          DecimalFormat format =
              new DecimalFormat(
                  pattern.length > 0 ? pattern[0].toText() : "#,##0.###",
                  DecimalFormatSymbols.getInstance(Locale.US));
          format.setParseBigDecimal(true);
          return format;
        });
  }

  private static ScalarFunction.Body formatting() {
    LastResult<DecimalFormat> formats = formats();
    return (in, out) -> out.setText(formats.of(in, 1).format(in[0].toDecimal()));
  }

  private static ScalarFunction.Body parsing() {
    LastResult<DecimalFormat> formats = formats();
    return (in, out) -> {
      String written = in[0].toText().strip();
      // DecimalFormat knows no plus sign, and only a capital E.
      String text =
          in.length > 1 ? written : PLUS.matcher(written.replace('e', 'E')).replaceAll("");
      ParsePosition position = new ParsePosition(0);
      Number parsed =
          text.length() > 4 * Decimals.MAX_EXPONENT
              ? Double.NaN
              : formats.of(in, 1).parse(text, position);
      if (parsed == null) {
        // As in Phoenix, where it does not even start as one.
        return Value.NULL;
      }
      if (!(parsed instanceof BigDecimal number) || position.getIndex() < text.length()) {
        throw new IllegalArgumentException("that is not a number");
      }
      return out.setDecimal(number);
    };
  }

  /** Takes the sum, the count and the declared places. Like Phoenix, it cuts off after four. */
  private static Value average(Value[] in, Value out) {
    BigDecimal sum = in[0].toDecimal();
    int places = Math.max(Math.max(4, (int) in[2].number), sum.stripTrailingZeros().scale());
    return out.setDecimal(sum.divide(in[1].toDecimal(), places, RoundingMode.DOWN));
  }

  /** Takes the exact sum and sum of squares, the count, and 1 for a sample or 0 for all. */
  private static Value variance(Value[] in, Value out) {
    if (in[2].number <= in[3].number) {
      return out.setNull();
    }
    BigDecimal count = in[2].toDecimal();
    BigDecimal spread = in[1].toDecimal().multiply(count).subtract(in[0].toDecimal().pow(2));
    BigDecimal divisor = count.multiply(count.subtract(in[3].toDecimal()));
    return out.setReal(Math.max(0, spread.divide(divisor, Decimals.CONTEXT).doubleValue()));
  }
}
