package basalt.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Comparator;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RowKeyTest {
  private record Parts(String text, int number, double fraction, long time) {
    Bytes key() {
      return RowKey.builder().text(text).int32(number).float64(fraction).newestFirst(time).build();
    }
  }

  private static final Comparator<Parts> ORDER =
      Comparator.comparing(Parts::text)
          .thenComparingInt(Parts::number)
          .thenComparingDouble(Parts::fraction)
          .thenComparing(Parts::time, Comparator.reverseOrder());

  @Test
  void keysSortAsTheirPartsDoAndReadBack() {
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      Parts left = parts(random);
      Parts right = parts(random);
      assertThat(Integer.signum(left.key().compareTo(right.key())))
          .as("%s, %s", left, right)
          .isEqualTo(Integer.signum(ORDER.compare(left, right)));
      assertThat(KeyRange.prefix(RowKey.builder().text(left.text()).build()).contains(right.key()))
          .isEqualTo(left.text().equals(right.text()));
      RowKey.Reader reader = RowKey.read(left.key());
      assertThat(new Parts(reader.text(), reader.int32(), reader.float64(), reader.newestFirst()))
          .isEqualTo(left);
    }
  }

  @Test
  void aMissingPartIsAnError() {
    assertThatThrownBy(() -> RowKey.read(Bytes.of("abc")).text())
        .hasMessage("Key 'abc' has no such part at byte 2.");
  }

  private static Parts parts(Random random) {
    return new Parts(
        pick(random, "", "\0", "\0\0", "\1", "a", "a\0", "a\0b", "ab", "é"),
        pick(random, Integer.MIN_VALUE, -1, 0, 1, 256, Integer.MAX_VALUE),
        pick(random, Double.NEGATIVE_INFINITY, -2.5, -0.0, 0.0, 1e-300, 7.0, Double.NaN),
        random.nextLong());
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
