package basalt.api.filter;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import basalt.api.Bytes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class OperandTest {
  /** Compares a slice that has other bytes on both sides. */
  private static int compare(Operand operand, Bytes value) {
    byte[] padded = Bytes.of("xx").concat(value).concat(Bytes.of("xx")).array();
    return Integer.signum(operand.gauge().compare(padded, 2, value.length()));
  }

  private static Operand regex(String pattern) {
    return new Operand.Regex(pattern, Pattern.DOTALL, UTF_8);
  }

  @Test
  void partsOfAValueAreComparedWithinItsBounds() {
    assertThat(compare(new Operand.BinaryPrefix(Bytes.of("ab")), Bytes.of("abc"))).isZero();
    assertThat(compare(new Operand.BinaryPrefix(Bytes.of("ax")), Bytes.of("a"))).isNegative();
    assertThat(compare(new Operand.BinaryComponent(Bytes.of("c"), 2), Bytes.of("abcd"))).isZero();
    assertThat(compare(new Operand.BinaryComponent(Bytes.of("x"), 2), Bytes.of("a"))).isNegative();
  }

  @Test
  void numbersCompareByValueAndRefuseOtherWidths() {
    assertThat(compare(new Operand.Int64(1), Bytes.of(-1L))).isNegative();
    Operand.Decimal decimal = new Operand.Decimal(new BigDecimal("1.5"));
    assertThat(compare(decimal, new Operand.Decimal(new BigDecimal("1.50")).toBytes())).isZero();
    assertThat(compare(decimal, new Operand.Decimal(new BigDecimal("1E+999999999")).toBytes()))
        .isPositive();
    assertThatThrownBy(() -> compare(new Operand.Int64(1), Bytes.of("1")))
        .hasMessageContaining("needs 8 bytes");
    assertThatThrownBy(() -> compare(decimal, Bytes.of("1"))).hasMessageContaining("needs 5 to");
  }

  @Test
  void substringAgreesWithTheJdk() {
    Random random = new Random(1);
    List<String> letters = List.of("a", "a", "b", "A", "É", "é");
    for (int i = 0; i < 20_000; i++) {
      String needle = join(random, letters, 4);
      String text = join(random, letters, 10);
      assertThat(compare(new Operand.Substring(needle), Bytes.of(text)) == 0)
          .as("%s in %s", needle, text)
          .isEqualTo(text.toLowerCase(Locale.ROOT).contains(needle.toLowerCase(Locale.ROOT)));
    }
  }

  @Test
  void substringLooksAtItsSliceAndNothingElse() {
    Random random = new Random(3);
    // The Kelvin sign's lower case is ASCII, and some others differ from letters in the same bit.
    List<String> rare = List.of("É", "é", "\u212A", "!", "\u0001", "@", "`");
    int found = 0;
    for (int i = 0; i < 100_000; i++) {
      List<String> letters = new ArrayList<>(List.of("a", "B", "b", "c", "k"));
      if (random.nextBoolean()) {
        letters.add(rare.get(random.nextInt(rare.size())));
      }
      String needle = join(random, letters, random.nextInt(10) == 0 ? 20 : 5);
      String text = join(random, letters, 50);
      Bytes before = Bytes.of(join(random, letters, 3));
      Bytes all = before.concat(Bytes.of(text + join(random, letters, 16)));
      boolean isFound =
          new Operand.Substring(needle)
                  .gauge()
                  .compare(all.array(), before.length(), Bytes.of(text).length())
              == 0;
      assertThat(isFound)
          .as("%s in %s", needle, text)
          .isEqualTo(text.toLowerCase(Locale.ROOT).contains(needle.toLowerCase(Locale.ROOT)));
      found += isFound ? 1 : 0;
    }
    assertThat(found).isBetween(20_000, 80_000);
  }

  @Test
  void meteredRegexAgreesWithTheJdk() {
    Random random = new Random(2);
    List<String> pieces =
        List.of(
            "a b é . .* * + ? | ( ) ( ) (?: (?i) (?x) (?<= (?! [ ] [^ ^ $ \\b \\1 \\( \\Q \\E {2} # \n \\p{L}"
                .split(" "));
    int valid = 0;
    for (int i = 0; i < 100_000; i++) {
      String pattern = join(random, pieces, 8);
      String text = join(random, List.of("a", "b", "A", "é", "(", "=", "]", "\n"), 6);
      if (catchThrowable(() -> Pattern.compile(pattern)) == null) {
        valid++;
        assertThat(compare(regex(pattern), Bytes.of(text)) == 0)
            .as("%s in %s", pattern, text)
            .isEqualTo(Pattern.compile(pattern, Pattern.DOTALL).matcher(text).find());
      }
    }
    assertThat(valid).isGreaterThan(10_000);
  }

  @Test
  void regexDecodesByItsCharset() {
    assertThat(compare(new Operand.Regex("^ab$", 0, UTF_16BE), Bytes.wrap("ab".getBytes(UTF_16BE))))
        .isZero();
  }

  @Test
  void runawayRegexFailsTheRead() {
    Bytes value = Bytes.of("a".repeat(60));
    for (String pattern :
        List.of("(.*a){30}b", "(|)".repeat(60) + "(?!)", "(((){9999}){9999}){9999}")) {
      assertThatThrownBy(() -> compare(regex(pattern), value))
          .hasMessageContaining("backtracks too much");
    }
    assertThatThrownBy(() -> compare(regex("(a|bb)*c"), Bytes.of("a".repeat(1_000_000))))
        .hasMessageContaining("repeats a group too often");
  }

  @Test
  void leadingWildcardStaysWithinTheBudgetOnALargeValue() {
    assertThat(compare(regex(".*needle.*"), Bytes.of("hay".repeat(1_000_000)))).isNegative();
  }

  private static String join(Random random, List<String> pieces, int most) {
    return random
        .ints(random.nextInt(most + 1), 0, pieces.size())
        .mapToObj(pieces::get)
        .collect(Collectors.joining());
  }
}
