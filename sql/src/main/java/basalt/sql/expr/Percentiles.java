package basalt.sql.expr;

import basalt.sql.value.SqlError;
import basalt.sql.value.SqlType;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * Where a percentile lies among sorted values. Each function takes the fraction, the number of
 * values, and whether they are counted from the greatest; ranks count from 1 at the least.
 *
 * <p>As in Phoenix, each value stands in the middle of its share of the whole. So a continuous
 * percentile lies at rank {@code fraction * count + 0.5}.
 */
final class Percentiles {
  private static final BigDecimal HALF = new BigDecimal("0.5");

  private Percentiles() {}

  static List<ScalarFunction> all() {
    return List.of(
        ranking("$RANK_AT", share -> share.setScale(0, RoundingMode.CEILING)),
        ranking("$RANK_BEFORE", share -> share.add(HALF)),
        ranking("$RANK_AFTER", share -> share.add(HALF).add(BigDecimal.ONE)),
        // It takes the values at those two ranks in place of the direction.
        ScalarFunction.stateless(
            "$INTERPOLATED",
            "NINN",
            SqlType.DECIMAL,
            (in, out) -> {
              BigDecimal before = in[2].toDecimal();
              BigDecimal part = shareOf(in).add(HALF).remainder(BigDecimal.ONE);
              return out.setDecimal(before.add(in[3].toDecimal().subtract(before).multiply(part)));
            }));
  }

  private static ScalarFunction ranking(String name, UnaryOperator<BigDecimal> rankOfShare) {
    return ScalarFunction.stateful(
        name,
        "NIL",
        SqlType.BIGINT,
        call -> {
          LastResult<Value> ranks =
              new LastResult<>(
                  in -> {
                    long count = in[1].number;
                    long rank =
                        Math.max(1, Math.min(count, rankOfShare.apply(shareOf(in)).longValue()));
                    return Value.of(in[2].isTrue() ? count + 1 - rank : rank);
                  });
          return (in, out) -> ranks.of(in, 0);
        });
  }

  private static BigDecimal shareOf(Value[] in) {
    if (in[0].toDouble() < 0 || in[0].toDouble() > 1) {
      throw SqlError.BAD_VALUE.exception("A percentile is from 0 to 1, not %s.", in[0]);
    }
    return in[0].toDecimal().multiply(in[1].toDecimal());
  }
}
