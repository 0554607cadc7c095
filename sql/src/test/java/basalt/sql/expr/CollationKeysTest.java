package basalt.sql.expr;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.text.Collator;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CollationKeysTest {
  @Test
  void areThoseOfTheCollatorInEveryLanguage() {
    Random random = new Random(1);
    String letters = "aaccddeghhjllnrsstyzzACDHLSZ019 -é";
    Stream.of(Collator.getAvailableLocales())
        .map(Locale::getLanguage)
        .distinct()
        .forEach(
            language -> {
              Collator collator = Collator.getInstance(Locale.forLanguageTag(language));
              collator.setStrength(random.nextInt(4));
              CollationKeys keys = new CollationKeys(collator);
              for (int i = 0; i < Integer.getInteger("texts", 500); i++) {
                String text =
                    random
                        .ints(random.nextInt(1, 7), 0, letters.length())
                        .mapToObj(at -> letters.substring(at, at + 1))
                        .collect(Collectors.joining());
                assertArrayEquals(
                    collator.getCollationKey(text).toByteArray(),
                    keys.of(text),
                    language + ": " + text);
              }
            });
  }
}
