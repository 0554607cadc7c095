package basalt.transfer.typed;

import static org.assertj.core.api.Assertions.assertThat;

import basalt.sql.value.ArrayValues;
import basalt.sql.value.JsonValues;
import basalt.sql.value.SqlType;
import basalt.sql.value.Texts;
import basalt.sql.value.Value;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArrayTextTest {
  private static final int ROUNDS = Integer.getInteger("fuzz.rounds", 5000);
  private static final String AWKWARD = "[],'\"\\ \nnul1é{";

  private final Random random = new Random(Long.getLong("seed", 1));

  private String randomText(int maxLength) {
    return random
        .ints(random.nextInt(maxLength), 0, AWKWARD.length())
        .mapToObj(i -> AWKWARD.substring(i, i + 1))
        .collect(Collectors.joining());
  }

  @Test
  void bothFormsOfAnExportAreReadBack() throws IOException, Mapping.BadRecord {
    SqlType type = SqlType.VARCHAR.array();
    for (int round = 0; round < ROUNDS; round++) {
      List<String> texts = Stream.generate(() -> randomText(6)).limit(1 + round % 4).toList();
      List<Value> values = texts.stream().map(text -> new Value().setText(text)).toList();
      Value array = ArrayValues.of(values, type, new Value());
      StringWriter json = new StringWriter();
      try (JsonGenerator generator = new JsonFactory().createGenerator(json)) {
        JsonValues.write(array, type, generator);
      }
      for (String text : List.of(json.toString(), Texts.display(array, type))) {
        assertThat(ArrayText.split(text)).as(text).map(ArrayText.Element::text).isEqualTo(texts);
      }
    }
  }

  @Test
  void anyTextIsSplitOrRefused() {
    int refused = 0;
    for (int round = 0; round < ROUNDS; round++) {
      try {
        ArrayText.split("[" + randomText(8) + "]");
      } catch (Mapping.BadRecord e) {
        refused++;
      }
    }
    assertThat(refused).isBetween(ROUNDS / 10, ROUNDS - ROUNDS / 10);
  }
}
