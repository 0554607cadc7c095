package basalt.transfer.typed;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.api.Bytes;
import basalt.sql.catalog.ColumnDef;
import basalt.sql.value.DataType;
import basalt.sql.value.SqlType;
import basalt.sql.value.Texts;
import basalt.sql.value.Value;
import java.math.BigDecimal;
import java.text.NumberFormat;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ValueReaderTest {
  private static ColumnDef column(DataType type) {
    return new ColumnDef(
        "C", SqlType.of(type), -1, false, true, Bytes.EMPTY, Bytes.EMPTY, Bytes.EMPTY, "");
  }

  /** Reads the values of one column, and returns the first as it is shown, or why it is refused. */
  private static String first(DataType type, String... texts) {
    ColumnDef column = column(type);
    ValueReader reader = new ValueReader(Notation.UNKNOWN, false);
    try {
      for (String text : texts) {
        reader.read(column, Bytes.of(text), false);
      }
      reader.decide();
      Value value = reader.readAlone(column, Bytes.of(texts[0]), false);
      return value.isNull() ? "NULL" : Texts.display(value, column.type());
    } catch (Mapping.BadRecord e) {
      return e.getMessage();
    }
  }

  @Test
  void aJulianDateKeepsItsDayInEverySpelling() {
    assertThat(Stream.of("1500-02-03", "1500-02-03 00:00:00.000", "3 Feb 1500"))
        .map(text -> first(DataType.DATE, text))
        .containsOnly("1500-02-03 00:00:00.000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          DECIMAL   | 1.234                          | 1.234
          DECIMAL   | 1.234 & 0,5                    | 1234
          DECIMAL   | 1,234 & 0.5                    | 1234
          DECIMAL   | 1,234 & 0,5                    | 1.234
          DECIMAL   | 1,234                          | .*ambiguous.*
          DECIMAL   | 1,234 & 0,5 & 0.5              | .*ambiguous.*
          DECIMAL   | ($1,234.50)                    | -1234.5
          DECIMAL   | −1 234,5 €                     | -1234.5
          DECIMAL   | 12,34,567.5                    | 1234567.5
          DECIMAL   | 1'234.5-                       | -1234.5
          DECIMAL   | .5E+3                          | 500
          DECIMAL   | 12%                            | .*not a number.*
          DECIMAL   | 1,23,4                         | .*not a number.*
          DECIMAL   | 1e9999                         | .*too large.*
          INTEGER   | 1.000                          | .*ambiguous.*
          INTEGER   | +007                           | 7
          INTEGER   | 2147483648                     | .*does not fit.*
          BIGINT    | 1.23457E+11                    | .*lost its last digits.*
          FLOAT     | 1e39                           | .*too large.*
          DOUBLE    | -Infinity                      | -Infinity
          DOUBLE    | nan                            | NaN
          BOOLEAN   | maybe                          | .*neither.*
          VARBINARY | 0x00Ff                         | 00ff
          DATE      | 01/02/2024                     | .*ambiguous.*
          DATE      | 01/02/2024 & 13/02/2024        | 2024-02-01 00:00:00.000
          DATE      | 01-02-2024 & 02-13-2024        | 2024-01-02 00:00:00.000
          DATE      | 01.02.2024 13:05               | 2024-02-01 13:05:00.000
          DATE      | 02/02/2024                     | 2024-02-02 00:00:00.000
          DATE      | 2024/2/1 1:05:09 pm            | 2024-02-01 13:05:09.000
          DATE      | 20240201                       | 2024-02-01 00:00:00.000
          DATE      | Thursday, February 1st, 2024   | 2024-02-01 00:00:00.000
          DATE      | Thu, 01 Feb 2024 10:00:00 GMT  | 2024-02-01 10:00:00.000
          DATE      | 2024-02-01 10:00:00 +0100      | 2024-02-01 09:00:00.000
          DATE      | 01-Feb-24                      | .*--date-format.*
          DATE      | 45323                          | .*not a date.*
          DATE      | 31/02/2024                     | .*not a date.*
          TIME      | 12:30 AM                       | 1970-01-01 00:30:00.000
          """)
  void aTextMeansOneValueOrIsRefused(DataType type, String texts, String expected) {
    assertThat(first(type, texts.split(" & "))).matches(expected);
  }

  @Test
  void numbersAreReadAsTheirLocaleWroteThem() {
    Random random = new Random(1);
    for (String locale : List.of("en-US", "de-DE", "fr-FR", "de-CH", "sv-SE")) {
      NumberFormat format = NumberFormat.getNumberInstance(Locale.forLanguageTag(locale));
      for (int i = 0; i < 2000; i++) {
        BigDecimal number =
            BigDecimal.valueOf(random.nextInt() >> random.nextInt(31), random.nextInt(4));
        assertThat(first(DataType.DECIMAL, format.format(number), format.format(0.5)))
            .isEqualTo(number.stripTrailingZeros().toPlainString());
      }
    }
  }

  @Test
  void noTextCrashesTheReader() {
    List<String> pieces =
        List.of(
            "1", "02", "13", "2024", "999", "0", ".", ",", "-", "/", ":", " ", "e", "T", "Z", "+",
            "(", ")", "$", "pm", "Feb", "'");
    Random random = new Random(2);
    for (int i = 0; i < 100_000; i++) {
      String text =
          Stream.generate(() -> pieces.get(random.nextInt(pieces.size())))
              .limit(random.nextInt(10))
              .collect(Collectors.joining());
      assertThat(first(DataType.values()[1 + random.nextInt(DataType.values().length - 1)], text))
          .isNotNull();
    }
  }
}
