package basalt.sql.value;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ValuesTest {
  @ParameterizedTest
  @EnumSource(
      mode = EnumSource.Mode.MATCH_NONE,
      names = {"NULL", "BOOLEAN", "CHAR", "BINARY", "JSON", ".*_ARRAY"})
  void storedFormsAndSortKeysKeepValuesAndTheirOrder(DataType base) {
    Random random = new Random(1);
    SqlType type = SqlType.of(base);
    for (int i = 0; i < 3000; i++) {
      Value left = any(random, type);
      Value right = any(random, type);
      Bytes stored = StoredValues.encode(left, type);
      int order = Integer.signum(left.compareTo(right));
      assertThat(StoredValues.decode(stored.array(), 0, stored.length(), type, new Value()))
          .as("%s", left)
          .isEqualByComparingTo(left);
      assertThat(new Unpacker(new Packer().value(left).toArray()).value()).isEqualTo(left);
      assertThat(Integer.signum(stored.compareTo(StoredValues.encode(right, type))))
          .as("%s, %s", left, right)
          .isEqualTo(order);
      assertThat(Integer.signum(Arrays.compareUnsigned(SortKeys.of(left), SortKeys.of(right))))
          .as("%s, %s", left, right)
          .isEqualTo(order);
    }
  }

  @Test
  void exactArithmeticAgreesWithBigDecimal() {
    Random random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      Value left = any(random, SqlType.DECIMAL);
      Value right = any(random, SqlType.DECIMAL);
      assertThat(Decimals.add(left, right, new Value()).toDecimal())
          .isEqualByComparingTo(left.toDecimal().add(right.toDecimal(), Decimals.CONTEXT));
      assertThat(Decimals.multiply(left, right, new Value()).toDecimal())
          .isEqualByComparingTo(left.toDecimal().multiply(right.toDecimal(), Decimals.CONTEXT));
    }
  }

  private static Value any(Random random, SqlType type) {
    int bits = Math.min(Long.BYTES, Math.max(1, type.width())) * Byte.SIZE;
    long whole = random.nextLong() >> random.nextInt(Long.SIZE - bits, Long.SIZE);
    whole = type.base().isUnsigned() && whole < 0 ? ~whole : whole;
    Value value =
        switch (type.family()) {
          case DECIMAL ->
              new Value()
                  .setDecimal(
                      new BigDecimal(
                          new BigInteger(random.nextInt(120), random)
                              .multiply(BigInteger.valueOf(whole % 2)),
                          random.nextInt(-3, 25)));
          case REAL -> new Value().setReal(whole / 1024.0);
          case MOMENT -> new Value().setMoment(whole >> 20, random.nextInt(1_000_000));
          case TEXT, BINARY ->
              Value.of(
                  random
                      .ints(random.nextInt(1, 4), 0, 3)
                      .mapToObj(Character::toString)
                      .collect(Collectors.joining()));
          default -> Value.of(whole);
        };
    return Casts.cast(value, type, type, new Value());
  }
}
