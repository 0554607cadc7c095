package basalt.api.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import basalt.api.Bytes;
import basalt.api.CompareOperator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterLanguageTest {
  private static final Filter KEYS = new KeyOnlyFilter(false);
  private static final Filter FIRST = new FirstKeyOnlyFilter();

  @Test
  void wrappersBindTightestThenAndThenOr() {
    assertThat(
            FilterLanguage.parse(
                "SKIP KeyOnlyFilter() AND FirstKeyOnlyFilter() OR WHILE KeyOnlyFilter()"))
        .isEqualTo(
            FilterList.anyOf(
                FilterList.allOf(new SkipFilter(KEYS), FIRST), new WhileMatchFilter(KEYS)));
    assertThat(
            FilterLanguage.parse("KeyOnlyFilter()AND(FirstKeyOnlyFilter ()\n\tOR KeyOnlyFilter())"))
        .isEqualTo(FilterList.allOf(KEYS, FilterList.anyOf(FIRST, KEYS)));
  }

  @Test
  void quotedBytesStayAsTheyAre() {
    assertThat(FilterLanguage.parse("PrefixFilter('it''s (a, b) OR c')"))
        .isEqualTo(new PrefixFilter(Bytes.of("it's (a, b) OR c")));
    assertThat(FilterLanguage.parse("PrefixFilter('')")).isEqualTo(new PrefixFilter(Bytes.EMPTY));
    Bytes binary = Bytes.of(-2L);
    assertThat(
            FilterLanguage.parse(
                Bytes.of("RowFilter(<=,'binary:").concat(binary).concat(Bytes.of("')"))))
        .isEqualTo(new RowFilter(Comparison.of(CompareOperator.LESS_OR_EQUAL, binary)));
  }

  @Test
  void optionalArgumentsHaveTheDefaultsOfHbase() {
    Bytes f = Bytes.of("f");
    Comparison test = new Comparison(CompareOperator.EQUAL, new Operand.Substring("a:b"));
    assertThat(FilterLanguage.parse("SingleColumnValueFilter('f', 'f', =, 'substring:A:B')"))
        .isEqualTo(new SingleColumnValueFilter(f, f, test, false, true));
    assertThat(
            FilterLanguage.parse(
                "SingleColumnValueFilter('f', 'f', =, 'substring:a:b', TRUE, false)"))
        .isEqualTo(new SingleColumnValueFilter(f, f, test, true, false));
    assertThat(FilterLanguage.parse("DependentColumnFilter('f', 'f')"))
        .isEqualTo(new DependentColumnFilter(f, f, false, null));
    assertThat(FilterLanguage.parse("ColumnRangeFilter('', false, '', false)"))
        .isEqualTo(new ColumnRangeFilter(Bytes.EMPTY, true, null, false));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ""                                  | 1  | found the end
          valuefilter(=, 'binary:a')          | 1  | such as ValueFilter
          PrefixFilter(abc)                   | 14 | single quotes
          PrefixFilter('abc)                  | 14 | never closed
          PrefixFilter('é', 'b')              | 19 | close PrefixFilter
          PageFilter(-1)                      | 12 | a number from 0
          ColumnCountGetFilter(2147483648)    | 22 | to 2147483647
          ValueFilter(==, 'binary:a')         | 13 | one of
          ValueFilter(=, 'a')                 | 16 | must start with binary:
          ValueFilter(<, 'substring:a')       | 13 | only = or !=
          ValueFilter(=, 'regexstring:(')     | 16 | malformed
          KeyOnlyFilter() and KeyOnlyFilter() | 17 | AND, OR or the end
          (KeyOnlyFilter()                    | 17 | found the end
          """)
  void errorsGiveTheColumnAndTheCause(String text, int column, String cause) {
    assertThatThrownBy(() -> FilterLanguage.parse(text))
        .hasMessageContainingAll("at column " + column + ":", cause);
  }

  @Test
  void nestingHasALimit() {
    assertThat(FilterLanguage.parse("SKIP ".repeat(Filter.MAX_DEPTH - 1) + "KeyOnlyFilter()"))
        .isInstanceOf(SkipFilter.class);
    String lists =
        "(PageFilter(1) OR PageFilter(1) AND ".repeat(50) + "PageFilter(1)" + ")".repeat(50);
    for (String text : List.of("(".repeat(1_000_000), "SKIP ".repeat(1_000_000), lists)) {
      assertThatThrownBy(() -> FilterLanguage.parse(text))
          .hasMessageContaining("more than 100 deep");
    }
  }
}
